/** The version of TensorFlow.js whose API this is. */
export const API_LEVEL = '4.22.0';

/** Tenon's own version, and under TensorFlow.js's package names the level of their API. */
export const version = {
  tenon: '0.1.0',
  tfjs: API_LEVEL,
  'tfjs-core': API_LEVEL,
  'tfjs-backend-cpu': API_LEVEL,
  'tfjs-backend-webgl': API_LEVEL,
  'tfjs-converter': API_LEVEL,
  'tfjs-data': API_LEVEL,
  'tfjs-layers': API_LEVEL,
};

import type {FileFormat} from '../../graph/files.js';

export const tfliteFiles: FileFormat = {
  extension: '.tflite',
  recognizes: (bytes) => String.fromCharCode(...bytes.subarray(4, 8)) === 'TFL3',
  load: async () => (await import('./format.js')).tflite,
};

// `tenonjs/onnxruntime`: what stands in for onnxruntime-node, onnxruntime-web and onnxruntime-common.
import './backend-wasm.js';
import './backend-webgl.js';
import './backend-webgpu.js';
import './compiler.js';
import './drafts.js';

import {registerAccelerator} from '../graph/interpreter.js';
import {compiledStretches} from '../graph/stretches/cache.js';

export * from '../compat/onnxruntime/api.js';
export * as default from '../compat/onnxruntime/api.js';
// attw does not look through `export *`, and would take the default for the only export.
export {InferenceSession} from '../compat/onnxruntime/api.js';

registerAccelerator(compiledStretches);

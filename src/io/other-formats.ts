// Files of models that `loadGraphModel` does not open, and what to do with each.
import {fail} from '../core/errors.js';
import {HEAD_LENGTH} from './impostors.js';

const EXPORT = 'Export the model as ONNX.';

/* eslint-disable no-control-regex -- These match bytes. */
const SIGNATURES: [head: RegExp, what: string, advice: string][] = [
  [/^....ORTM/s, "a model in ONNX Runtime's own format, .ort", 'Use the .onnx file that it was made from.'],
  [
    /^....TFL3/s,
    'a .tflite file',
    'This bundle was made without that format: pass the model to `tenon bundle`.',
  ],
  [/^....ET\d\d/s, 'an ExecuTorch program', EXPORT],
  [/^(GGUF|lmgg|fmgg|tjgg)/, 'a GGUF or GGML file', EXPORT],
  [/^....\0{4}\{\s*"/s, 'a safetensors file, which holds weights and no graph', EXPORT],
  [/^PK\x03\x04.*(data\.pkl|constants\.pkl|\/version)/s, 'a PyTorch checkpoint', EXPORT],
  [/^\x80[\x02-\x05]/, 'a Python pickle, such as a PyTorch checkpoint', EXPORT],
  [
    /^PK\x03\x04.*(metadata|config)\.json/s,
    'a Keras archive',
    'Name it .keras, and open it with loadLayersModel.',
  ],
  [/^\0*PK\x03\x04/, 'a zip archive', 'Unpack it, and open the model inside.'],
  [/^\x1f\x8b/, 'a gzip archive', 'Unpack it, and open the model inside.'],
  [/^\x89HDF/, 'an HDF5 file, as Keras writes', 'Name it .h5, and open it with loadLayersModel.'],
  [/^\x93NUMPY/, 'a NumPy array', 'It holds no graph.'],
  [/^\x08\x01\x12/, 'a TensorFlow SavedModel', 'Open its folder with node.loadSavedModel, or convert it.'],
  [
    /^\n.{1,5}\n.{1,120}\x12.(Placeholder|Const)/s,
    'a frozen TensorFlow graph',
    'Convert it with tensorflowjs_converter.',
  ],
  [/^(<\?xml[^>]*>\s*)?<net /, 'an OpenVINO model', EXPORT],
  [/^7767517\s/, 'an ncnn model', EXPORT],
];
/* eslint-enable no-control-regex */

/** Refuses a file that starts as one of a known format does. */
export function refuseOtherFormat(name: string, bytes: Uint8Array): void {
  const head = String.fromCharCode(...bytes.subarray(0, HEAD_LENGTH));
  for (const [signature, what, advice] of SIGNATURES)
    if (signature.test(head)) fail(`${name} is ${what}. ${advice}`);
}

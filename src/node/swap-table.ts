// Which of Tenon's entries stands in for each path of TensorFlow.js and of ONNX Runtime.

/** An entry to load, or else what to use in its place, which is said always or only if the package is not installed. */
export type Swap = {entry: string} | {nearest: string; unlessInstalled?: boolean};

const PACKAGES = '(-(core|converter|layers|data|tflite|backend-(cpu|wasm|webgl|webgpu)))?';

/** A package's own index and prebuilt bundles. */
const WHOLE = String.raw`(/?|/dist/?|/dist/(index|base|tf(-[a-z-]+)?)(\.[\w.]+)?(?<!\.wasm|\.worker\.js))`;

/** The files that only register something, and those whose exports are all at the top of the API. */
const PARTS = [
  'public/chained_ops/\\w+|register_all_\\w+|flags\\w*|base_side_effects|platforms/\\w+',
  'tensor|types|tensor_types|tensor_info|globals|gradients|engine|environment|kernel_names|kernel_registry|train',
  'ops/(?!\\w*_(util|utils|test)\\b|browser\\b)\\w+|optimizers/\\w+|backends/backend|backend_(cpu|wasm|webgl|webgpu)',
  'executor/graph_model|models|exports|engine/training|dataset|readers|tflite_model',
].join('|');

/** Patterns in order; the first that matches decides. It is plain data, so that it can be sent to another thread. */
export type SwapTable = [pattern: string, swap: Swap][];

export const SWAP_TABLE: SwapTable = [
  [`^@tensorflow/tfjs-node(-gpu)?${WHOLE}$`, {entry: 'tenonjs/compat/node'}],
  [`^@tensorflow/tfjs${PACKAGES}(${WHOLE}|/dist/(${PARTS})(\\.js)?)$`, {entry: 'tenonjs/compat'}],
  [
    '^@tensorflow/.*\\.(wasm|worker\\.js)(\\?.*)?$',
    {nearest: 'nothing: Tenon generates its WebAssembly, and ignores setWasmPaths', unlessInstalled: true},
  ],
  ['^@tensorflow/.*/package\\.json$', {nearest: "`version` from 'tenonjs'", unlessInstalled: true}],
  ['^@tensorflow/tfjs-node(-gpu)?/', {nearest: "`node` and `io` from 'tenonjs/node'"}],
  [
    '^@tensorflow/tfjs-core/dist/ops/(image|linalg|fused|sparse|string|spectral|signal|losses)/',
    {nearest: "`$1` from 'tenonjs'"},
  ],
  [
    '^@tensorflow/tfjs-core/dist/(?:ops/)?(io|util|test_util|device_util|serialization|browser)',
    {nearest: "`$1` from 'tenonjs'"},
  ],
  ['^@tensorflow/tfjs-core/dist/(backends/|ops/\\w+_util)', {nearest: "`backend_util` from 'tenonjs'"}],
  [
    '^@tensorflow/tfjs-layers/',
    {nearest: "'tenonjs/layers', where the base class of layers is `layers.Layer`"},
  ],
  ['^@tensorflow/tfjs-converter/', {nearest: "'tenonjs/graph'"}],
  ['^@tensorflow/tfjs-data/', {nearest: "'tenonjs/data'"}],
  ['^@tensorflow/tfjs-backend-(cpu|wasm|webgl|webgpu)/', {nearest: "'tenonjs/backend/$1/kernels'"}],
  ['^@tensorflow/tfjs(-core)?/', {nearest: "'tenonjs'"}],
  [
    '^@tensorflow/tfjs-(backend-|react-native)',
    {nearest: "'tenonjs/backend/wasm' or 'tenonjs/backend/webgl'"},
  ],
  ['^@tensorflow/tfjs-tflite/', {nearest: "`loadGraphModel` from 'tenonjs'", unlessInstalled: true}],
  // The rest, such as tfjs-vis, are libraries on top of the packages above, and so run on Tenon.
  [
    '^@tensorflow/',
    {nearest: "'tenonjs', or install that package, which then runs on Tenon", unlessInstalled: true},
  ],
];

/** The packages' entry points, and their prebuilt bundles. */
const ONNX_RUNTIME_PATHS = String.raw`/?|/(all|wasm|wasm-core|webgl|webgpu|jspi|experimental)|/(dist|lib)(/cjs|/esm)?(/|/(index|ort|ort-web|ort-common)(\.[\w.-]+)?(?<!\.map))?`;

/** These apply only when they are asked for. */
export const ONNX_RUNTIME_SWAPS: SwapTable = [
  [`^onnxruntime-(node|web|common)(${ONNX_RUNTIME_PATHS})$`, {entry: 'tenonjs/onnxruntime'}],
  [
    '^onnxruntime-(node|web|common)/',
    {nearest: "'tenonjs/onnxruntime', which needs no other file", unlessInstalled: true},
  ],
];

/** The start of every path that a table may match. */
export const SWAPPABLE = /^(@tensorflow\/|onnxruntime-)/;

/** What to do with an import: load `entry`, or throw `error`, at once or only if it cannot be resolved as it is. */
export interface Resolution {
  entry?: string;
  error?: string;
  unlessInstalled?: boolean;
}

/** Gives nothing for a path outside the table. Its source is sent to Node.js's loader thread, so it refers to nothing outside itself. */
export function lookUpSwap(table: SwapTable, specifier: string): Resolution | undefined {
  if (!specifier.startsWith('@tensorflow/') && !specifier.startsWith('onnxruntime-')) return undefined;
  for (const [pattern, swap] of table) {
    const match = new RegExp(pattern).exec(specifier);
    if (!match) continue;
    if ('entry' in swap) return swap;
    const error = `Tenon has no counterpart of '${specifier}'. Use ${swap.nearest.replace('$1', match[1])}.`;
    return {error, unlessInstalled: swap.unlessInstalled};
  }
  return undefined;
}

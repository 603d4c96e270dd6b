// All that the build, the manifest and the metadata know of where things are. Paths are of compiled modules, from
// src/. One that names nothing fails the build.

/** The modules whose exports an entry registers all at once. A bundle keeps only the members that it needs. */
export const LISTS = {
  classes: 'layers/all.js',
  fileFormats: 'formats/file-formats.js',
  gradients: 'gradients/all.js',
  methods: 'chain/all.js',
  passes: 'compiler/passes/optional.js',
  shortcuts: 'backends/wasm/shortcuts/list.js',
};

export const CLASS_NAMES = 'layers/engine/all.js';

/** The lists of kernel configs of the backends that run in browsers. */
export const KERNEL_LISTS = {
  cpu: 'backends/cpu/kernels/all.js',
  wasm: 'backends/wasm/kernels/all.js',
  webgl: 'backends/webgl/kernels/all.js',
  webgpu: 'backends/webgpu/kernels/all.js',
};
export const NATIVE_KERNELS = 'backends/tensorflow/kernels/all.js';

/**
 * Modules that Node.js loads only when an entry calls one of their functions, or takes `Object.values` of one. Each
 * group, with what only it needs, is one file.
 */
export const DEFERRED = {
  gpu: ['backends/webgl/backend.js', 'backends/webgpu/create-backend.js'],
  machine: ['node/machine-code/machine.js'],
  kernels: [KERNEL_LISTS.cpu, KERNEL_LISTS.webgl, KERNEL_LISTS.webgpu],
  onnx: ['formats/onnx/format.js'],
  tflite: ['formats/tflite/format.js'],
};

/** The public ops, and the namespaces of more. */
export const OPS = 'ops/all.js';
export const OP_NAMESPACES = 'entries/namespaces/all.js';
export const NAMESPACE_FOLDERS = ['ops/namespaces/', 'compat/namespaces/'];

/** The entries whose statements register each part. */
export const REGISTRARS = {
  background: 'entries/background.js',
  chain: 'entries/chain.js',
  compiler: 'entries/compiler.js',
  defaults: 'entries/defaults.js',
  drafts: 'entries/drafts.js',
  gradients: 'entries/gradients.js',
  graph: 'entries/graph.js',
  layers: 'entries/layers.js',
  tensorflow: 'entries/format-tensorflow.js',
  ...Object.fromEntries(Object.keys(KERNEL_LISTS).map((name) => [name, `entries/backend-${name}.js`])),
};

/** A module that exports a `Format` under the name of its folder. */
export const FORMAT = /^formats\/(\w+)\/format\.js$/;

/** The statement that calls this counts as the part `training`, not as its entry's. */
export const ENABLES_TRAINING = 'enableTraining';

/** Code by which the bundler tells what a program does: the start of a path, or `file#declaration`. */
export const LANDMARKS = {
  compiler: 'compiler/compile',
  divisions: ['formulas/expression.js#quotient', 'formulas/expression.js#remainder'],
  drafts: 'graph/sections/drafter',
  graphModels: 'graph/graph-model',
  layers: 'layers/',
  loops: 'compiler/loops/link',
  settings: 'core/settings',
  tape: 'core/differentiation.js#differentiate',
  tensor: 'core/tensor.js#Tensor',
};

/** Code whose strings may name classes that must be registered, as a default activation's does. */
export const NAMES_CLASSES = 'layers/kinds/';

/** The kernels, any of which sets off an optional pass. A pass that is not here is always kept. */
export const PASS_TRIGGERS = {
  findAttention: ['Softmax', 'Attention'],
  findGelu: ['Erf', 'Erfc'],
  findNorms: ['Mean'],
  findRotary: ['Neg'],
  foldAffine: ['Multiply', 'Sub', 'RealDiv', 'FusedBatchNorm'],
  foldDilation: ['BatchToSpaceND'],
  foldPadding: ['PadV2'],
  gateWeights: ['Multiply'],
  readHeadsInPlace: ['Attention'],
  resizeLast: ['ResizeBilinear', 'ResizeNearestNeighbor'],
  sinkTransposes: ['Transpose'],
};

/** For each branch of src/bundler/branches.ts, an imported function that these files call only on that branch. */
export const BRANCHES = {
  downloads: {name: 'browserDownloads', files: ['io/routers.js']},
  indexeddb: {name: 'indexedDBHandler', files: ['io/routers.js']},
  localstorage: {name: 'localStorageHandler', files: ['io/routers.js']},
  kerasSaving: {name: 'saveKerasFile', files: ['layers/keras/enable.js']},
  loops: {name: 'compileLoop', files: ['backends/wasm/create-backend.js']},
  drafts: {name: 'draftProgram', files: ['backends/wasm/create-backend.js']},
  divisions: {name: 'divide', files: ['codegen/render-formula.js']},
  depthPools: {name: 'poolChannels', files: ['formats/tensorflow/executors/pooling.js']},
  fusedActivations: {
    name: 'rareActivation',
    files: ['compiler/fused-epilogue.js', 'ops/fused/activation.js'],
  },
  channelsFirst: {
    name: 'transpose',
    files: ['formats/tensorflow/windows.js', 'formats/tensorflow/executors/fused.js'],
  },
  narrowTypes: {
    name: 'narrowed',
    files: ['formats/tensorflow/narrow-types.js', 'formats/tensorflow/executors/identity.js'],
  },
  onnxNarrowTypes: {name: 'narrowedTo', files: ['formats/onnx/narrow-types.js']},
  onnxIntegerProducts: {name: 'fuseDequantized', files: ['formats/onnx/products.js']},
  onnxRareMaxPools: {name: 'maximaOfWindows', files: ['formats/onnx/executors/pooling.js']},
  onnxRareAveragePools: {name: 'meansOfWindows', files: ['formats/onnx/executors/pooling.js']},
  onnxTraining: {name: 'trainingBatchNorm', files: ['formats/onnx/executors/normalization.js']},
};

/** The heading under which `tenon bundle` reports a file's size. */
export function partOf(file) {
  const [folder, inner] = file.split('/');
  return /^(backends|formats)$/.test(folder) ? `${folder}/${inner}` : folder === 'entries' ? 'core' : folder;
}

/** For the metadata: the folders of ops, of executors with their helpers, and of what handles stand for. */
export const OP_CODE = /^(ops|compat)\//;
export const EXECUTOR_CODE = /^(graph|formats)\//;
export const RESOURCE_CODE = /^graph\/resources\//;

/** For the metadata: the code that may run a kernel by its name. */
export const ENGINE_CODE = /^(core|contracts)\//;

/** The folders whose `all.ts` is `export *` of the files in them. So is that of each list of kernels, with more. */
export const PLAIN_LISTS = [
  OPS,
  LISTS.gradients,
  'formats/tensorflow/executors/all.js',
  'formats/onnx/executors/all.js',
  'formats/tflite/executors/all.js',
  'formats/onnx/microsoft/all.js',
  '../test/conformance/cases/all.js',
];

/** What `tenonjs/core` exports beside the ops. The kernels' names and types are added to it. */
export const API = 'entries/api/all.js';

/** The modules, or folders of them, that declare contracts and formulas. */
export const CONTRACTS = ['core/contracts.js', 'contracts/'];
export const FORMULAS = ['formulas/'];

/** Where `InputsOf` and `AttrsOf` are. */
export const CONTRACT_TYPES = 'core/contract.js';

/** The kernels that WebGL and WebGPU share. */
export const SHADER_KERNELS = 'backends/shaders/kernels/all.js';

/** Where the functions are with which a kernel that a backend does not write is derived. */
export const FORMS = {
  core: 'core/kernel-forms.js',
  native: 'backends/tensorflow/forms.js',
  shaders: 'backends/shaders/forms.js',
  wasm: 'backends/wasm/forms.js',
  wasmFormulas: 'backends/wasm/elementwise.js',
};

/** The methods of `Tensor` are the adapted ones, the elementwise ops, and the ops that have a signature. */
export const CHAIN = {
  adapted: 'chain/adapted.js',
  elementwise: ['ops/activation.js', 'ops/arithmetic.js', 'ops/logic.js', 'ops/math.js'],
  except: ['addN'],
  signatures: 'chain/types.js',
  ops: ['ops/', 'ops/image/'],
};

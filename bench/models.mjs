// Published models on Tenon's wasm backend and on TensorFlow.js's, in one process.
// Options: --only a,b (any model of the catalogue), --all, --threads n, --seconds s, --interpret.
import * as tenon from 'tenonjs';
import {setThreadsCount} from 'tenonjs/backend/wasm';
import {loadTfjs} from '../peers/index.mjs';
import {chooseModels, disagreement, fileHandler, outputsOf, photoInputs} from '../test/models/catalogue.mjs';
import {describeMachine, geometricMean, readOptions, startTable, timeInTurn} from './timing.mjs';

const options = readOptions({all: {type: 'boolean'}, interpret: {type: 'boolean'}});
const tfjs = await loadTfjs('wasm');
setThreadsCount(options.threads);
await tenon.setBackend('wasm');
tenon.env().set('COMPILE', !options.interpret);
// The outputs that are compared must be those of the program that is timed.
tenon.env().set('COMPILE_AFTER_RUNS', 0);

const product = (shape) => shape.reduce((size, length) => size * length, 1);

/** Twice the multiply-adds of a kernel call, as TensorFlow.js's profile reports it. */
function flopsOf({name, inputShapes: [first, second], outputShapes: [output]}) {
  if (/Depthwise/.test(name)) return 2 * product(output) * second[0] * second[1];
  if (name === 'Conv2DBackpropInput') return 2 * product(first) * product(second.slice(0, -1));
  if (/Conv[23]D/.test(name)) return 2 * product(output) * product(second.slice(0, -1));
  return /MatMul/.test(name) ? (2 * product(first) * product(output)) / product(output.slice(0, -1)) : 0;
}

const GEMM_FLOPS = 2 * 32 * 32 * 256 * 256;

/** A large 1×1 convolution. */
function prepareGemm(tf) {
  const x = tf.randomUniform([1, 32, 32, 256]);
  const filter = tf.randomUniform([1, 1, 256, 256]);
  return () => tf.conv2d(x, filter, 1, 'valid').dispose();
}

/** Runs a model and reads its outputs. TensorFlow.js needs `executeAsync` for some, and then both use it. */
async function prepare(tf, entry, isAsync) {
  const model = await tf.loadGraphModel(fileHandler(entry));
  const inputs = photoInputs(tf, entry);
  const read = (outputs) => {
    for (const output of [outputs].flat()) output.dataSync();
    tf.dispose(outputs);
  };
  return {
    outputs: () => outputsOf(model, inputs, isAsync),
    run: isAsync ? () => model.executeAsync(inputs).then(read) : () => read(model.execute(inputs)),
    dispose: () => (model.dispose(), tf.dispose(inputs)),
  };
}

// A plain generated GEMM runs at 1.4 times TensorFlow.js's rate, or 1.8 times with fused multiply-adds. A model is
// at the limit when all its multiply-adds run at that rate on every thread, and all else takes no time.
const hasFma =
  Number(process.versions.node.split('.')[0]) >= 21 ||
  process.execArgv.some((flag) => /relaxed-simd/.test(flag));
const headroom = (hasFma ? 1.8 : 1.4) * options.threads;
const gemms = [tfjs, tenon].map(prepareGemm);
// Timing these first also warms the one that is then timed beside each model.
const [peerGemm, ownGemm] = (await timeInTurn(gemms, options.seconds)).map((time) => GEMM_FLOPS / time / 1e6);

const print = startTable(`Models on wasm, median ms (${describeMachine(options.threads)})`, [
  'model',
  'MFLOP',
  'TensorFlow.js',
  'Tenon',
  'speed-up',
  'GFLOP/s',
  'of limit',
]);
const rows = [];
for (const entry of chooseModels(options)) {
  const libraries = await Promise.all([tfjs, tenon].map((tf) => prepare(tf, entry, entry.async)));
  const [peer, own] = libraries;
  const fault = disagreement(entry, await own.outputs(), await peer.outputs());
  if (fault) {
    print([entry.name, '', '', '', 'WRONG']);
    console.error(`${entry.name}: ${fault}`);
    process.exitCode = 1;
  } else {
    const {kernels} = await tfjs.profile(peer.run);
    const flops = kernels.reduce((sum, kernel) => sum + flopsOf(kernel), 0);
    const [gemmTime, peerTime, ownTime] = await timeInTurn([gemms[0], peer.run, own.run], options.seconds);
    const limit = (headroom * GEMM_FLOPS) / gemmTime / 1e6;
    const rate = flops / ownTime / 1e6;
    rows.push({speedUp: peerTime / ownTime, share: rate / limit});
    print([
      entry.name,
      Math.round(flops / 1e6),
      peerTime.toFixed(2),
      ownTime.toFixed(2),
      `${(peerTime / ownTime).toFixed(2)}×`,
      rate.toFixed(1),
      `${Math.round((100 * rate) / limit)}%`,
    ]);
  }
  for (const library of libraries) library.dispose();
}
const mean = (key) => geometricMean(rows.map((row) => row[key]));
print([
  'geometric mean',
  '',
  '',
  '',
  `${mean('speedUp').toFixed(2)}×`,
  '',
  `${Math.round(100 * mean('share'))}%`,
]);
console.log(
  `\n1×1 convolution, 32×32×256 to 256: TensorFlow.js ${peerGemm.toFixed(1)} GFLOP/s, Tenon ${ownGemm.toFixed(1)} ` +
    `(${(ownGemm / peerGemm).toFixed(2)}×). The limit is ${headroom.toFixed(1)} times TensorFlow.js's rate.`,
);

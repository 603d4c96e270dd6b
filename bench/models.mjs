// Published models on Tenon's wasm backend and on TensorFlow.js's, in one process.
// Options: --only a,b (any model of the catalogue), --all, --threads n, --seconds s, --interpret.
// TENON_TARGET chooses the instructions.
import * as tenon from 'tenonjs';
import {setThreadsCount} from 'tenonjs/backend/wasm';
import {loadTfjs} from '../peers/index.mjs';
import {chooseModels, disagreement, fileHandler, outputsOf, photoInputs} from '../test/models/catalogue.mjs';
import {preparePeak} from './models/peak.mjs';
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

/** A product of 1024 × 512 by 512 × 512. */
function prepareGemm() {
  const [x, weights] = [tenon.randomUniform([1024, 512]), tenon.randomUniform([512, 512])];
  return {run: () => tenon.matMul(x, weights).dispose(), flops: 2 * 1024 * 512 * 512};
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

const peak = preparePeak(tenon.backend());
const rateOf = ({flops}, milliseconds) => flops / milliseconds / 1e6;

const print = startTable(`Models on ${peak.name}, median ms (${describeMachine(options.threads)})`, [
  'model',
  'MFLOP',
  'TensorFlow.js',
  'Tenon',
  'speed-up',
  'GFLOP/s',
  'of peak',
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
    const [peakTime, peerTime, ownTime] = await timeInTurn([peak.run, peer.run, own.run], options.seconds);
    const most = options.threads * rateOf(peak, peakTime);
    const rate = flops / ownTime / 1e6;
    rows.push({speedUp: peerTime / ownTime, share: rate / most});
    print([
      entry.name,
      Math.round(flops / 1e6),
      peerTime.toFixed(2),
      ownTime.toFixed(2),
      `${(peerTime / ownTime).toFixed(2)}×`,
      rate.toFixed(1),
      `${Math.round((100 * rate) / most)}%`,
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

const gemm = prepareGemm();
const times = await timeInTurn([peak.run, gemm.run], options.seconds);
const [peakRate, gemmRate] = [rateOf(peak, times[0]), rateOf(gemm, times[1])];
console.log(
  `\nA core's peak is ${peakRate.toFixed(0)} GFLOP/s. A product of 1024 × 512 by 512 × 512 runs at ${gemmRate.toFixed(0)}, ` +
    `${Math.round((100 * gemmRate) / peakRate / options.threads)}% of it.`,
);

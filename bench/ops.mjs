// Single eager ops on Tenon's wasm backend and on TensorFlow.js's, in one process.
// Options: --only a,b (names of ops), --threads n, --seconds s.
import seedrandom from 'seedrandom';
import * as tenon from 'tenonjs';
import {setThreadsCount} from 'tenonjs/backend/wasm';
import {loadTfjs} from '../peers/index.mjs';
import {CASES} from './ops/cases.mjs';
import {describeMachine, geometricMean, readOptions, startTable, timeInTurn} from './timing.mjs';

const TOLERANCE = 1e-4;
/** Small calls are timed in batches, since one takes about as long as reading the clock a few times. */
const SIZES = [
  {size: 'small', calls: 100},
  {size: 'large', calls: 1},
];

const options = readOptions({}, 1);
const tfjs = await loadTfjs('wasm');
setThreadsCount(options.threads);
await tenon.setBackend('wasm');

/** The same seeded inputs for either library. */
function makeInputs(tf, specs) {
  const random = seedrandom('ops');
  return specs.map((spec) => {
    if (spec.indices) return tf.tensor(Int32Array.from({length: spec.indices}, () => random() * spec.below));
    const length = spec.reduce((size, each) => size * each, 1);
    return tf.tensor(
      Float32Array.from({length}, () => 4 * random() - 2),
      spec,
    );
  });
}

/** Throws unless each output is within the tolerance, relative to its largest value. */
function checkAgreement(row, expected, actual) {
  expected.forEach((output, index) => {
    const [want, got] = [output.dataSync(), actual[index].dataSync()];
    const allowed = TOLERANCE * want.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0);
    const isSameShape = `${output.shape}` === `${actual[index].shape}`;
    if (!isSameShape || !want.every((value, at) => Math.abs(value - got[at]) <= allowed))
      throw new Error(`${row}: output ${index} differs from TensorFlow.js's.`);
  });
}

/** The microseconds of one call, with the disposal of its result, in TensorFlow.js and in Tenon. */
async function measure(row, {run, standIn = run}, specs, calls) {
  const contenders = [tfjs, tenon].map((tf) => ({
    tf,
    run: tf === tfjs ? standIn : run,
    inputs: makeInputs(tf, specs),
  }));
  const outputs = contenders.map(({tf, run, inputs}) => [run(tf, ...inputs)].flat());
  checkAgreement(row, ...outputs);
  contenders.forEach(({tf}, index) => tf.dispose(outputs[index]));
  const actions = contenders.map(({tf, run, inputs}) => () => {
    for (let call = 0; call < calls; call++) {
      const result = run(tf, ...inputs);
      if (Array.isArray(result)) for (const output of result) output.dispose();
      else result.dispose();
    }
  });
  const times = await timeInTurn(actions, options.seconds, 3);
  for (const {tf, inputs} of contenders) tf.dispose(inputs);
  return times.map((time) => (1000 * time) / calls);
}

const print = startTable(
  `Ops, in microseconds a call (${describeMachine(options.threads)})`,
  ['op', 'size', 'TF.js wasm', 'Tenon wasm', 'speed-up'],
  24,
);
const ratios = [];
const chosen = CASES.filter(({name}) => options.only(name.split(',')[0]));
for (const row of chosen) {
  for (const [index, {size, calls}] of SIZES.entries()) {
    const [theirs, ours] = await measure(`${row.name}, ${size}`, row, row.inputs[index], calls);
    ratios.push(theirs / ours);
    print([
      row.standIn ? `${row.name} *` : row.name,
      size,
      theirs.toFixed(1),
      ours.toFixed(1),
      `${(theirs / ours).toFixed(2)}×`,
    ]);
  }
}
if (ratios.length > 0)
  console.log(
    `\nGeometric mean ${geometricMean(ratios).toFixed(2)}×, least ${Math.min(...ratios).toFixed(2)}×.`,
  );
if (chosen.some(({standIn}) => standIn))
  console.log('* TensorFlow.js has no wasm kernel for this, so it runs the same sum as a wasm convolution.');

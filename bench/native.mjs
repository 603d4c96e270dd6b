// Published models on the wasm backend and on libtensorflow, each with every core.
// Options: --only a,b (any model of the catalogue), --seconds s.
import * as tf from 'tenonjs/node';
import {getThreadsCount} from 'tenonjs/backend/wasm';
import {chooseModels, disagreement, outputsOf, photoInputs} from '../test/models/catalogue.mjs';
import {describeMachine, geometricMean, readOptions, startTable, timeInTurn} from './timing.mjs';

const options = readOptions({all: {type: 'boolean'}});
if (!(await tf.setBackend('tensorflow'))) process.exit();

/** Each backend has its own copy of the model, so that no weight moves between them. */
async function prepare(backend, entry) {
  await tf.setBackend(backend);
  const model = await tf.loadGraphModel(entry.path);
  const inputs = photoInputs(tf, entry);
  const run = async () => {
    await tf.setBackend(backend);
    const outputs = [await model.executeAsync(inputs)].flat();
    for (const output of outputs) output.dataSync();
    tf.dispose(outputs);
  };
  return {run, outputs: await outputsOf(model, inputs), dispose: () => (model.dispose(), tf.dispose(inputs))};
}

const title = `Models on wasm and native, median ms (${describeMachine(getThreadsCount())})`;
const print = startTable(title, ['model', 'wasm', 'native', 'native ÷ wasm']);
const ratios = [];
for (const entry of chooseModels(options)) {
  const [wasm, native] = [await prepare('wasm', entry), await prepare('tensorflow', entry)];
  const fault = disagreement(entry, native.outputs, wasm.outputs);
  if (fault) throw new Error(`${entry.name}: ${fault}`);
  const times = await timeInTurn([wasm.run, native.run], options.seconds);
  ratios.push(times[1] / times[0]);
  print([entry.name, ...times.map((time) => time.toFixed(2)), `${ratios.at(-1).toFixed(2)}×`]);
  for (const side of [wasm, native]) side.dispose();
}
print(['geometric mean', '', '', `${geometricMean(ratios).toFixed(2)}×`]);

// Published models on one thread and on two, also while another process keeps a core busy.
// Options: --only a,b (any model of the catalogue), --all, --seconds s.
import {spawn} from 'node:child_process';
import * as tf from 'tenonjs';
import {chooseModels, fileHandler, photoInputs} from '../test/models/catalogue.mjs';
import {describeMachine, geometricMean, median, readOptions, startTable} from './timing.mjs';

const ROUNDS = 3;
/** Long enough for a worker to start and to join in. */
const SETTLING_MS = 200;

const options = readOptions({all: {type: 'boolean'}});
await tf.setBackend('wasm');

function timeFor(milliseconds, run) {
  const times = [];
  for (const end = performance.now() + milliseconds; times.length < 2 || performance.now() < end;) {
    const start = performance.now();
    run();
    times.push(performance.now() - start);
  }
  return median(times);
}

/** The median over some rounds of the time on one thread over that on two. */
function speedUpOf(run) {
  const ratios = Array.from({length: ROUNDS}, () => {
    const [one, two] = [1, 2].map((count) => {
      tf.setThreadsCount(count);
      if (count > 1) timeFor(SETTLING_MS, run);
      return timeFor((1000 * options.seconds) / (4 * ROUNDS), run);
    });
    return one / two;
  });
  return median(ratios);
}

const print = startTable(`Two threads over one (${describeMachine(2)})`, [
  'model',
  'cores free',
  'one core busy',
]);
const rows = [];
for (const entry of chooseModels(options)) {
  const model = await tf.loadGraphModel(fileHandler(entry));
  const inputs = photoInputs(tf, entry);
  const run = () => tf.dispose(model.execute(inputs));
  for (let warmUp = 0; warmUp < 4; warmUp++) run();
  const free = speedUpOf(run);
  // It ends by itself if this process dies.
  const rival = spawn(
    process.execPath,
    ['-e', `for (;;) { for (let i = 0; i < 1e8; i++); process.kill(${process.pid}, 0); }`],
    {stdio: 'ignore'},
  );
  rows.push([free, speedUpOf(run)]);
  rival.kill();
  print([entry.name, ...rows.at(-1).map((ratio) => `${ratio.toFixed(2)}×`)]);
  model.dispose();
  tf.dispose(inputs);
}
print([
  'geometric mean',
  ...[0, 1].map((column) => `${geometricMean(rows.map((row) => row[column])).toFixed(2)}×`),
]);

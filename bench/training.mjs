// An epoch of `fit` beside TensorFlow.js's cpu and wasm backends, and with `--python path` beside Keras.
// Options: --only MLP,CNN,LSTM,Keras, --seconds s, --python path (or PYTHON), which must have TensorFlow.
import {spawn} from 'node:child_process';
import {createInterface} from 'node:readline';
import {fileURLToPath} from 'node:url';
import * as tf from 'tenonjs';
import {setThreadsCount} from 'tenonjs/backend/wasm';
import {loadTfjs} from '../peers/index.mjs';
import {describeMachine, median, readOptions, startTable} from './timing.mjs';
import {MODELS, prepare} from './training/models.mjs';

const options = readOptions({python: {type: 'string'}}, 4);
setThreadsCount(options.threads);
await tf.setBackend('wasm');

async function time(action) {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

/** The median of what each action reports. They take turns, for three rounds at least. */
async function inTurn(actions) {
  const times = actions.map(() => []);
  const end = performance.now() + 1000 * options.seconds;
  while (times[0].length < 3 || performance.now() < end) {
    for (const [index, action] of actions.entries()) times[index].push(await action());
  }
  return times.map(median);
}

/** Times TensorFlow.js from Tenon's first weights, or gives nothing if the backend lacks a kernel. Their losses must agree. */
async function peerOn(backend, entry, weights, loss) {
  const tfjs = await loadTfjs(backend);
  const {epoch} = prepare(tfjs, entry, weights);
  const own = await epoch(false).catch((error) => {
    if (!/not registered for backend/.test(error.message)) throw error;
  });
  if (own === undefined) return undefined;
  if (!(Math.abs(own - loss) < 1e-3))
    throw new Error(`${entry.name}: the loss is ${loss}, but ${own} in TensorFlow.js.`);
  return async () => (await tfjs.setBackend(backend), time(epoch));
}

async function besideTfjs(entries) {
  const columns = ['model', 'examples', 'first epoch', 'Tenon', 'TF.js cpu', 'TF.js wasm', 'Tenon ÷ faster'];
  const print = startTable(
    `Training, median ms for an epoch (${describeMachine(options.threads)})`,
    columns,
    8,
  );
  for (const entry of entries) {
    const {weights, epoch} = prepare(tf, entry);
    let loss;
    const first = await time(async () => (loss = await epoch(false)));
    const peers = [await peerOn('cpu', entry, weights, loss), await peerOn('wasm', entry, weights, loss)];
    const [own, ...others] = await inTurn([() => time(epoch), ...peers.filter(Boolean)]);
    const cells = peers.map((peer, index) => (peer ? others[index].toFixed(0) : 'cannot'));
    print([
      entry.name,
      entry.examples,
      first.toFixed(0),
      own.toFixed(1),
      ...cells,
      (own / Math.min(...others)).toFixed(3),
    ]);
  }
}

async function besideKeras(python) {
  // Keras spends some time on each epoch whatever its length, so this one is long.
  const entry = {...MODELS.find(({name}) => name === 'CNN'), examples: 4096};
  const script = fileURLToPath(new URL('training/keras_cnn.py', import.meta.url));
  const env = {...process.env, OMP_NUM_THREADS: '1', TF_CPP_MIN_LOG_LEVEL: '3'};
  const child = spawn(python, [script, entry.examples, entry.batchSize], {
    env,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const keras = async () => {
    child.stdin.write('\n');
    const {value} = await lines.next();
    if (!value) throw new Error(`${python} could not run ${script}.`);
    return Number(value);
  };
  const {epoch} = prepare(tf, entry);
  await epoch();
  await keras();
  const [own, theirs] = await inTurn([() => time(epoch), keras]);
  child.stdin.end();
  const print = startTable(
    'Training beside Keras on one thread, median ms for an epoch',
    ['model', 'examples', 'Tenon', 'Keras', 'Tenon ÷ Keras'],
    8,
  );
  print([entry.name, entry.examples, own.toFixed(0), theirs.toFixed(0), (own / theirs).toFixed(2)]);
}

const chosen = MODELS.filter(({name}) => options.only(name));
const python = options.python ?? process.env.PYTHON;
if (chosen.length > 0) await besideTfjs(chosen);
if (python && options.only('Keras')) await besideKeras(python);

// Training beside TensorFlow.js's cpu and wasm backends, and beside peers that run in a process of their own.
// Options: --only MLP,CNN,LSTM,Keras,GPT,tfjs-node, --seconds s, --python path (or PYTHON), which must have TensorFlow,
// and --tfjs-node folder, where that package is installed with its addon.
import {spawn} from 'node:child_process';
import {resolve} from 'node:path';
import {createInterface} from 'node:readline';
import {fileURLToPath} from 'node:url';
import * as tf from 'tenonjs';
import {setThreadsCount} from 'tenonjs/backend/wasm';
import {loadTfjs} from '../peers/index.mjs';
import {describeMachine, median, readOptions, startTable} from './timing.mjs';
import {prepareGpt} from './training/gpt.mjs';
import {MODELS, prepare} from './training/models.mjs';

const options = readOptions({python: {type: 'string'}, 'tfjs-node': {type: 'string'}}, 4);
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

/** Starts a script of `training/` on one thread. For each line that it reads, it works and prints milliseconds and more. */
function startPeer(command, script, ...args) {
  const oneThread = {OMP_NUM_THREADS: '1', TF_NUM_INTRAOP_THREADS: '1', TF_NUM_INTEROP_THREADS: '1'};
  const child = spawn(command, [fileURLToPath(new URL(`training/${script}`, import.meta.url)), ...args], {
    env: {...process.env, ...oneThread, TF_CPP_MIN_LOG_LEVEL: '3'},
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async () => {
    child.stdin.write('\n');
    const {value} = await lines.next();
    if (!value) throw new Error(`${command} could not run ${script}.`);
    return value.split(' ').map(Number);
  };
  return {ask, end: () => child.stdin.end()};
}

/** A table's row. Where the peer gives its first loss, Tenon's must agree. */
async function beside(name, work, {ask, end}) {
  const [loss, [, theirLoss = loss]] = [await work(), await ask()];
  if (!(Math.abs(loss - theirLoss) < 1e-3))
    throw new Error(`${name}: the losses are ${loss} and ${theirLoss}.`);
  const [own, theirs] = await inTurn([() => time(work), async () => (await ask())[0]]);
  end();
  return [name, own.toFixed(0), theirs.toFixed(0), (own / theirs).toFixed(2)];
}

const chosen = MODELS.filter(({name}) => options.only(name));
if (chosen.length > 0) await besideTfjs(chosen);

// Keras spends some time on each epoch whatever its length, so this one is long.
const cnn = {...MODELS.find(({name}) => name === 'CNN'), examples: 4096};
const python = options.python ?? process.env.PYTHON;
const addon = options['tfjs-node'] && resolve(options['tfjs-node']);
const rows = [];
if (addon && options.only('tfjs-node'))
  rows.push(
    await beside(
      'CNN epoch, tfjs-node',
      prepare(tf, cnn).epoch,
      startPeer(process.execPath, 'tfjs-node.mjs', addon, cnn.examples),
    ),
  );
if (python && options.only('Keras'))
  rows.push(
    await beside(
      'CNN epoch, Keras',
      prepare(tf, cnn).epoch,
      startPeer(python, 'keras_cnn.py', cnn.examples, cnn.batchSize),
    ),
  );
if (python && options.only('GPT'))
  rows.push(await beside('GPT step, tf.function', prepareGpt(tf), startPeer(python, 'gpt.py')));
if (rows.length > 0)
  rows.forEach(
    startTable('Training on one thread, median ms', ['work and peer', 'Tenon', 'peer', 'Tenon ÷ peer']),
  );

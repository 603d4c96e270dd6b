// The example server under load, with Tenon and with onnxruntime-node behind it, each in its own process.
// Options: --threads n (2 by default), --clients n, --seconds s, and --full <folder> as for the table `onnx`.
import {fork} from 'node:child_process';
import {once} from 'node:events';
import {cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {monitorEventLoopDelay} from 'node:perf_hooks';
import {fileURLToPath, pathToFileURL} from 'node:url';
import {peerPath, requirePeer} from '../peers/index.mjs';
import {PHOTO} from '../test/models/catalogue.mjs';
import {describeMachine, readOptions, startTable} from './timing.mjs';

const path = (name) => fileURLToPath(new URL(name, import.meta.url));
const text = (value) => ({type: 'string', default: value});
const options = readOptions(
  {
    threads: text('2'),
    clients: text('4'),
    full: text(path('../.cache/onnx-models')),
    child: {type: 'string'},
  },
  5,
);

const RUNTIMES = {
  async 'onnxruntime-node'(file) {
    const {InferenceSession, Tensor} = requirePeer('onnxruntime-node');
    const session = await InferenceSession.create(file, {intraOpNumThreads: options.threads});
    const classify = async (planes) =>
      (await session.run({[session.inputNames[0]]: new Tensor(planes, [1, 3, 224, 224])}))[
        session.outputNames[0]
      ].data;
    return {side: 224, classify};
  },
  async Tenon(file, copy) {
    (await import('tenonjs/backend/wasm')).setThreadsCount(options.threads);
    return (await import(pathToFileURL(join(copy, 'classifier.js')))).openClassifier(file);
  },
};

/** Answers each message with the p99 of the event loop's delay since the last one. */
async function serve([runtime, file, copy]) {
  const {photoServer} = await import(pathToFileURL(join(copy, 'server.js')));
  const server = photoServer(await RUNTIMES[runtime](file, copy)).listen(0, '127.0.0.1', () =>
    process.send(server.address().port),
  );
  const delays = monitorEventLoopDelay({resolution: 1});
  delays.enable();
  process.on('message', () => process.send(delays.percentile(99) / 1e6) && delays.reset());
}

async function load(job, body) {
  const child = fork(path('server.mjs'), ['--child', JSON.stringify(job), '--threads', options.threads]);
  const [port] = await once(child, 'message');
  const post = async () => (await fetch(`http://127.0.0.1:${port}/`, {method: 'POST', body})).json();
  const round = async (seconds) => {
    let count = 0;
    const start = performance.now();
    const client = async () => {
      for (; performance.now() < start + 1000 * seconds; count++) await post();
    };
    await Promise.all(Array.from({length: Number(options.clients)}, client));
    const rate = (1000 * count) / (performance.now() - start);
    child.send('p99');
    return {rate, p99: (await once(child, 'message'))[0]};
  };
  await round(1);
  return {...(await round(options.seconds)), answer: await post().finally(() => child.kill())};
}

async function compare() {
  // A copy of the example, with links in place of what `npm install` would fetch.
  const copy = mkdtempSync(join(tmpdir(), 'tenon-'));
  cpSync(path('../examples/server'), copy, {
    recursive: true,
    filter: (file) => !file.endsWith('node_modules'),
  });
  mkdirSync(join(copy, 'node_modules'));
  for (const [name, target] of [
    ['sharp', peerPath('sharp')],
    ['tenonjs', path('..')],
  ])
    symlinkSync(target, join(copy, 'node_modules', name), 'junction');
  const photo = await requirePeer('sharp')(PHOTO).resize(640).webp().toBuffer();
  const print = startTable(
    `Uploads of a WebP photo by ${options.clients} clients, onnxruntime-node / Tenon (${describeMachine(options.threads)})`,
    ['model', 'requests a second', 'p99 of the event loop, ms'],
  );
  for (const name of ['mobilenet-v2', 'resnet50'].filter(options.only)) {
    const file = join(options.full, `${name}.onnx`);
    if (!existsSync(file)) {
      print([name, 'needs --full']);
      continue;
    }
    const results = [];
    for (const runtime of Object.keys(RUNTIMES)) results.push(await load([runtime, file, copy], photo));
    const [expected, actual] = results.map(({answer}) => answer[0].score);
    if (!(Math.abs(actual - expected) <= 1e-3 * Math.abs(expected)))
      throw new Error(`${name}: the best score is ${actual}, not ${expected}.`);
    print([
      name,
      ...['rate', 'p99'].map((key) => results.map((result) => result[key].toFixed(1)).join(' / ')),
    ]);
  }
  rmSync(copy, {recursive: true});
}

await (options.child ? serve(JSON.parse(options.child)) : compare());

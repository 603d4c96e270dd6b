// ONNX models beside both ONNX Runtimes, after comparing outputs.
// Options: --only a,b (models, `generation` or `sentences`), --parts node,full,wasm,chromium, --threads n, --seconds s,
// and --full <folder>, which has what `test/formats/fixtures/onnx/make.py full <folder>` writes.
import {execFileSync} from 'node:child_process';
import {existsSync, readFileSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import * as tf from 'tenonjs';
import * as tenon from 'tenonjs/onnxruntime';
import {peerPath, requirePeer} from '../peers/index.mjs';
import {launchChromium, openPage} from '../test/browser/harness/index.mjs';
import {disagreement, drawFeed, PUBLISHED} from '../test/formats/onnx/catalogue.mjs';
import * as sessions from './onnx/sessions.mjs';
import {describeMachine, geometricMean, median, readOptions, startTable} from './timing.mjs';

const FULL = ['minilm', 'resnet50', 'mobilenet-v2', 'vit-small', 'llama-135m', 'llama-135m-q4'];
/** How many processes of each runtime a figure is the median of. */
const PROCESSES = 5;

const options = readOptions({full: {type: 'string'}, parts: {type: 'string'}}, 5);
const {threads, full = fileURLToPath(new URL('../.cache/onnx-models', import.meta.url))} = options;
const hasPart = (part) => options.parts?.split(',').includes(part) ?? true;
const showRatio = (ratio) => `${ratio.toFixed(2)}×`;
const published = PUBLISHED.filter(({benchmark}) => benchmark).map((entry) => ({
  ...entry,
  feed: entry.feeds[0],
}));

function report(fault) {
  console.error(fault);
  process.exitCode = 1;
}

async function compare(title, peer, entries, {load, time}) {
  const chosen = entries.filter(({name}) => options.only(name));
  if (chosen.length === 0) return;
  const print = startTable(`${title}, median ms (${describeMachine(threads)})`, [
    'model',
    peer,
    'Tenon',
    'lead',
  ]);
  const ratios = [];
  for (const entry of chosen) {
    const [expected, actual] = await load(entry, drawFeed(entry.feed));
    const fault = disagreement(entry, actual, expected);
    if (fault) return report(`${entry.name}: ${fault}`);
    const times = await time(options.seconds);
    ratios.push(times[0] / times[1]);
    print([entry.name, ...times.map((each) => each.toFixed(each < 1 ? 3 : 2)), showRatio(ratios.at(-1))]);
  }
  print(['geometric mean', '', '', showRatio(geometricMean(ratios))]);
}

function inNode(title, peer, entries, sourceOf = (path) => path) {
  // The two peers share a registry, in which `cpu` is the native code.
  const provider = peer.endsWith('web') ? 'wasm' : 'cpu';
  const load = ({path}, feed) =>
    sessions.load([requirePeer(peer), tenon], sourceOf(path), feed, threads, provider);
  return compare(title, peer, entries, {load, time: sessions.time});
}

async function inChromium() {
  const browser = await launchChromium();
  try {
    const folders = {'/peers/': peerPath('')};
    const {call} = await openPage(new URL('pages/onnx.mjs', import.meta.url), {
      browser,
      isolated: true,
      folders,
    });
    await compare(`Published models in Chromium ${browser.version()}`, 'onnxruntime-web', published, {
      load: ({file}, feed) => call('load', `/peers/${file}`, feed, threads),
      time: (seconds) => call('time', seconds),
    });
  } finally {
    await browser.close();
  }
}

/** What some processes of the peer and of Tenon print, which take turns. */
function inProcesses(script, argumentsOf) {
  const path = fileURLToPath(new URL(`onnx/${script}`, import.meta.url));
  const run = (runtime) =>
    JSON.parse(execFileSync(process.execPath, argumentsOf(runtime, path), {encoding: 'utf8'}));
  const rounds = Array.from({length: PROCESSES}, () => ['peer', 'tenon'].map(run));
  return [0, 1].map((side) => rounds.map((round) => round[side]));
}

function printMedians(title, results, rows) {
  const print = startTable(
    `${title} (${describeMachine(threads)})`,
    ['', 'onnxruntime-node', 'Tenon', 'ratio'],
    36,
  );
  for (const [name, pick] of Object.entries(rows)) {
    const [peer, own] = results.map((side) => median(side.map(pick)));
    print([name, peer.toFixed(0), own.toFixed(0), showRatio(own / peer)]);
  }
}

function generation(file) {
  const results = inProcesses('generate.mjs', (runtime, path) => [path, runtime, file, `${threads}`]);
  const [expected, actual] = results.map(([{runs}]) => `${runs.map(({tokens}) => tokens)}`);
  if (expected !== actual) return report('generation: the tokens differ');
  printMedians(
    `64 tokens from llama-135m-q4, a file of ${(statSync(file).size / 1e6).toFixed(0)} MB`,
    results,
    {
      'tokens a second: first in a process': ({runs}) => runs[0].perSecond,
      'tokens a second: the same lengths': ({runs}) => runs[1].perSecond,
      'tokens a second: new lengths': ({runs}) => runs[2].perSecond,
      'ms to load and generate the first': ({loadMs, runs: [first]}) =>
        loadMs + (1000 * first.tokens.length) / first.perSecond,
      'peak resident MB, after the first': ({peakBytes}) => peakBytes / 1e6,
    },
  );
}

function sentences() {
  const swap = {peer: [], tenon: ['--import', 'tenonjs/register/onnxruntime']};
  const results = inProcesses('embed.mjs', (runtime, path) => [...swap[runtime], path, `${threads}`]);
  const [expected, actual] = results.map(([{embedding}]) => embedding);
  const cosine = expected.reduce((sum, value, at) => sum + value * actual[at], 0);
  if (!(cosine > 0.99)) return report(`sentences: the embeddings' cosine is ${cosine}`);
  printMedians('500 sentences through transformers.js', results, {
    'ms, the whole process': (run) => run.milliseconds,
  });
}

const hasFull = hasPart('full') && existsSync(join(full, `${FULL.at(-1)}.onnx`));
if (hasPart('full') && !hasFull)
  console.log(
    `The full-size models are left out. \`python test/formats/fixtures/onnx/make.py full ${full}\` makes them.`,
  );
// A new process counts the peak memory of its parent as its own, so these come first.
if (hasFull && options.only('generation')) generation(join(full, 'llama-135m-q4.onnx'));
if (hasPart('node') && options.only('sentences')) sentences();
if (hasPart('node')) await inNode('Published models', 'onnxruntime-node', published);
if (hasFull) {
  const entryOf = (name) => {
    const feeds = JSON.parse(readFileSync(join(full, `${name}.feeds.json`), 'utf8'));
    // A decoder's last feed is one step with a cache.
    return {name, path: join(full, `${name}.onnx`), feed: feeds.at(name.startsWith('llama') ? -1 : 0)};
  };
  await inNode('Full-size models', 'onnxruntime-node', FULL.map(entryOf));
}
if (hasPart('wasm')) {
  tf.env().set('TENON_TARGET', 'wasm');
  requirePeer('onnxruntime-web').env.wasm.numThreads = threads;
  await inNode('Published models as wasm', 'onnxruntime-web', published, readFileSync);
}
if (hasPart('chromium')) await inChromium();
process.exit();

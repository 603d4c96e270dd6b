// The time to load a model and run it once, each time in a new process, beside TensorFlow.js's wasm backend.
// Options: --only a,b, --all, --threads n, --rounds n.
import {execFileSync} from 'node:child_process';
import {fileURLToPath} from 'node:url';
import {loadTfjs} from '../peers/index.mjs';
import {chooseModels, fileHandler, outputsOf, photoInputs} from '../test/models/catalogue.mjs';
import {describeMachine, geometricMean, median, readOptions, startTable} from './timing.mjs';

const options = readOptions({
  all: {type: 'boolean'},
  rounds: {type: 'string', default: '3'},
  child: {type: 'string'},
});

async function loadTenon() {
  const [tf, {setThreadsCount}] = await Promise.all([import('tenonjs'), import('tenonjs/backend/wasm')]);
  setThreadsCount(options.threads);
  await tf.setBackend('wasm');
  return tf;
}

/** Making the input is never counted. Tenon compiles a model on its second run, so that is shown too. */
async function measure(library, entry) {
  const timed = async (action) => {
    const start = performance.now();
    return [await action(), performance.now() - start];
  };
  const [tf, startUp] = await timed(() => (library === 'tenon' ? loadTenon() : loadTfjs('wasm')));
  const inputs = photoInputs(tf, entry);
  const [model, load] = await timed(() => tf.loadGraphModel(fileHandler(entry)));
  const [, first] = await timed(() => outputsOf(model, inputs, entry.async));
  const [, second] = await timed(() => outputsOf(model, inputs, entry.async));
  return {fromLoad: load + first, fromImport: startUp + load + first, second};
}

function measureInChild(library, {name}) {
  const args = [
    fileURLToPath(import.meta.url),
    '--child',
    library,
    '--only',
    name,
    '--threads',
    options.threads,
  ];
  return JSON.parse(execFileSync(process.execPath, [...process.execArgv, ...args], {encoding: 'utf8'}));
}

function compare() {
  const print = startTable(
    `Median ms in a new process, TensorFlow.js / Tenon (${describeMachine(options.threads)})`,
    ['model', 'load + first run', 'speed-up', 'with the import', 'speed-up', 'second run'],
  );
  const showRatio = (ratio) => `${ratio.toFixed(2)}×`;
  const ratios = chooseModels(options).map((entry) => {
    const rounds = Array.from({length: Number(options.rounds)}, () =>
      ['tfjs', 'tenon'].map((library) => measureInChild(library, entry)),
    );
    const [fromLoad, fromImport, second] = ['fromLoad', 'fromImport', 'second'].map((key) => {
      const [peer, own] = [0, 1].map((side) => median(rounds.map((round) => round[side][key])));
      return {text: `${peer.toFixed(0)} / ${own.toFixed(0)}`, ratio: peer / own};
    });
    print([
      entry.name,
      fromLoad.text,
      showRatio(fromLoad.ratio),
      fromImport.text,
      showRatio(fromImport.ratio),
      second.text,
    ]);
    return [fromLoad.ratio, fromImport.ratio];
  });
  print([
    'geometric mean',
    ...[0, 1].flatMap((kind) => ['', showRatio(geometricMean(ratios.map((pair) => pair[kind])))]),
  ]);
}

if (options.child) console.log(JSON.stringify(await measure(options.child, chooseModels(options)[0])));
else compare();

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

/** Starting the library and making the input are not counted. */
async function measure(library, entry) {
  const tf = await (library === 'tenon' ? loadTenon() : loadTfjs('wasm'));
  const inputs = photoInputs(tf, entry);
  const start = performance.now();
  const model = await tf.loadGraphModel(fileHandler(entry));
  const load = performance.now() - start;
  await outputsOf(model, inputs, entry.async);
  return {load, total: performance.now() - start};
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
  const print = startTable(`Load plus first run, median ms (${describeMachine(options.threads)})`, [
    'model',
    'TensorFlow.js',
    'its load',
    'Tenon',
    'its load',
    'speed-up',
  ]);
  const speedUps = chooseModels(options).map((entry) => {
    const rounds = Array.from({length: Number(options.rounds)}, () =>
      ['tfjs', 'tenon'].map((library) => measureInChild(library, entry)),
    );
    const times = [0, 1].flatMap((side) =>
      ['total', 'load'].map((key) => median(rounds.map((round) => round[side][key]))),
    );
    print([entry.name, ...times.map((time) => time.toFixed(0)), `${(times[0] / times[2]).toFixed(2)}×`]);
    return times[0] / times[2];
  });
  print(['geometric mean', '', '', '', '', `${geometricMean(speedUps).toFixed(2)}×`]);
}

if (options.child) console.log(JSON.stringify(await measure(options.child, chooseModels(options)[0])));
else compare();

// From the start of a process to the result of its first op, beside TensorFlow.js.
import {execFileSync} from 'node:child_process';
import {fileURLToPath} from 'node:url';
import {median} from './statistics.mjs';
import {describeMachine, startTable} from './timing.mjs';

const RUNS = 9;
const FIRST_OP = 'tf.add(1, 2).dataSync();';
const TFJS = `const tf = require('./peers/node_modules/@tensorflow/tfjs'); tf.env().set('PROD', true);`;

const PROGRAMS = {
  'TensorFlow.js, wasm': `${TFJS} require('./peers/node_modules/@tensorflow/tfjs-backend-wasm'); await tf.setBackend('wasm'); ${FIRST_OP}`,
  'TensorFlow.js, cpu': `${TFJS} ${FIRST_OP}`,
  Tenon: `const tf = require('tenonjs'); ${FIRST_OP}`,
  'Tenon, by import': `const tf = await import('tenonjs'); ${FIRST_OP}`,
  'Node.js alone': '',
};

function time(program) {
  const code = `(async () => {${program} process.stdout.write(String(performance.now()));})();`;
  const cwd = fileURLToPath(new URL('..', import.meta.url));
  return Number(execFileSync(process.execPath, ['-e', code], {cwd}));
}

const rounds = Array.from({length: RUNS}, () => Object.values(PROGRAMS).map(time));
const medians = Object.keys(PROGRAMS).map((_, index) => median(rounds.map((round) => round[index])));
const print = startTable(`Process start to first op, median ms (${describeMachine(1)})`, [
  'program',
  'time',
  'share',
]);
Object.keys(PROGRAMS).forEach((name, index) =>
  print([name, medians[index].toFixed(0), (medians[index] / medians[0]).toFixed(2)]),
);

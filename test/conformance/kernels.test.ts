import * as tf from 'tenonjs';
import {describe, it} from 'vitest';
import {compareWithCpu} from './compare.js';

const ROUNDS = Number(process.env.ROUNDS ?? 40);
const kernelNames = [
  ...new Set(['cpu', 'wasm'].flatMap(tf.getKernelsForBackend).map(({kernelName}) => kernelName)),
];

describe('wasm gives what cpu gives', () => {
  it.each(kernelNames)('%s', (name) => compareWithCpu(name, 'wasm', ROUNDS));
});

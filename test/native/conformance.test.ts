import * as tf from 'tenonjs/node';
import {describe, expect, it} from 'vitest';
import {compareWithCpu} from '../conformance/compare.js';
import {noLibrary} from './library.js';

const ROUNDS = Number(process.env.ROUNDS ?? 40);
const namesOf = (backend: string) =>
  tf
    .getKernelsForBackend(backend)
    .map(({kernelName}) => kernelName)
    .sort();

it('the native backend registers every kernel', () => expect(namesOf('tensorflow')).toEqual(namesOf('cpu')));

describe.skipIf(noLibrary)('TensorFlow gives what cpu gives', () => {
  it.each(namesOf('tensorflow'))('%s', async (name) => {
    expect(await tf.setBackend('tensorflow')).toBe(true);
    await compareWithCpu(name, 'tensorflow', ROUNDS);
  });
});

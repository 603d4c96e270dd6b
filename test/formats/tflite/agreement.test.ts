import * as tf from 'tenonjs';
import {beforeEach, describe, expect, test} from 'vitest';
import {BACKENDS} from '../../support/backends.js';
import {CASES, MODELS} from './cases.js';
import {bytesOf, differencesOf} from './comparing.js';

describe.each(BACKENDS)("on %s, first and later runs give TensorFlow Lite's outputs for", (backend) => {
  beforeEach(async () => expect(await tf.setBackend(backend)).toBe(true));

  test.each(CASES)('$name', async (each) => expect(await differencesOf(each, bytesOf(each))).toEqual([]));

  test.each(MODELS.filter(({isSmall}) => isSmall))('$name', async ({load, path}) =>
    expect(await differencesOf(load(), path)).toEqual([]),
  );
});

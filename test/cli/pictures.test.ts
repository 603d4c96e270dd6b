import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {imageAsInput, noise, wantedBy} from '../../src/cli/portable/inputs.js';

test('an input that a file declares as int32 gets a picture as bytes, and otherwise ones', () => {
  const wanted = wantedBy({name: 'x', shape: [1, 1, 1, 3], dtype: 'int32', declaredType: 'int32'});
  expect([...imageAsInput(tf.tensor3d([[[0, 50, 250, 255]]]), wanted).dataSync()]).toEqual([0, 50, 250]);
  expect([...noise(wanted, 1).dataSync()]).toEqual([1, 1, 1]);
});

import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {floats, node, onnxFile} from './onnx/build.js';

test('a file that is cut anywhere is refused, and leaves no tensor', async () => {
  const file = onnxFile({
    inputs: {x: {shape: [2]}},
    outputs: ['y'],
    weights: {w: floats([1, 2])},
    nodes: [node('Add', 'x w', 'y')],
  });
  const before = tf.memory().numTensors;
  for (let length = 2; length < file.length; length++)
    await expect(tf.loadGraphModel(file.subarray(0, length))).rejects.toThrow(/truncated/);
  expect(tf.memory().numTensors).toBe(before);
});

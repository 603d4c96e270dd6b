import {readFileSync} from 'node:fs';
import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {floats, longs, node, onnxFile, reference, value, wave} from './onnx/build.js';
import {SMALL} from './onnx/catalogue.mjs';
import {Dice} from './onnx/draws.js';

const ROUNDS = Number(process.env.SEEDS ?? 1500);

const branch = {
  outputs: {z: {shape: [2]}},
  weights: {own: value('int8', [1, -1])},
  nodes: [node('CastLike', 'own x', 'z')],
};

/** Nearly all of its bytes are structure, of every kind that the reader knows. */
const DENSE = onnxFile({
  inputs: {x: {shape: ['batch', 1, 2]}},
  outputs: ['y', 'branched'],
  metadata: {a: 'b'},
  weights: {
    filter: wave(1, 1, 2),
    text: value('string', ['a']),
    listed: {
      type: 'int64',
      shape: [2],
      fields: [
        [7, 1],
        [7, -1],
      ],
    },
    half: {type: 'float16', shape: [1], fields: [[5, 0x3c00]]},
    far: {type: 'float32', shape: [1], external: {location: 'data', offset: 4, length: 4}},
  },
  functions: [
    {
      op: 'local.Leak',
      inputs: ['a'],
      outputs: ['b'],
      defaults: {slope: 0.25},
      nodes: [node('LeakyRelu', 'a', 'b', {alpha: reference('slope')})],
    },
  ],
  nodes: [
    node('Conv', 'x filter far', 'a', {pads: [1, 0], auto_pad: 'NOTSET'}),
    node('Constant', '', 'b', {value: floats([2])}),
    node('Constant', '', 'c', {value_ints: [2, 3]}),
    node('Constant', '', 'd', {value_string: 'text'}),
    node('ConstantOfShape', 'c', 'e', {value: longs([4])}),
    node('Cast', 'half', 'f', {to: 1}),
    node('If', 'f', 'branched', {then_branch: branch, else_branch: branch}),
    node('local.Leak', 'a', 'g'),
    node('Reshape', 'g listed', 'y'),
  ],
});

const OPTIONS = {externalData: {data: new Uint8Array(8)}};

function mutate(file: Uint8Array, dice: Dice): Uint8Array {
  let bytes = Uint8Array.from(file);
  for (let count = dice.int(1, 3); count > 0; count--) {
    // Exported files have their nodes first, and then their weights.
    const at = dice.int(2, Math.min(bytes.length, 4000) - 1);
    const kind = dice.int(0, 5);
    if (kind === 0)
      bytes = new Uint8Array(Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + dice.int(1, 9))]));
    else if (kind === 1) bytes.fill(0xff, at, at + dice.int(1, 11));
    else if (kind === 2) bytes[at] = dice.int(0, 255);
    else bytes[at] ^= 1 << dice.int(0, 7);
  }
  return bytes;
}

test('a file that is cut anywhere is refused', async () => {
  const file = onnxFile({
    inputs: {x: {shape: [2]}},
    outputs: ['y'],
    weights: {w: floats([1, 2])},
    nodes: [node('Add', 'x w', 'y')],
  });
  for (let length = 2; length < file.length; length++)
    await expect(tf.loadGraphModel(file.subarray(0, length))).rejects.toThrow(/truncated/);
});

test.each([
  ['a dense file', DENSE, ROUNDS],
  ['an exported file', readFileSync(SMALL.find(({name}) => name === 'lstm').path), ROUNDS / 5],
])(
  "mutations of %s load or fail with one of the reader's own errors, and leave no tensor",
  async (name, file, rounds) => {
    (await tf.loadGraphModel(file, OPTIONS)).dispose();
    const outcomes = {loaded: 0, refused: 0};
    for (let seed = 0; seed < rounds; seed++) {
      try {
        (await tf.loadGraphModel(mutate(file, new Dice(`${name} ${seed}`)), OPTIONS)).dispose();
        outcomes.loaded++;
      } catch (error) {
        let {cause} = error;
        while (cause.cause) cause = cause.cause;
        // A TypeError or a RangeError is the engine's, where a check is missing.
        expect(cause.constructor, `seed ${seed}: ${cause.stack}`).toBe(Error);
        outcomes.refused++;
      }
    }
    expect(Math.min(outcomes.loaded, outcomes.refused)).toBeGreaterThan(0);
    expect(tf.memory().numTensors).toBe(0);
  },
);

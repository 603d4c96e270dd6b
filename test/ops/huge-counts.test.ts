// Without its check, each of these fills the memory and ends the process.
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {artifacts, floats, ints, node} from '../graph/build.js';
import {describeBackends} from '../support/backends.js';

const HUGE = 2e9;
const integers = (values: number | number[]) => tf.tensor(values, undefined, 'int32');
const nGrams = (widths: number[], padWidth: number, preserve: boolean) =>
  tf.string.stringNGrams(['a'], [0, 1], ' ', widths, '<', '>', padWidth, preserve);

const CALLS = {
  split: () => tf.split(tf.zeros([0]), HUGE),
  unstack: () => tf.unstack(tf.zeros([HUGE, 0])),
  arraySync: () => tf.zeros([HUGE, 0]).arraySync(),
  unique: () => tf.unique(tf.zeros([HUGE, 0])),
  'fill with a string': () => tf.fill([HUGE], 'a'),
  'tile of strings': () => tf.tile(['a'], [HUGE]),
  'pad of strings': () => tf.pad(['a'], [[0, HUGE]]),
  'a buffer of strings': () => tf.buffer([HUGE], 'string'),
  'a wide n-gram': () => nGrams([HUGE], -1, false),
  'a padded n-gram': () => nGrams([], HUGE, true),
  raggedRange: () => tf.raggedRange(0, HUGE, 1),
  raggedGather: () => tf.raggedGather([integers([0, HUGE])], tf.zeros([HUGE, 0]), integers([0]), 1),
  raggedTensorToTensor: () =>
    tf.raggedTensorToTensor(
      integers(-1),
      [],
      0,
      [integers(HUGE), integers([])],
      ['FIRST_DIM_SIZE', 'VALUE_ROWIDS'],
    ),
  sparseFillEmptyRows: () => tf.sparse.sparseFillEmptyRows(tf.zeros([0, 2], 'int32'), [], [HUGE, 1], 0),
  'a rank': () => tf.zeros(new Array(1e5).fill(1)),
};

const reserve = node('list', 'TensorListReserve', ['one', 'most'], {element_dtype: 'DT_FLOAT'});
const GRAPHS = {
  Split: [node('y', 'Split', ['zero', 'empty'], {num_split: HUGE})],
  SplitV: [node('sizes', 'Fill', ['millions', 'zero']), node('y', 'SplitV', ['empty', 'sizes', 'zero'])],
  Unpack: [node('rows', 'Reshape', ['empty', 'tall']), node('y', 'Unpack', ['rows'])],
  TensorListFromTensor: [
    node('rows', 'Reshape', ['empty', 'tall']),
    node('y', 'TensorListFromTensor', ['rows', 'one']),
  ],
  TensorListStack: [reserve, node('y', 'TensorListStack', ['list', 'one'])],
  TensorListConcatV2: [reserve, node('y', 'TensorListConcatV2', ['list', 'one'])],
};
const WEIGHTS = {
  zero: ints(0),
  one: ints([1]),
  most: ints(2 ** 24),
  millions: ints([2e6]),
  tall: ints([HUGE, 0]),
  empty: floats([]),
};

describeBackends('a count past its limit', () => {
  it.each(Object.keys(CALLS))('is refused in %s', (name) => {
    expect(CALLS[name]).toThrow(/\d+ [a-z ]+ are more than the limit of \d+/);
  });

  it.each(Object.keys(GRAPHS))('is refused in the TF op %s', (op) => {
    const model = tf.loadGraphModelSync(artifacts(GRAPHS[op], WEIGHTS));
    expect(() => model.execute({}, 'y')).toThrow(
      new RegExp(`\\(${op}\\) failed.* parts are more than the limit`),
    );
    model.dispose();
  });

  it('costs nothing on the axis of an empty matrix', () => {
    expect(tf.linalg.bandPart(tf.zeros([HUGE, 0]), 0, 0).shape).toEqual([HUGE, 0]);
  });
});

it('wasm refuses a range that its memory could never hold', async () => {
  await tf.setBackend('wasm');
  expect(() => tf.range(0, HUGE)).toThrow('range: 2000000000 elements are more than the limit');
});

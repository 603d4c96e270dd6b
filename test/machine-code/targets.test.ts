// Each target that the processor has, above 2 GiB, with every launch beside its wasm twin and between guard bands.
import * as tf from 'tenonjs';
import {afterAll, beforeAll, beforeEach, describe, expect, it} from 'vitest';
import {joinCalls} from '../../src/backends/wasm/joins/joins.js';
import {observePrograms} from '../../src/compiler/compile.js';
import {backend, expectAsOnCpu, random, testTarget} from '../codegen/target-suite.js';
import {MACHINE_TARGETS} from './targets.js';
import {addTwins, twinning, guardBlocks} from './twins.js';

tf.setThreadsCount(1);
// Memory that is never touched costs nothing.
backend.runtime.heap.allocate(2 ** 31);
guardBlocks();
// The bounds test lays out memory and guards of its own.
beforeEach(({task}) => void (twinning.isOn = !task.suite?.name.includes('bounds')));

const convolve = (x, size: number, columns: number, strides = 1) =>
  tf.conv2d(x, random([size, size, x.shape[3], columns]), strides, 'same');
const depthwise = (x, size: number, strides = 1, multiplier = 1) =>
  tf.depthwiseConv2d(x, random([size, size, x.shape[3], multiplier]), strides, 'same');
const biased = (x) => tf.relu(tf.add(x, random(x.shape.slice(-1))));
const padded = (x, channels: number, value = 0) =>
  tf.pad(
    x,
    [
      [0, 0],
      [0, 0],
      [0, 0],
      [0, channels - x.shape[3]],
    ],
    value,
  );

/** Each has its input's shape, and the calls that joining saves. */
const JOINS: Record<string, [number[], number, (x) => tf.TensorContainer]> = {
  'depthwise and pointwise, with a residual': [
    [2, 47, 45, 24],
    1,
    (x) => tf.add(convolve(biased(depthwise(x, 3)), 1, 24), x),
  ],
  'strided depthwise with a multiplier, and few columns': [
    [1, 101, 103, 19],
    1,
    (x) => biased(convolve(depthwise(x, 5, 2, 2), 1, 3)),
  ],
  'a depthwise result that is read twice': [
    [1, 64, 64, 24],
    0,
    (x) => [depthwise(x, 3)].map((y) => tf.add(convolve(y, 1, 24), y)),
  ],
  'a padded residual': [[2, 9, 7, 21], 1, (x) => tf.add(convolve(x, 1, 70), padded(x, 70))],
  'a padded residual after Winograd': [[1, 14, 15, 37], 1, (x) => tf.add(convolve(x, 3, 40), padded(x, 40))],
  'a padded residual of a narrow layer': [
    [1, 20, 20, 64],
    1,
    (x) => tf.add(convolve(x, 1, 5), padded(convolve(x, 3, 2), 5)),
  ],
  'a residual padded with ones': [[1, 9, 7, 21], 0, (x) => tf.add(convolve(x, 1, 30), padded(x, 30, 1))],
  'convolutions into a concat': [
    [2, 14, 15, 37],
    3,
    (x) => tf.concat([biased(convolve(x, 1, 19)), x, convolve(x, 3, 33), convolve(x, 5, 1)], 3),
  ],
  'a deep convolution into a concat': [
    [1, 4, 5, 300],
    1,
    (x) => tf.concat([x, biased(convolve(x, 2, 70))], 3),
  ],
  'a residual before a concat': [[1, 9, 7, 21], 0, (x) => tf.concat([tf.add(convolve(x, 1, 21), x), x], 3)],
  'a separable convolution into a concat': [
    [1, 64, 64, 24],
    2,
    (x) => tf.concat([x, convolve(depthwise(x, 3), 1, 10)], 3),
  ],
};

/** Products whose depth is cut into parts, or whose weights are fetched ahead. */
const DEEP: Record<string, [number[], (x) => tf.TensorContainer]> = {
  'a long depth, and a residual that the result replaces': [
    [13, 4500],
    (x) => {
      const y = tf.tanh(tf.matMul(x, random([4500, 70])));
      return tf.add(tf.matMul(tf.neg(x), random([4500, 70]), false), y);
    },
  ],
  'a transposed left operand': [[700, 45], (x) => tf.matMul(x, random([700, 64]), true)],
  ints: [[5, 9000], (x) => tf.matMul(tf.mul(x, 9).toInt(), tf.mul(random([9000, 20]), 9).toInt())],
  "a convolution's gradients": [
    [5, 22, 23, 16],
    (x) =>
      tf.grads((y, w) => tf.mean(tf.square(tf.conv2d(y as never, w as never, 1, 'valid'))).mul(100))([
        x,
        random([3, 3, 16, 32]),
      ]),
  ],
};

describe.each(MACHINE_TARGETS)('$name', ({name, lanes}) => {
  beforeAll(() => {
    tf.env().set('TENON_TARGET', name);
    addTwins(backend.settingsFor().target);
    twinning.launches = 0;
  });
  afterAll(() => expect(twinning.launches).toBeGreaterThan(0));

  it('works above 2 GiB', () => {
    expect(backend.operand(random([5000])).place.address).toBeGreaterThan(2 ** 31);
  });

  testTarget(name, lanes);

  it.each(Object.keys(JOINS))('joins or leaves %s, and gives what cpu gives', async (title) => {
    const [shape, saved, fn] = JOINS[title];
    const savings: number[] = [];
    observePrograms({
      onProgram: (program) => savings.push(program.calls.length - joinCalls(program).calls.length),
    });
    await expectAsOnCpu(fn, () => random(shape)).finally(() => observePrograms());
    expect(savings).toEqual([saved]);
  });

  it.each(Object.keys(DEEP))('gives what cpu gives for %s', (title) =>
    expectAsOnCpu(DEEP[title][1], () => random(DEEP[title][0])),
  );
});

it("is by default the processor's widest", () => {
  tf.env().set('TENON_TARGET', 'auto');
  expect(backend.settingsFor().target.lanes).toBe(MACHINE_TARGETS.at(-1)?.lanes ?? 4);
});

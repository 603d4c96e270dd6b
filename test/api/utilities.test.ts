import * as tf from 'tenonjs';
import {expect, it, onTestFinished, vi} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';

const tfjs = await loadTfjs();
const floats = (...values: number[]) => Float32Array.from(values);
const boxes = [floats(0, 0, 1, 1, 0, 0.1, 1, 1.1, 5, 5, 6, 6), floats(0.5, 0.75, 0.25), 4, 0.5, 0];

// prettier-ignore
const calls: [string, ...unknown[]][] = [
  ['util.indexToLoc', 17, 3, [12, 4]], ['util.locToIndex', [1, 1, 1], 3, [12, 4]], ['util.nearestDivisor', 35, 6],
  ['util.toTypedArray', [[0, 2.5]], 'bool'], ['util.makeZerosNestedTypedArray', [2, 1], 'int32'],
  ['util.makeOnesTypedArray', 2, 'complex64'], ['util.arraysEqualWithNull', [1, null], [1, 2]],
  ['util.createScalarValue', 'é', 'string'], ['util.distSquared', [1, 2], [4, 6]],
  ['backend_util.getReshaped', [8, 2, 3, 1], [2, 2], 4], ['backend_util.getReshaped', [2, 4, 6, 1], [2, 3], 6, false],
  ['backend_util.getPermuted', 6, 2], ['backend_util.getPermuted', 7, 2, false],
  ['backend_util.getReshapedPermuted', [8, 2, 3, 1], [2, 2], 4],
  ['backend_util.getReshapedPermuted', [2, 4, 6, 1], [2, 3], 6, false],
  ['backend_util.getSliceBeginCoords', [[1, 2], [3, 4]], 2],
  ['backend_util.getSliceSize', [2, 10, 20, 5], [[1, 2], [3, 4]], 2],
  ['backend_util.getAxesPermutation', [2, 0], 4], ['backend_util.getUndoAxesPermutation', [1, 3, 2, 0]],
  ['backend_util.expandShapeToKeepDim', [5, 6], [0, 2]], ['backend_util.computeOptimalWindowSize', 100],
  ['backend_util.computeOutShape', [[2, 3], [2, 4]], 1], ['backend_util.prepareSplitSize', {shape: [9]}, [2, -1]],
  ['backend_util.segment_util.segOpComputeOptimalWindowSize', 100, 12],
  ['backend_util.segment_util.collectGatherOpShapeInfo', {shape: [2, 3, 4, 5]}, {shape: [2, 7]}, 2, 1],
  ['backend_util.combineRaggedTensorToTensorShapes', 1, null, [9]],
  ['backend_util.getRowPartitionTypesHelper', ['FIRST_DIM_SIZE', 'ROW_SPLITS', 'other']],
  ['backend_util.exponents', 8, true], ['backend_util.complexWithOddIndex', floats(1, 2, 3, 4, 5, 6)],
  ['backend_util.complexWithEvenIndex', floats(1, 2, 3, 4, 5, 6)],
  ['backend_util.mergeRealAndImagArrays', floats(1, 2), floats(3, 4)],
  ['kernel_impls.nonMaxSuppressionV3Impl', ...boxes], ['kernel_impls.nonMaxSuppressionV4Impl', ...boxes, true],
  ['kernel_impls.nonMaxSuppressionV5Impl', ...boxes, 0],
];

it.each(calls)('%s answers as in TensorFlow.js', (path, ...args) => {
  const [ours, theirs] = [tf, tfjs].map((lib) =>
    path.split('.').reduce((owner, name) => owner[name], lib)(...structuredClone(args)),
  );
  expect(ours).toEqual(theirs);
});

it('profiles a composite kernel as one, and stops when the function throws', async () => {
  const x = tf.ones([2, 3]);
  const {kernelNames, newTensors} = await tf.profile(() => tf.unstack(x));
  expect([kernelNames, newTensors]).toEqual([['Unpack'], 2]);
  await expect(tf.profile(() => tf.add(x, [1, 2]))).rejects.toThrow(
    'add: the shapes [2,3] and [2] do not broadcast.',
  );
  expect(tf.engine().state.launch).toBeUndefined();
});

it('logs kernels and warns of NaN in debug mode, until it is turned off', async () => {
  const [log, warn] = (['log', 'warn'] as const).map((name) => vi.spyOn(console, name).mockReturnValue());
  onTestFinished(() => void vi.restoreAllMocks());
  tf.enableDebugMode();
  tf.sqrt([-1, 4]);
  tf.env().set('DEBUG', false);
  tf.log([NaN]);
  await tf.nextFrame();
  expect(log.mock.calls).toEqual([[expect.stringMatching(/^Sqrt .* ms +\[2\] -> \[2\]/)]]);
  expect(warn).toHaveBeenLastCalledWith("Found NaN in the result of 'Sqrt'.");
});

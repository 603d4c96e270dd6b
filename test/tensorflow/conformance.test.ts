import * as tf from 'tenonjs/node';
import {afterEach, describe, expect, it, vi} from 'vitest';
import * as cpuKernels from '../../src/backends/cpu/kernels/all.js';
import {cApi} from '../../src/backends/tensorflow/library/c-api.js';
import {compareWithCpu} from '../conformance/compare.js';
import {noLibrary} from './library.js';

const ROUNDS = Number(process.env.ROUNDS ?? 40);
const namesOf = (backend: string) =>
  tf
    .getKernelsForBackend(backend)
    .map(({kernelName}) => kernelName)
    .sort();

/** The kernels that never call TensorFlow: two share a buffer, and the others are cpu's loops. */
const BORROWED = `Bincount BroadcastArgs CropAndResize DenseBincount Diag Dilation2D Dilation2DBackpropFilter
  Dilation2DBackpropInput Draw ExpandDims FromPixels LRNGrad LinSpace LowerBound MaxPool3DGrad MaxPoolWithArgmax
  Multinomial NonMaxSuppressionV3 NonMaxSuppressionV4 NonMaxSuppressionV5 RaggedGather RaggedRange
  RaggedTensorToTensor Range Reshape RotateWithOffset SearchSorted SparseFillEmptyRows SparseReshape SparseSegmentMean
  SparseSegmentSum SparseToDense StaticRegexReplace StringNGrams StringSplit StringToHashBucketFast
  TensorScatterUpdate TopK Unique UpperBound`.split(/\s+/);

/** The kernels that leave some calls on floats to cpu, for their attributes or values: see docs/node.md. */
const PARTLY_NATIVE =
  /^(AvgPool|MaxPool|Conv2DBackprop|Conv3D|Depthwise|DepthToSpace|EluGrad|MirrorPad|ScatterNd)/;

const cpuKernelOf = (name: string) => Object.values(cpuKernels).find(({kernelName}) => kernelName === name);

/** Counts a kernel's calls that TensorFlow computes, and collects those on ordinary floats that cpu computes. */
function watch(name: string) {
  const tally = {native: 0, fallbacks: [] as string[]};
  const executions = vi.spyOn(cApi(), 'TFE_Execute').mock.calls;
  const [config, onCpu] = [tf.getKernel(name, 'tensorflow'), cpuKernelOf(name)];
  const compute = config.kernelFunc;
  const cpuCalls = vi.spyOn(onCpu, 'kernelFunc').mock.calls;
  vi.spyOn(config, 'kernelFunc').mockImplementation((call) => {
    const before = [executions.length, cpuCalls.length];
    const outputs = compute(call);
    const tensors = [Object.values(call.inputs).filter(Boolean), outputs].flat();
    const isOrdinary = tensors.every(({shape}) => shape.length <= 6 && !shape.includes(0));
    if (cpuCalls.length === before[1]) tally.native += Number(executions.length > before[0]);
    else if (
      isOrdinary &&
      tensors[0].dtype === 'float32' &&
      tensors.every(({dtype}) => dtype !== 'complex64')
    )
      tally.fallbacks.push(JSON.stringify([tensors.map(({shape}) => shape), call.attrs]));
    return outputs;
  });
  return tally;
}

afterEach(() => void vi.restoreAllMocks());

it('the native backend registers every kernel', () => expect(namesOf('tensorflow')).toEqual(namesOf('cpu')));

describe.skipIf(noLibrary)('TensorFlow gives what cpu gives', () => {
  it.each(namesOf('tensorflow').filter((name) => ![...BORROWED, 'Identity'].includes(name)))(
    '%s',
    async (name) => {
      expect(await tf.setBackend('tensorflow')).toBe(true);
      const tally = watch(name);
      await compareWithCpu(name, 'tensorflow', ROUNDS);
      expect(tally.native, 'calls that TensorFlow computed').toBeGreaterThanOrEqual(ROUNDS / 5);
      if (!PARTLY_NATIVE.test(name)) expect(tally.fallbacks).toEqual([]);
    },
  );

  it('Identity, of a tensor that lies in TensorFlow', async () => {
    await tf.setBackend('tensorflow');
    const tally = watch('Identity');
    expect(tf.tidy(() => tf.neg([1, 2]).clone().arraySync())).toEqual([-1, -2]);
    expect(tally.native).toBe(1);
  });
});

describe.skipIf(noLibrary)("cpu's own kernel runs on the native backend's buffers", () => {
  it.each(BORROWED)('%s', async (name) => {
    expect(tf.getKernel(name, 'tensorflow').kernelFunc).toBe(cpuKernelOf(name).kernelFunc);
    await compareWithCpu(name, 'tensorflow', 5);
  });
});

// Expected values are TensorFlow's unless TensorFlow.js is asked.
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

const tfjs = await loadTfjs();
const integers = (values: number[]) => tf.tensor1d(values, 'int32');

describeBackends('strings', () => {
  it("fall in TensorFlow's buckets at every length", () => {
    const texts = ['', 'a', 'abcde', 'żółw and more', 'x'.repeat(20), 'y'.repeat(40), 'z'.repeat(200)];
    const buckets = [377723, 291400, 268112, 625739, 268677, 641401, 958584];
    expect(tf.string.stringToHashBucketFast(texts, 1000003).arraySync()).toEqual(buckets);
  });

  it("take TensorFlow's patterns", () => {
    expect(tf.string.staticRegexReplace(['Ab, é!'], '(?i)(a)(B)|\\p{P}', '\\2\\1').dataSync()).toEqual([
      'bA é',
    ]);
    for (const pattern of ['[[:punct:]]', '\\PL', '\\A,|!\\z', '\\Q,\\E|\\x{21}', '(?P<mark>[,!])']) {
      expect(tf.string.staticRegexReplace([',é!'], pattern, '').dataSync(), pattern).toEqual(['é']);
    }
    expect(tf.string.staticRegexReplace(['\\Aab'], '\\\\A(a)(?=b)', '$1$1').dataSync()).toEqual(['aab']);
    expect(() => tf.string.staticRegexReplace(['a'], '(', '')).toThrow(/^staticRegexReplace: .*\/\(\//);
  });
});

describeBackends('ragged and sparse tensors', () => {
  it('pad strings to the longest row', () => {
    const dense = tf.raggedTensorToTensor(-1, ['a', 'b', 'c'], '?', [integers([0, 2, 2, 3])], ['ROW_SPLITS']);
    expect(dense.arraySync()).toEqual([
      ['a', 'b'],
      ['?', '?'],
      ['c', '?'],
    ]);
  });

  it('take a list among the inputs of runKernel', () => {
    const inputs = {
      paramsNestedSplits: [integers([0, 1, 3])],
      paramsDenseValues: tf.tensor([5, 6, 7]),
      indices: integers([1]),
    };
    const outputs = tf.engine().runKernel<tf.Tensor[]>(tf.RaggedGather, inputs, {outputRaggedRank: 1});
    expect(outputs.map((y) => y.arraySync())).toEqual([
      [0, 2],
      [6, 7],
    ]);
  });

  it('refuse indices that point outside', () => {
    expect(() => tf.raggedTensorToTensor(-1, [1, 2], 0, [integers([0, 5])], ['ROW_SPLITS'])).toThrow(
      'hold 5 values, but there are 2',
    );
    expect(() => tf.sparse.sparseReshape([[0, 9]], [2, 3], [6])).toThrow(
      'sparseReshape: the index [0,9] is not in the shape [2,3].',
    );
    expect(() => tf.sparse.sparseSegmentSum([1, 2], [2], [0])).toThrow('sparseSegmentSum: indices[0] is 2');
  });
});

describeBackends('losses', () => {
  const labels = [
    [1, 0, 1],
    [0, 1, 0],
  ];
  const predictions = [
    [0.3, 0.6, 0.9],
    [0.2, 0.15, 0.7],
  ];
  const weights = [[2], [0]];

  it.each([
    ['absoluteDifference', [weights]],
    ['meanSquaredError', [weights]],
    ['hingeLoss', [weights]],
    ['cosineDistance', [1, weights]],
    ['huberLoss', [weights, 0.5]],
    ['logLoss', [weights, 1e-3]],
    ['sigmoidCrossEntropy', [weights, 0.1]],
    ['softmaxCrossEntropy', [[2, 0.5], 0.1]],
  ])("%s has TensorFlow.js's value and gradient under each reduction", (name, rest) => {
    for (const reduction of [0, 1, 2, 3]) {
      const [ours, theirs] = [tf, tfjs].map((lib) =>
        lib.valueAndGrad((x) => lib.losses[name](labels, x, ...rest, reduction))(lib.tensor(predictions)),
      );
      expect(ours.value.shape).toEqual(theirs.value.shape);
      expectClose(ours.value.dataSync(), theirs.value.dataSync());
      expectClose(ours.grad.dataSync(), theirs.grad.dataSync());
    }
  });

  it('have the right slope at a logit of 0', () => {
    const loss = (x: tf.Tensor) => tf.losses.sigmoidCrossEntropy([1, 0], x, undefined, 0, tf.Reduction.SUM);
    expectClose(tf.grad(loss)([0, 0]).dataSync(), [-0.5, 0.5]);
  });

  it('are 0 when no weight counts', () =>
    expect(tf.losses.meanSquaredError([1], [2], [0]).arraySync()).toBe(0));
});

describeBackends('pixels', () => {
  it('refuse bytes that do not fill the image', () => {
    expect(() => tf.browser.fromPixels({width: 2, height: 1, data: new Uint8Array(6)})).toThrow(
      'needs 8 bytes of RGBA, but has 6',
    );
  });

  it('leave nothing behind when a value is out of range', async () => {
    const before = tf.memory().numTensors;
    await expect(tf.browser.toPixels([[300]])).rejects.toThrow(
      'toPixels: as int32, the values of an image must be from 0 to 255',
    );
    expect(tf.memory().numTensors).toBe(before);
  });
});

import * as tf from 'tenonjs';

/** Opens an ImageNet classifier that takes `[batch, 3, side, side]`, as PyTorch exports them. */
export async function openClassifier(path) {
  const model = await tf.loadGraphModel(path);
  const length = model.inputs[0].shape?.at(-1);
  const side = length > 0 ? length : 224;
  const shape = [1, 3, side, side];
  await model.warmUp(shape);
  return {
    side,
    async classify(planes) {
      const input = tf.tensor(planes, shape);
      // The workers do this run, so other requests are served meanwhile.
      const scores = await model.executeAsync(input).finally(() => input.dispose());
      return scores.data().finally(() => scores.dispose());
    },
  };
}

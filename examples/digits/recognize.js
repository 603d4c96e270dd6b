import * as tf from 'tenonjs';

/** Opens the trained model, and gives a function from the 784 pixels of a digit to the likeliest digit. */
export async function loadRecognizer(source) {
  const model = await tf.loadLayersModel(source);
  return (pixels) =>
    tf.tidy(() => tf.argMax(model.predict(tf.tensor4d(pixels, [1, 28, 28, 1])), 1).dataSync()[0]);
}

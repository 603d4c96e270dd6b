// The names that the manual's examples use without making them.
import * as tf from 'tenonjs';

const model = tf.sequential({layers: [tf.layers.dense({inputShape: [2], units: 1})]});
model.compile({optimizer: 'sgd', loss: 'meanSquaredError'});

Object.assign(globalThis, {
  tf,
  model,
  x: tf.randomUniform([8, 2]),
  y: tf.randomUniform([8, 1]),
  images: tf.randomUniform([20, 784]),
  labels: tf.ones([20]),
  tensor: tf.range(0, 5),
  step: 1,
  image: tf.ones([1, 3, 3, 1]),
  pixels: new Float32Array(224 * 224 * 3),
  canvas: globalThis.document && Object.assign(document.createElement('canvas'), {width: 224, height: 224}),
  canvasOrContext: globalThis.document?.createElement('canvas'),
  video: globalThis.document?.body.appendChild(document.createElement('video')),
});

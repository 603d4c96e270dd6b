// Ops, gradients, `jit`, training and a published model, as a program for TensorFlow.js would use them.
import * as tf from '@tensorflow/tfjs';

const fs = process.getBuiltinModule('node:fs');
const noise = (...shape) => tf.randomUniform(shape, -1, 1, 'float32', shape.length);

function ops() {
  const [image, filter, matrix] = [noise(1, 9, 9, 8), noise(3, 3, 8, 8), noise(5, 5)];
  const layer = (x) => tf.maxPool(tf.conv2d(x, filter, 1, 'same').relu(), 2, 2, 'valid');
  return [
    tf.matMul([[1, 2]], [[3], [4]]),
    layer(image),
    tf.grad((x) => layer(x).square().mean())(image),
    tf.depthwiseConv2d(image, noise(3, 3, 8, 1), 2, 'valid'),
    tf.conv2dTranspose(image, filter, [1, 18, 18, 8], 2, 'same'),
    tf.image.resizeBilinear(image, [4, 5]),
    tf.image.cropAndResize(image, [[0, 0, 0.5, 1]], [0], [2, 2]),
    tf.image.nonMaxSuppression(noise(6, 4), noise(6), 3),
    tf.softmax(matrix).log().cumsum(1),
    tf.topk(matrix, 2).values,
    tf.einsum('ij,kj->ik', matrix, matrix),
    tf.linalg.qr(matrix)[1],
    tf.abs(tf.spectral.rfft(noise(8))),
    tf
      .concat([matrix.transpose(), matrix.reverse()], 1)
      .pad([
        [1, 0],
        [0, 1],
      ])
      .gather([0, 3])
      .argMax(1),
    tf.where(matrix.greater(0), matrix.tanh(), matrix.erf()),
    tf.moments(image, [1, 2]).variance,
  ];
}

async function training() {
  const seeded = {kernelInitializer: tf.initializers.glorotUniform({seed: 1})};
  const model = tf.sequential({
    layers: [
      tf.layers.conv1d({inputShape: [6, 2], filters: 4, kernelSize: 3, activation: 'relu', ...seeded}),
      tf.layers.batchNormalization(),
      tf.layers.lstm({units: 3, recurrentInitializer: 'ones', ...seeded}),
      tf.layers.dense({units: 2, activation: 'softmax', ...seeded}),
    ],
  });
  model.compile({optimizer: 'adam', loss: 'categoricalCrossentropy', metrics: ['accuracy']});
  const [x, y] = [noise(8, 6, 2), tf.oneHot([0, 1, 1, 0, 1, 0, 0, 1], 2).toFloat()];
  await model.fit(x, y, {epochs: 3, batchSize: 4, shuffle: false, verbose: 0});
  return model.predict(x);
}

async function published(path) {
  const {weightsManifest, ...artifacts} = JSON.parse(fs.readFileSync(path, 'utf8'));
  const weightData = new Uint8Array(fs.readFileSync(path.replace(/json$/, 'bin'))).buffer;
  const weightSpecs = weightsManifest[0].weights;
  const model = await tf.loadGraphModel({load: async () => ({...artifacts, weightSpecs, weightData})});
  // The first run is interpreted, and the second compiled.
  return [1, 2].flatMap(() => model.predict(noise(1, 128, 128, 3)));
}

async function main() {
  await tf.setBackend('cpu');
  const results = ops();
  await tf.setBackend('wasm');
  const step = tf.jit((x) => x.matMul(x).add(1).sigmoid());
  results.push(...ops(), step(step(noise(4, 4))), await training(), ...(await published(process.argv[2])));
  console.log(JSON.stringify(results.map((result) => [...result.dataSync()])));
}

main();

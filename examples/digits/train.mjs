// Trains a small CNN on handwritten digits, measures it on others, and saves it: node train.mjs [folder] [epochs]
import * as tf from 'tenonjs';
import {digits} from './digits.mjs';

const [folder = 'model', epochs = 8] = process.argv.slice(2);

function tensorsOf(examples) {
  const pixels = Float32Array.from(examples.flatMap(({pixels}) => pixels));
  return [tf.tensor4d(pixels, [examples.length, 28, 28, 1]), tf.tensor1d(examples.map(({digit}) => digit))];
}

const model = tf.sequential({
  layers: [
    tf.layers.conv2d({inputShape: [28, 28, 1], filters: 16, kernelSize: 5, activation: 'relu'}),
    tf.layers.maxPooling2d({poolSize: 2}),
    tf.layers.conv2d({filters: 32, kernelSize: 3, activation: 'relu'}),
    tf.layers.maxPooling2d({poolSize: 2}),
    tf.layers.flatten(),
    tf.layers.dropout({rate: 0.4}),
    tf.layers.dense({units: 10, activation: 'softmax'}),
  ],
});
model.compile({
  optimizer: tf.train.adam(0.003),
  loss: 'sparseCategoricalCrossentropy',
  metrics: ['accuracy'],
});

const {training, heldOut} = digits();
await model.fit(...tensorsOf(training), {
  epochs: Number(epochs),
  callbacks: {onEpochEnd: () => void (model.optimizer.learningRate *= 0.8)},
});

const [, accuracy] = model.evaluate(...tensorsOf(heldOut));
console.log(
  `${(100 * accuracy.arraySync()).toFixed(1)}% right on ${heldOut.length} digits that it did not train on.`,
);
await model.save(folder);
console.log(`Saved in ${folder}.`);

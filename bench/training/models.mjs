// The models that are timed, for either library. Each takes 28 × 28 values and tells ten classes apart.
export const MODELS = [
  {
    name: 'MLP',
    shape: [784],
    batchSize: 64,
    examples: 1024,
    layers: ({layers}) => [
      layers.dense({units: 128, activation: 'relu'}),
      layers.dense({units: 64, activation: 'relu'}),
    ],
  },
  {
    name: 'CNN',
    shape: [28, 28, 1],
    batchSize: 32,
    examples: 64,
    layers: ({layers}) => [
      layers.conv2d({filters: 16, kernelSize: 3, activation: 'relu'}),
      layers.maxPooling2d({poolSize: 2}),
      layers.conv2d({filters: 32, kernelSize: 3, activation: 'relu'}),
      layers.maxPooling2d({poolSize: 2}),
      layers.flatten(),
      layers.dense({units: 64, activation: 'relu'}),
    ],
  },
  {
    name: 'LSTM',
    shape: [28, 28],
    batchSize: 32,
    examples: 128,
    layers: ({layers}) => [layers.lstm({units: 64})],
  },
];

/** A compiled model with its data on the active backend, and a function that trains it for one epoch and gives the loss. */
export function prepare(tf, {shape, batchSize, examples, layers}, weights) {
  const model = tf.sequential({
    layers: [
      tf.layers.inputLayer({inputShape: shape}),
      ...layers(tf),
      tf.layers.dense({units: 10, activation: 'softmax'}),
    ],
  });
  if (weights) tf.tidy(() => model.setWeights(weights.map(({values, shape}) => tf.tensor(values, shape))));
  model.compile({optimizer: 'adam', loss: 'categoricalCrossentropy', metrics: ['accuracy']});
  const x = tf.randomUniform([examples, ...shape], 0, 1, 'float32', 1);
  const y = tf.tidy(() => tf.oneHot(tf.randomUniform([examples], 0, 10, 'int32', 2), 10).toFloat());
  return {
    weights: model.getWeights().map((weight) => ({values: weight.dataSync(), shape: weight.shape})),
    epoch: async (shuffle = true) =>
      (await model.fit(x, y, {batchSize, shuffle, verbose: 0})).history.loss[0],
  };
}

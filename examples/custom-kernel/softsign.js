// Adds an op that Tenon lacks, x / (1 + |x|): its kernel, its gradient, and its place in graph models.
import * as tf from 'tenonjs';

// A kernel belongs to one backend. This one reads and writes plain arrays, so it suits any.
for (const backendName of ['wasm', 'cpu']) {
  tf.registerKernel({
    kernelName: 'Softsign',
    backendName,
    kernelFunc({inputs: {x}, backend}) {
      const values = Float32Array.from(backend.readSync(x.dataId), (value) => value / (1 + Math.abs(value)));
      return {dataId: backend.write(values, x.shape, 'float32'), shape: x.shape, dtype: 'float32'};
    },
  });
}

tf.registerGradient({
  kernelName: 'Softsign',
  inputsToSave: ['x'],
  gradFunc: (dy, [x]) => ({x: () => tf.div(dy, tf.square(tf.add(1, tf.abs(x))))}),
});

const softsign = (x) => tf.engine().runKernel('Softsign', {x});

tf.registerOp('Softsign', ({inputs: [x]}) => softsign(x));

const model = tf.loadGraphModelSync({
  modelTopology: {
    node: [
      {name: 'x', op: 'Placeholder'},
      {name: 'y', op: 'Softsign', input: ['x']},
    ],
  },
});

const x = tf.tensor([-3, 0, 1]);
console.log('values:  ', softsign(x).arraySync());
console.log('gradient:', tf.grad(softsign)(x).arraySync());
console.log('model:   ', model.predict(x).arraySync());

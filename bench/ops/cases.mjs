// The rows of the op table. `inputs` has the shapes, small and then large; `run` makes one call.

const convolution = [
  {x: [1, 8, 8, 8], filter: [3, 3, 8, 8], dy: [1, 8, 8, 8]},
  {x: [2, 32, 32, 32], filter: [3, 3, 32, 64], dy: [2, 32, 32, 64]},
];
const convolutionInputs = (...names) => convolution.map((shapes) => names.map((name) => shapes[name]));
const geometry = {strides: 1, pad: 'same', dataFormat: 'NHWC'};
const matrix = [[[32, 32]], [[1000, 1000]]];

export const CASES = [
  {
    name: 'broadcast add',
    inputs: [
      [[32, 32], [32]],
      [[1000, 1000], [1000]],
    ],
    run: (tf, a, b) => tf.add(a, b),
  },
  {name: 'exp', inputs: matrix, run: (tf, x) => tf.exp(x)},
  {name: 'tanh', inputs: matrix, run: (tf, x) => tf.tanh(x)},
  {name: 'sum, first axis', inputs: matrix, run: (tf, x) => tf.sum(x, 0)},
  {name: 'sum, last axis', inputs: matrix, run: (tf, x) => tf.sum(x, -1)},
  {name: 'softmax', inputs: matrix, run: (tf, x) => tf.softmax(x)},
  {name: 'transpose', inputs: matrix, run: (tf, x) => tf.transpose(x)},
  {
    name: 'gather',
    inputs: [
      [[100, 32], {indices: 32, below: 100}],
      [[10000, 128], {indices: 8000, below: 10000}],
    ],
    run: (tf, x, indices) => tf.gather(x, indices),
  },
  {
    name: 'concat',
    inputs: [
      [
        [32, 16],
        [32, 16],
      ],
      [
        [8000, 64],
        [8000, 64],
      ],
    ],
    run: (tf, a, b) => tf.concat([a, b], 1),
  },
  {name: 'argMax', inputs: matrix, run: (tf, x) => tf.argMax(x, -1)},
  {name: 'topk', inputs: matrix, run: (tf, x) => Object.values(tf.topk(x, 5))},
  {
    name: 'batched matmul',
    inputs: [
      [
        [4, 16, 16],
        [4, 16, 16],
      ],
      [
        [8, 128, 128],
        [8, 128, 128],
      ],
    ],
    run: (tf, a, b) => tf.matMul(a, b),
  },
  {
    name: 'conv2d',
    inputs: convolutionInputs('x', 'filter'),
    run: (tf, x, filter) => tf.conv2d(x, filter, 1, 'same'),
  },
  {
    name: 'conv2d input gradient',
    inputs: convolutionInputs('dy', 'filter'),
    run: (tf, dy, filter) =>
      tf
        .engine()
        .runKernel(
          'Conv2DBackpropInput',
          {dy, filter},
          {...geometry, inputShape: [...dy.shape.slice(0, 3), filter.shape[2]]},
        ),
  },
  {
    name: 'conv2d filter gradient',
    // The images become channels and `dy` becomes the filter.
    standIn(tf, x, dy) {
      const product = () => tf.conv2d(tf.transpose(x, [3, 1, 2, 0]), tf.transpose(dy, [1, 2, 0, 3]), 1, 1);
      return tf.tidy(() => tf.transpose(product(), [1, 2, 0, 3]));
    },
    inputs: convolutionInputs('x', 'dy'),
    run: (tf, x, dy) =>
      tf
        .engine()
        .runKernel(
          'Conv2DBackpropFilter',
          {x, dy},
          {...geometry, filterShape: [3, 3, x.shape[3], dy.shape[3]]},
        ),
  },
  {
    name: 'resizeBilinear',
    inputs: [[[1, 12, 12, 3]], [[1, 384, 384, 3]]],
    run: (tf, x) => tf.image.resizeBilinear(x, [1.5 * x.shape[1], 1.5 * x.shape[2]]),
  },
];

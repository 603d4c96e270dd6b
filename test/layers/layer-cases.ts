/** A layer of `tf.layers`, its arguments, and the shape of one example of each of its inputs. */
export interface LayerCase {
  layer: string;
  args?: object | ((lib: any) => object);
  shapes: number[][];
  /** The inputs are whole numbers below this. */
  tokens?: number;
  /** A masking layer goes first, and some steps are zeros. */
  masked?: boolean;
  /** Why training cannot be compared. */
  untrained?: string;
  /** Keys that Tenon's config has and TensorFlow.js's lacks, so that it cannot open what either has saved. */
  lost?: string[];
  /** TensorFlow.js can run it only outside a model. */
  alone?: boolean;
}

const [VECTOR, SEQUENCE, IMAGE, VOLUME] = [[[3]], [[3, 3]], [[5, 6, 3]], [[3, 4, 4, 2]]];
const PAIR = [
  [2, 3],
  [2, 3],
];
const RANDOM = 'it is random';
const NO_GRADIENT = 'TensorFlow.js has no gradient for it';
const filter = {filters: 2, kernelSize: 2};
const first = {dataFormat: 'channelsFirst'};

function cases(
  layer: string,
  shapes: number[][],
  ...variants: (LayerCase['args'] | [LayerCase['args'], Partial<LayerCase>])[]
): LayerCase[] {
  return (variants.length > 0 ? variants : [{}]).map((variant) =>
    Array.isArray(variant)
      ? {layer, shapes, args: variant[0], ...variant[1]}
      : {layer, shapes, args: variant},
  );
}

const ACTIVATIONS =
  'elu selu relu relu6 linear sigmoid hardSigmoid softplus softsign tanh softmax logSoftmax gelu mish swish'.split(
    ' ',
  );

export const LAYER_CASES: LayerCase[] = [
  ...cases('dense', VECTOR, {units: 4, activation: 'relu'}, (lib) => ({
    units: 2,
    useBias: false,
    kernelRegularizer: lib.regularizers.l1l2({l1: 0.02, l2: 0.05}),
    kernelInitializer: 'heUniform',
  })),
  ...cases('dense', IMAGE, {units: 2, activation: 'tanh'}),
  ...cases('activation', VECTOR, ...ACTIVATIONS.map((activation) => ({activation}))),
  ...cases('elu', VECTOR),
  ...cases('reLU', VECTOR, {}, {maxValue: 0.2}),
  ...cases('leakyReLU', VECTOR, {alpha: 0.1}),
  ...cases('prelu', IMAGE, {}, {sharedAxes: [1, 2]}),
  ...cases('softmax', VECTOR),
  ...cases('softmax', IMAGE, {axis: [1, 2]}),
  ...cases('thresholdedReLU', VECTOR, [{theta: 0.1}, {untrained: NO_GRADIENT}]),
  ...cases('conv1d', SEQUENCE, filter, {...filter, strides: 2, padding: 'same', activation: 'relu'}, [
    {...filter, dilationRate: 2},
    {untrained: NO_GRADIENT},
  ]),
  ...cases(
    'conv2d',
    IMAGE,
    {...filter, activation: 'relu'},
    {filters: 3, kernelSize: [3, 2], strides: [2, 1], padding: 'same', useBias: false},
    {...filter, ...first},
    [{...filter, dilationRate: 2}, {untrained: NO_GRADIENT}],
  ),
  ...cases('conv3d', VOLUME, filter, {...filter, padding: 'same', activation: 'tanh'}),
  ...cases(
    'conv2dTranspose',
    IMAGE,
    filter,
    {filters: 2, kernelSize: 3, strides: 2, padding: 'same'},
    {...filter, ...first, strides: 3},
  ),
  ...cases('conv3dTranspose', VOLUME, [{...filter, strides: 2}, {untrained: NO_GRADIENT}]),
  ...cases(
    'depthwiseConv2d',
    IMAGE,
    {kernelSize: 2},
    {kernelSize: 3, depthMultiplier: 2, strides: 2, padding: 'same', activation: 'relu6'},
  ),
  ...cases('separableConv2d', IMAGE, filter, [
    {...filter, depthMultiplier: 2, padding: 'same'},
    {lost: ['depthMultiplier']},
  ]),
  ...cases(
    'cropping2D',
    IMAGE,
    {cropping: 1},
    {
      cropping: [
        [1, 0],
        [0, 2],
      ],
      ...first,
    },
  ),
  ...cases(
    'zeroPadding2d',
    IMAGE,
    {},
    {
      padding: [
        [1, 0],
        [2, 3],
      ],
    },
  ),
  ...cases('upSampling2d', [[3, 3, 2]], {interpolation: 'bilinear'}),
  ...cases('upSampling2d', IMAGE, [
    {size: [2, 3], ...first},
    {untrained: 'its gradient in TensorFlow.js is wrong'},
  ]),
  ...['max', 'average'].flatMap((kind) =>
    [
      ...cases(`${kind}Pooling1d`, SEQUENCE, {}, {poolSize: 3, strides: 1, padding: 'same'}),
      ...cases(`${kind}Pooling2d`, IMAGE, {}, {poolSize: [3, 2], strides: [1, 2]}, first),
      ...cases(`${kind}Pooling3d`, VOLUME),
    ].map((one) =>
      kind === 'average' && (one.args as any).padding
        ? {...one, untrained: 'its gradient in TensorFlow.js counts the padding'}
        : one,
    ),
  ),
  ...['Max', 'Average'].flatMap((kind) => [
    ...cases(`global${kind}Pooling1d`, SEQUENCE),
    ...cases(`global${kind}Pooling2d`, IMAGE, {}, first),
  ]),
  ...cases('flatten', IMAGE, {}, first),
  ...cases('reshape', IMAGE, {targetShape: [9, 10]}),
  ...cases('permute', IMAGE, {dims: [2, 3, 1]}),
  ...cases('repeatVector', VECTOR, {n: 2}),
  ...cases(
    'embedding',
    [[4]],
    [{inputDim: 6, outputDim: 3}, {tokens: 6}],
    [{inputDim: 6, outputDim: 2, inputLength: 4, maskZero: true}, {tokens: 6}],
  ),
  ...['add', 'multiply', 'average', 'maximum', 'minimum', 'concatenate'].flatMap((layer) =>
    cases(layer, PAIR),
  ),
  ...cases('add', [[3], [2, 3], [2, 1]]),
  ...cases('concatenate', PAIR, {axis: 1}),
  ...cases('dot', [[3], [3]], {axes: -1}, {axes: 1, normalize: true}),
  ...cases(
    'dot',
    [
      [2, 3],
      [3, 4],
    ],
    {axes: [2, 1]},
  ),
  ...cases('batchNormalization', IMAGE, {momentum: 0.5}, [
    {scale: false, center: false, epsilon: 0.1},
    {untrained: NO_GRADIENT},
  ]),
  ...cases('layerNormalization', IMAGE, {}, {axis: [2, 3], epsilon: 0.01}),
  ...cases('dropout', VECTOR, {rate: 0}, [{rate: 0.5, noiseShape: [1, 3], seed: 1}, {untrained: RANDOM}]),
  ...cases('spatialDropout1d', SEQUENCE, [{rate: 0.5}, {untrained: RANDOM}]),
  ...cases('gaussianNoise', VECTOR, [{stddev: 1}, {untrained: RANDOM}]),
  ...cases('gaussianDropout', VECTOR, [{rate: 0.5}, {untrained: RANDOM}]),
  ...cases('alphaDropout', VECTOR, [{rate: 0.5}, {untrained: RANDOM}]),
  ...cases('masking', SEQUENCE, [{}, {untrained: NO_GRADIENT}]),
  ...cases('rescaling', IMAGE, {scale: 2, offset: -1}),
  ...cases(
    'centerCrop',
    IMAGE,
    [{height: 2, width: 3}, {alone: true}],
    [{height: 7, width: 3}, {alone: true}],
  ),
  ...cases(
    'resizing',
    IMAGE,
    [{height: 3, width: 8}, {alone: true}],
    [{height: 3, width: 4, interpolation: 'nearest', cropToAspectRatio: true}, {alone: true}],
  ),
  ...['multiHot', 'count'].flatMap((outputMode) =>
    cases(
      'categoryEncoding',
      [[3]],
      [
        {numTokens: 4, outputMode},
        {tokens: 4, alone: true},
      ],
    ),
  ),
  ...['simpleRNN', 'gru', 'lstm'].flatMap((layer) =>
    cases(layer, SEQUENCE, {units: 2}, {units: 3, returnState: true, goBackwards: true, useBias: false}, [
      {units: 2, returnSequences: true},
      {masked: true},
    ]),
  ),
  ...cases('lstm', SEQUENCE, {
    units: 2,
    recurrentActivation: 'sigmoid',
    unitForgetBias: true,
    implementation: 2,
  }),
  ...cases(
    'rnn',
    SEQUENCE,
    (lib) => ({cell: lib.layers.gruCell({units: 2})}),
    (lib) => ({
      cell: [lib.layers.simpleRNNCell({units: 2}), lib.layers.lstmCell({units: 3})],
      returnState: true,
    }),
  ),
  ...cases(
    'convLstm2d',
    [[2, 3, 4, 2]],
    filter,
    {...filter, padding: 'same', returnSequences: true},
    {...filter, returnState: true},
  ),
  ...['concat', 'sum', 'mul', 'ave', null].flatMap((mergeMode) =>
    cases('bidirectional', SEQUENCE, (lib) => ({layer: lib.layers.simpleRNN({units: 2}), mergeMode})),
  ),
  ...cases(
    'bidirectional',
    SEQUENCE,
    [(lib: any) => ({layer: lib.layers.lstm({units: 2, returnSequences: true})}), {masked: true}],
    (lib) => ({layer: lib.layers.gru({units: 2, returnState: true})}),
  ),
  ...cases('timeDistributed', SEQUENCE, (lib) => ({layer: lib.layers.dense({units: 2})})),
  ...cases('timeDistributed', VOLUME, (lib) => ({layer: lib.layers.conv2d(filter)})),
];

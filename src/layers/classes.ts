// Every class that a saved model may name.
export {LinearActivation} from './activations/activation.js';
export {LayerActivation} from './activations/from-layer.js';
export {
  CeluActivation,
  EluActivation,
  ExponentialActivation,
  GeluActivation,
  GeluNewActivation,
  HardShrinkActivation,
  HardSigmoid6Activation,
  HardSigmoidActivation,
  HardSwishActivation,
  HardTanhActivation,
  LeakyReluActivation,
  LogSigmoidActivation,
  LogSoftmaxActivation,
  MishActivation,
  Relu6Activation,
  ReluActivation,
  SeluActivation,
  SigmoidActivation,
  SoftShrinkActivation,
  SoftmaxActivation,
  SoftplusActivation,
  SoftsignActivation,
  SparseSigmoidActivation,
  SquareplusActivation,
  SwishActivation,
  TanhActivation,
  TanhShrinkActivation,
} from './activations/functions.js';
export {InputLayer} from './engine/input-layer.js';
export {Activation, ELU, LeakyReLU, PReLU, ReLU, Softmax, ThresholdedReLU} from './kinds/activations.js';
export {GroupedQueryAttention, MultiHeadAttention} from './kinds/attention/multi-head.js';
export {AdditiveAttention, Attention} from './kinds/attention/single-head.js';
export {
  DepthwiseConv1D,
  DepthwiseConv2D,
  SeparableConv1D,
  SeparableConv2D,
} from './kinds/convolution/depthwise.js';
export {Conv1D, Conv2D, Conv3D} from './kinds/convolution/plain.js';
export {Conv1DTranspose, Conv2DTranspose, Conv3DTranspose} from './kinds/convolution/transposed.js';
export {Dense} from './kinds/dense.js';
export {EinsumDense} from './kinds/einsum-dense.js';
export {Embedding} from './kinds/embedding.js';
export {
  Cropping1D,
  Cropping2D,
  Cropping3D,
  UpSampling1D,
  UpSampling2D,
  UpSampling3D,
  ZeroPadding1D,
  ZeroPadding2D,
  ZeroPadding3D,
} from './kinds/framing.js';
export {Augmentation, CenterCrop, RandomWidth, Resizing} from './kinds/images.js';
export {Masking} from './kinds/masking.js';
export {Add, Average, Concatenate, Dot, Maximum, Minimum, Multiply, Subtract} from './kinds/merges.js';
export {
  AlphaDropout,
  Dropout,
  GaussianDropout,
  GaussianNoise,
  SpatialDropout1D,
  SpatialDropout2D,
  SpatialDropout3D,
} from './kinds/noise.js';
export {
  BatchNormalization,
  GroupNormalization,
  LayerNormalization,
  RMSNormalization,
} from './kinds/normalization.js';
export {Operation} from './kinds/operations/operation.js';
export {
  AveragePooling1D,
  AveragePooling2D,
  AveragePooling3D,
  GlobalAveragePooling1D,
  GlobalAveragePooling2D,
  GlobalAveragePooling3D,
  GlobalMaxPooling1D,
  GlobalMaxPooling2D,
  GlobalMaxPooling3D,
  MaxPooling1D,
  MaxPooling2D,
  MaxPooling3D,
} from './kinds/pooling.js';
export {ActivityRegularization, CategoryEncoding, Normalization, Rescaling} from './kinds/preprocessing.js';
export {Bidirectional} from './kinds/recurrent/bidirectional.js';
export {GRUCell, LSTMCell, SimpleRNNCell} from './kinds/recurrent/cells.js';
export {ConvLSTM1D, ConvLSTM2D, ConvLSTM2DCell, ConvLSTM3D} from './kinds/recurrent/convolutional.js';
export {GRU, LSTM, SimpleRNN} from './kinds/recurrent/layers.js';
export {RNN} from './kinds/recurrent/rnn.js';
export {StackedRNNCells} from './kinds/recurrent/stack.js';
export {Flatten, IdentityLayer, Permute, RepeatVector, Reshape} from './kinds/reshaping.js';
export {TimeDistributed} from './kinds/time-distributed.js';
export {UnitNormalization} from './kinds/unit-length.js';
export {Functional, LayersModel} from './models/layers-model.js';
export {Sequential} from './models/sequential.js';
export {MaxNorm, MinMaxNorm, NonNeg, UnitNorm} from './weights/constraints.js';
export {
  Constant,
  GlorotNormal,
  GlorotUniform,
  HeNormal,
  HeUniform,
  IdentityMatrix,
  LeCunNormal,
  LeCunUniform,
  Ones,
  Orthogonal,
  RandomNormal,
  RandomUniform,
  TruncatedNormal,
  VarianceScaling,
  Zeros,
} from './weights/initializers.js';
export {L1, L1L2, L2} from './weights/regularizers.js';

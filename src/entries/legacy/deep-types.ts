// Types that programs import from files inside TensorFlow.js's packages. The aliases give every such path this entry.
export type {WebcamIterator} from '../../data/webcam.js';
export type {LayerArgs} from '../../layers/engine/layer.js';
export type {Kwargs} from '../../layers/engine/types.js';
export type {DenseLayerArgs} from '../../layers/kinds/dense.js';

/** The activations that TensorFlow.js names. A layer takes any registered name. */
export type ActivationIdentifier =
  | 'elu'
  | 'gelu'
  | 'gelu_new'
  | 'hardSigmoid'
  | 'linear'
  | 'mish'
  | 'relu'
  | 'relu6'
  | 'selu'
  | 'sigmoid'
  | 'softmax'
  | 'softplus'
  | 'softsign'
  | 'swish'
  | 'tanh';

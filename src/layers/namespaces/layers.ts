// `tf.layers`
export {input, inputLayer} from '../engine/input-layer.js';
export {Layer} from '../engine/layer.js';
export {activation, elu, leakyReLU, prelu, reLU, softmax, thresholdedReLU} from '../kinds/activations.js';
export {depthwiseConv2d, separableConv2d} from '../kinds/convolution/depthwise.js';
export {conv1d, conv2d, conv3d} from '../kinds/convolution/plain.js';
export {conv2dTranspose, conv3dTranspose} from '../kinds/convolution/transposed.js';
export {dense} from '../kinds/dense.js';
export {embedding} from '../kinds/embedding.js';
export {cropping2D, upSampling2d, zeroPadding2d} from '../kinds/framing.js';
export {centerCrop, randomWidth, resizing} from '../kinds/images.js';
export {masking} from '../kinds/masking.js';
export {add, average, concatenate, dot, maximum, minimum, multiply} from '../kinds/merges.js';
export {alphaDropout, dropout, gaussianDropout, gaussianNoise, spatialDropout1d} from '../kinds/noise.js';
export {batchNormalization, layerNormalization} from '../kinds/normalization.js';
export {
  averagePooling1d,
  averagePooling1d as avgPool1d,
  averagePooling1d as avgPooling1d,
  averagePooling2d,
  averagePooling2d as avgPool2d,
  averagePooling2d as avgPooling2d,
  averagePooling3d,
  averagePooling3d as avgPool3d,
  averagePooling3d as avgPooling3d,
  globalAveragePooling1d,
  globalAveragePooling2d,
  globalMaxPooling1d,
  globalMaxPooling1d as globalMaxPool1d,
  globalMaxPooling2d,
  globalMaxPooling2d as globalMaxPool2d,
  maxPooling1d,
  maxPooling1d as maxPool1d,
  maxPooling2d,
  maxPooling2d as maxPool2d,
  maxPooling3d,
} from '../kinds/pooling.js';
export {categoryEncoding, rescaling} from '../kinds/preprocessing.js';
export {bidirectional} from '../kinds/recurrent/bidirectional.js';
export {RNNCell} from '../kinds/recurrent/cell.js';
export {gruCell, lstmCell, simpleRNNCell} from '../kinds/recurrent/cells.js';
export {convLstm2d, convLstm2dCell} from '../kinds/recurrent/convolutional.js';
export {gru, lstm, simpleRNN} from '../kinds/recurrent/layers.js';
export {RNN, rnn} from '../kinds/recurrent/rnn.js';
export {stackedRNNCells} from '../kinds/recurrent/stack.js';
export {flatten, permute, repeatVector, reshape} from '../kinds/reshaping.js';
export {timeDistributed} from '../kinds/time-distributed.js';

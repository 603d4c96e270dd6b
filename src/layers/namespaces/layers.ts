// `tf.layers`
export {input, inputLayer} from '../engine/input-layer.js';
export {Layer} from '../engine/layer.js';
export {activation, elu, leakyReLU, prelu, reLU, softmax, thresholdedReLU} from '../kinds/activations.js';
export {groupQueryAttention, multiHeadAttention} from '../kinds/attention/multi-head.js';
export {additiveAttention, attention} from '../kinds/attention/single-head.js';
export {
  randomBrightness,
  randomColorDegeneration,
  randomColorJitter,
  randomContrast,
  randomErasing,
  randomFlip,
  randomGrayscale,
  randomHue,
  randomInvert,
  randomRotation,
  randomSaturation,
  randomSharpness,
  randomShear,
  randomTranslation,
  randomZoom,
} from '../kinds/augmentation/layers.js';
export {discretization} from '../kinds/categories/discretization.js';
export {hashedCrossing, hashing} from '../kinds/categories/hashing.js';
export {integerLookup, stringLookup} from '../kinds/categories/lookup.js';
export {textVectorization} from '../kinds/categories/text.js';
export {
  depthwiseConv1d,
  depthwiseConv2d,
  separableConv1d,
  separableConv2d,
} from '../kinds/convolution/depthwise.js';
export {conv1d, conv2d, conv3d} from '../kinds/convolution/plain.js';
export {conv1dTranspose, conv2dTranspose, conv3dTranspose} from '../kinds/convolution/transposed.js';
export {dense} from '../kinds/dense.js';
export {einsumDense} from '../kinds/einsum-dense.js';
export {embedding} from '../kinds/embedding.js';
export {
  cropping1D,
  cropping2D,
  cropping3D,
  upSampling1d,
  upSampling2d,
  upSampling3d,
  zeroPadding1d,
  zeroPadding2d,
  zeroPadding3d,
} from '../kinds/framing.js';
export {centerCrop, randomCrop, randomWidth, resizing} from '../kinds/images.js';
export {lambda} from '../kinds/lambda.js';
export {masking} from '../kinds/masking.js';
export {add, average, concatenate, dot, maximum, minimum, multiply, subtract} from '../kinds/merges.js';
export {
  alphaDropout,
  dropout,
  gaussianDropout,
  gaussianNoise,
  spatialDropout1d,
  spatialDropout2d,
  spatialDropout3d,
} from '../kinds/noise.js';
export {
  batchNormalization,
  groupNormalization,
  layerNormalization,
  rmsNormalization,
} from '../kinds/normalization.js';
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
  globalAveragePooling3d,
  globalMaxPooling1d,
  globalMaxPooling1d as globalMaxPool1d,
  globalMaxPooling2d,
  globalMaxPooling2d as globalMaxPool2d,
  globalMaxPooling3d,
  maxPooling1d,
  maxPooling1d as maxPool1d,
  maxPooling2d,
  maxPooling2d as maxPool2d,
  maxPooling3d,
} from '../kinds/pooling.js';
export {activityRegularization, categoryEncoding, normalization, rescaling} from '../kinds/preprocessing.js';
export {bidirectional} from '../kinds/recurrent/bidirectional.js';
export {RNNCell} from '../kinds/recurrent/cell.js';
export {gruCell, lstmCell, simpleRNNCell} from '../kinds/recurrent/cells.js';
export {convLstm1d, convLstm2d, convLstm2dCell, convLstm3d} from '../kinds/recurrent/convolutional.js';
export {gru, lstm, simpleRNN} from '../kinds/recurrent/layers.js';
export {RNN, rnn} from '../kinds/recurrent/rnn.js';
export {stackedRNNCells} from '../kinds/recurrent/stack.js';
export {flatten, identity, permute, repeatVector, reshape} from '../kinds/reshaping.js';
export {timeDistributed} from '../kinds/time-distributed.js';
export {unitNormalization} from '../kinds/unit-length.js';

// What ONNX Runtime's packages export.
import type {Tensor} from './tensor.js';

export {
  type Env,
  env,
  LoraAdapter,
  registerBackend,
  TRACE,
  TRACE as TRACE_EVENT_BEGIN,
  TRACE as TRACE_EVENT_END,
  TRACE as TRACE_FUNC_BEGIN,
  TRACE as TRACE_FUNC_END,
} from './environment.js';
export type {
  FromImageOptions as TensorFromImageDataOptions,
  FromImageOptions as TensorFromImageElementOptions,
  FromImageOptions as TensorFromImageBitmapOptions,
  FromImageOptions as TensorFromUrlOptions,
  ImageFormat,
  ImageOptions as TensorToDataUrlOptions,
  ImageOptions as TensorToImageDataOptions,
  ImageTensorLayout,
} from './images.js';
export type {ExternalDataFileDescription, ExternalDataFileType, FileType} from './loading.js';
export {listSupportedBackends} from './providers.js';
export {InferenceSession} from './session.js';
export {Tensor, type TensorConstructor, type TypedTensor} from './tensor.js';

export type OnnxValue = Tensor;
export type OnnxValueDataLocation = Tensor.DataLocation;
export type InferenceSessionFactory = Pick<typeof import('./session.js').InferenceSession, 'create'>;

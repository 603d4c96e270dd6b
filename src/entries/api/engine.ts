export {
  backend,
  findBackend,
  findBackendFactory,
  getBackend,
  ready,
  registerBackend,
  removeBackend,
  setBackend,
} from '../../core/backend-registry.js';
export {type BackendTimingInfo, KernelBackend} from '../../core/backend.js';
export {type DataMover, DataStorage} from '../../core/data-storage.js';
export {
  customGrad,
  grad,
  grads,
  type GradSaveFunc,
  valueAndGrad,
  valueAndGrads,
  variableGrads,
} from '../../core/differentiation.js';
export {
  type BackendValues,
  type DataType,
  type DataTypeMap,
  type DataValues,
  type NumericDataType,
  sumOutType,
  type TypedArray,
  upcastType,
} from '../../core/dtypes.js';
export {engine} from '../../core/engine.js';
export {env, Environment, type Platform} from '../../core/flags.js';
export {
  getGradient,
  type GradConfig,
  type GradFunc,
  type NamedGradientMap,
  registerGradient,
  unregisterGradient,
} from '../../core/gradient-registry.js';
export {
  copyRegisteredKernels,
  getKernel,
  getKernelsForBackend,
  type KernelConfig,
  type KernelFunc,
  type NamedAttrMap,
  type NamedTensorInfoMap,
  registerKernel,
  unregisterKernel,
} from '../../core/kernel-registry.js';
export {memory, type MemoryInfo} from '../../core/memory.js';
export {dispose, disposeVariables, keep, tidy} from '../../core/scopes.js';
export {Tensor, TensorBuffer, Variable} from '../../core/tensor.js';
export {Rank} from '../../core/types.js';
export type {
  DataId,
  DataToGPUOptions,
  GPUData,
  NamedTensorMap,
  RecursiveArray,
  Scalar,
  ScalarLike,
  ShapeMap,
  Tensor1D,
  Tensor2D,
  Tensor3D,
  Tensor4D,
  Tensor5D,
  Tensor6D,
  TensorContainer,
  TensorContainerArray,
  TensorContainerObject,
  TensorInfo,
  TensorLike,
  WebGLData,
  WebGPUData,
} from '../../core/types.js';

// Types that TensorFlow.js declares and programs name, which Tenon's own code has no use for.
import type {KernelBackend} from '../../core/backend.js';
import type {AttrsOf} from '../../core/contract.js';
import type {GradSaveFunc} from '../../core/differentiation.js';
import type {DataType, NumericDataType} from '../../core/dtypes.js';
import type {KernelConfig, NamedAttrMap} from '../../core/kernel-registry.js';
import type {MemoryInfo} from '../../core/memory.js';
import type {TimingInfo} from '../../core/profiling.js';
import type {Tensor} from '../../core/tensor.js';
import type {NamedTensorMap, RecursiveArray} from '../../core/types.js';
import type {BroadcastTo} from '../../contracts/movement.js';
import type {FromPixels} from '../../contracts/pixels.js';

export type {BinaryInputs, UnaryInputs} from '../../core/contracts.js';
export type {DataToGPUOptions as DataToGPUWebGLOption} from '../../core/types.js';

type Tensors = Tensor | Tensor[] | NamedTensorMap;
type AttributeValue = number | number[] | boolean | boolean[] | string | string[] | NamedAttrMap;
type Signature<Info> = {inputs: Record<string, Info>; outputs: Record<string, Info>};

export type Attribute = AttributeValue | RecursiveArray<AttributeValue>;
export type DataTypeFor<T extends number | string | boolean> = T extends string ? 'string' : NumericDataType;
export type ForwardFunc<T> = (backend: KernelBackend, save?: GradSaveFunc) => T;
export type KernelSetupFunc = NonNullable<KernelConfig['setupFunc']>;
export type KernelDisposeFunc = NonNullable<KernelConfig['disposeFunc']>;

export type BroadCastToAttrs = AttrsOf<typeof BroadcastTo>;
export type FromPixelsInputs = Pick<AttrsOf<typeof FromPixels>, 'pixels'>;

export type ModelPredictConfig = {batchSize?: number; verbose?: boolean};
export type ModelTensorInfo = {name: string; shape?: number[]; dtype: DataType; tfDtype?: string};

/** Any model that can be run. */
export interface InferenceModel {
  readonly inputs: ModelTensorInfo[];
  readonly outputs: ModelTensorInfo[];
  predict(inputs: Tensors, config: ModelPredictConfig): Tensors;
  execute(inputs: Tensors, outputs: string | string[]): Tensor | Tensor[];
}

export type SavedModelTensorInfo = {name: string; shape: number[]; dtype: string};
export type SignatureDefEntry = Signature<ModelTensorInfo>;
export type SignatureDef = Record<string, SignatureDefEntry>;
export type SignatureDefInfo = Record<string, Signature<SavedModelTensorInfo>>;
export type MetaGraph = {tags: string[]; signatureDefs: SignatureDef};
export type MetaGraphInfo = {tags: string[]; signatureDefs: SignatureDefInfo};

export type WebGLMemoryInfo = MemoryInfo &
  Record<'numBytesInGPU' | 'numBytesInGPUAllocated' | 'numBytesInGPUFree', number>;
export type WebGLTimingInfo = TimingInfo & Record<'uploadWaitMs' | 'downloadWaitMs', number>;

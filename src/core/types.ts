import type {TypedArray} from './dtypes.js';
import type {Rank} from './tensor-info.js';
import type {Tensor} from './tensor.js';

export * from './tensor-info.js';
export type {GPUData} from './tensor.js';

export type Scalar = Tensor<Rank.R0>;
export type Tensor1D = Tensor<Rank.R1>;
export type Tensor2D = Tensor<Rank.R2>;
export type Tensor3D = Tensor<Rank.R3>;
export type Tensor4D = Tensor<Rank.R4>;
export type Tensor5D = Tensor<Rank.R5>;
export type Tensor6D = Tensor<Rank.R6>;

export interface RecursiveArray<T> {
  [index: number]: T | RecursiveArray<T>;
}

export type ScalarLike = number | boolean | string | Uint8Array;

/** What an op accepts in place of a tensor. */
export type TensorLike =
  | TypedArray
  | number
  | boolean
  | string
  | RecursiveArray<number | number[] | TypedArray>
  | RecursiveArray<boolean>
  | RecursiveArray<string>
  | Uint8Array[];

export type NamedTensorMap = Record<string, Tensor>;

export interface NamedTensor {
  name: string;
  tensor: Tensor;
}

/** Anything that `tidy` may return and `dispose` may be given. */
export type TensorContainer =
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type
  void | Tensor | string | number | boolean | TensorContainerObject | TensorContainerArray | TypedArray;

export interface TensorContainerObject {
  [key: string]: TensorContainer;
}

// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface TensorContainerArray extends Array<TensorContainer> {}

/** A texture from which to make a tensor. `channels` names those that hold values, as in 'RGB'. */
export interface WebGLData {
  texture: WebGLTexture;
  height: number;
  width: number;
  channels: string;
}

/** A buffer from which to make a tensor. */
export interface WebGPUData {
  buffer: GPUBuffer;
  zeroCopy?: boolean;
}

import type {DataType, TypedArray} from './dtypes.js';
import type {Tensor} from './tensor.js';

/** The rank of a tensor, as a type. */
export enum Rank {
  R0 = 'R0',
  R1 = 'R1',
  R2 = 'R2',
  R3 = 'R3',
  R4 = 'R4',
  R5 = 'R5',
  R6 = 'R6',
}

/** The shape of a tensor of each rank. */
export interface ShapeMap {
  R0: number[];
  R1: [number];
  R2: [number, number];
  R3: [number, number, number];
  R4: [number, number, number, number];
  R5: [number, number, number, number, number];
  R6: [number, number, number, number, number, number];
}

/** The nested array that a tensor of each rank reads as. */
export interface ArrayMap {
  R0: number;
  R1: number[];
  R2: number[][];
  R3: number[][][];
  R4: number[][][][];
  R5: number[][][][][];
  R6: number[][][][][][];
}

/** One element of each dtype. */
export interface SingleValueMap {
  bool: boolean;
  int32: number;
  float32: number;
  complex64: number;
  string: string;
}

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

/** A shape and a dtype: all that a shape rule may know of a tensor. */
export interface Spec {
  shape: number[];
  dtype: DataType;
}

/** The identity of a buffer, which several tensors may share. */
export type DataId = object;

/** What a kernel receives and returns. */
export interface TensorInfo extends Spec {
  dataId: DataId;
}

/** A tensor's data as it lies on a GPU. Its holder disposes `tensorRef` when done. */
export interface GPUData {
  tensorRef: Tensor;
  texture?: WebGLTexture;
  buffer?: GPUBuffer;
  texShape?: [number, number];
}

export interface DataToGPUOptions {
  customTexShape?: [number, number];
}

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

// What may be known of a tensor below the class `Tensor`.
import type {DataType} from './dtypes.js';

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

/** A tensor as scopes, tapes and kernel launches see it. */
export interface LiveTensor extends TensorInfo {
  readonly id: number;
  kept: boolean;
  isDisposed: boolean;
  dispose(): void;
}

export interface DataToGPUOptions {
  customTexShape?: [number, number];
}

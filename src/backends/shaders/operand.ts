// Tensors as a kernel's body sees them, and the memory that they lie in.
import type {Chain} from '../../compiler/fusion.js';
import type {StoredBuffer} from '../../core/buffer-backend.js';
import type {DataType, TypedArray} from '../../core/dtypes.js';
import {sizeOf} from '../../core/shapes.js';
import type {Spec} from '../../core/types.js';
import type {StridedView} from '../../contracts/geometry/strided-view.js';

/** A texture or a buffer, with room for `vectors` in each of its parts. */
export interface Memory {
  vectors: number;
  parts: number;
}

/** Memory in use. Each part holds the next `partLength` vectors of a block. */
export interface Storage<M extends Memory = Memory> {
  memory: M;
  partLength: number;
}

/** Elements in row-major order, four bytes each and four to a vector. What follows them in the last vector is undefined. */
export interface Block extends Pick<StoredBuffer<Storage>, 'size' | 'dtype' | 'values' | 'storage'> {
  /** The one value of a block that is the same throughout. It takes no memory until a shader must load it. */
  fill?: number;
  encoded?: StoredBuffer<Storage>['encoded'];
  /** The layouts of an encoded weight that products have used. */
  packed?: Map<string, Operand>;
}

/** A tensor as a kernel's body sees it. */
export interface Operand extends Spec {
  block: Block;
  /** On the output of a `head` kernel: what to compute from its result before that is stored. */
  epilogue?: Chain<Operand>;
  /** On a chain's source: how it is read for the output's shape, if it is not broadcast. */
  view?: StridedView;
}

export function vectorsIn(size: number): number {
  return Math.ceil(size / 4);
}

/** The four bytes that hold a value of that dtype. */
export function bitsOf(value: number, dtype: DataType = 'float32'): number {
  if (dtype === 'float32') return new Int32Array(Float32Array.of(value).buffer)[0];
  return dtype === 'bool' ? Number(Number(value) !== 0) : value | 0;
}

export function temporary(shape: number[], dtype: DataType = 'float32'): Operand {
  return {shape, dtype, block: {size: sizeOf(shape), dtype, values: undefined, storage: undefined}};
}

/** Numbers that the host has worked out. A compiled program uploads them once. */
export function table(values: Int32Array | Float32Array): Operand {
  const operand = temporary([values.length], values instanceof Int32Array ? 'int32' : 'float32');
  operand.block.values = values;
  return operand;
}

/** The same elements in another shape. */
export function reshaped({block, dtype}: Operand, shape: number[]): Operand {
  return {shape, dtype, block};
}

/** An operand's values, if the host has them. */
export function hostValues({block}: Operand): TypedArray | undefined {
  return (block.values as TypedArray | undefined) ?? block.encoded?.values();
}

/** An operand for a shader that only moves elements, and so serves every dtype. */
export function asWords(operand: Operand): Operand {
  return {...operand, dtype: 'int32'};
}

import type {Tensor} from '../../core/tensor.js';
import type {Scalar} from '../../core/types.js';

/** A shape in which null stands for a length that is not known yet, such as that of a batch. */
export type Shape = (number | null)[];

/** The keyword arguments of a layer's call, such as `training` and `mask`. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
export type Kwargs = Record<string, any>;

/** Which steps of a sequence count, or nothing where all do. */
export type Mask = Tensor | null | undefined;

export type RegularizerFn = () => Scalar;

/** One value as a list of one, and a list as it is. */
export function listOf<T>(value: T | T[]): T[] {
  return Array.isArray(value) ? value : [value];
}

/** The member of a list of one, and any other list as it is. */
export function unwrap<T>(list: T[]): T | T[] {
  return list.length === 1 ? list[0] : list;
}

/** One shape or several, as a list of shapes. */
export function shapesOf(shape: Shape | Shape[]): Shape[] {
  return Array.isArray(shape[0]) ? (shape as Shape[]) : [shape as Shape];
}

/** A shape as errors show it, with its nulls. */
export function show(shape: unknown): string {
  return JSON.stringify(shape);
}

/** Says whether a shape has the rank of a pattern, and its lengths wherever both know them. */
export function fits(shape: Shape, pattern: Shape): boolean {
  return (
    shape.length === pattern.length &&
    shape.every((length, axis) => length == null || pattern[axis] == null || length === pattern[axis])
  );
}

/** The whole numbers from `start` up to but not including `end`. */
export function axesFrom(start: number, end: number): number[] {
  return Array.from({length: end - start}, (_, index) => start + index);
}

/** What a Keras file keeps for a layer beside its config and its weights. */
export interface Stored {
  arrays: Record<string, (() => Float32Array) | undefined>;
  /** Its vocabulary. */
  text(): string | undefined;
}

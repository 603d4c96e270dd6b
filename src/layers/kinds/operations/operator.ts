import type {DataType} from '../../../core/dtypes.js';
import {fail} from '../../../core/errors.js';
import {Serializable} from '../../../core/serializable.js';
import {parseAxes, parseAxis} from '../../../core/shapes.js';
import {Tensor} from '../../../core/tensor.js';
import {add} from '../../../ops/arithmetic.js';
import {scalar, tensor} from '../../../ops/creation.js';
import {less, where} from '../../../ops/logic.js';
import {transpose} from '../../../ops/movement.js';
import {split} from '../../../ops/slicing.js';
import {axesFrom, listOf} from '../../engine/types.js';
import {Configurable} from '../../weights/identifiers.js';

export type Axes = number | number[] | undefined;

/**
 * A function, and the names by which its parameters may be passed: apart by spaces, and alternatives by bars, with that
 * of Keras 3 first. An operand starts with `*`. The others are settings, and get plain values unless they start with `~`.
 */
export interface Operator {
  parameters: string;
  compute(...args: never[]): Tensor | Tensor[];
}

export type Operators = Record<string, Operator>;

export const X = '*x|x1|a|input|inputs|inputTensor|tensor|features|logits|t|value|images|image';
export const Y = '*x2|y|b';

export function operator(parameters: string, compute: Operator['compute']): Operator {
  return {parameters, compute};
}

export function table<F>(
  functions: Record<string, F>,
  parameters: string,
  wrap: (f: F) => Operator['compute'],
): Operators {
  return Object.fromEntries(
    Object.entries(functions).map(([name, f]) => [name, operator(parameters, wrap(f))]),
  );
}

/** More operators, which a bundle holds only if its model has one of them. */
export interface OperatorGroup {
  new (): Serializable;
  className: string;
  fromConfig: typeof Serializable.fromConfig;
  operators(): Operators;
}

export function operatorGroup(className: string, make: () => Operators): OperatorGroup {
  let made: Operators | undefined;
  return class extends Configurable {
    static readonly className = className;
    static operators = (): Operators => (made ??= make());
  };
}

export function dtypeOf(name: string): DataType {
  return name === 'bool' || name === 'string'
    ? name
    : /int/.test(name)
      ? 'int32'
      : /float/.test(name)
        ? 'float32'
        : fail(`the dtype '${name}' is not supported.`);
}

/** A tensor of a dtype, if one is named. */
export function as(x: Tensor, dtype?: string): Tensor {
  return dtype ? x.cast(dtypeOf(dtype)) : x;
}

/** A constant as a tensor: of integers if it is whole and meets integers, as NumPy has it. */
export function operand(value: unknown, other?: unknown): Tensor {
  if (value instanceof Tensor) return value;
  const isWhole =
    other instanceof Tensor && other.dtype === 'int32' && [value].flat(Infinity).every(Number.isInteger);
  return tensor(value as number[], undefined, isWhole ? 'int32' : undefined);
}

export function float(x: unknown): Tensor {
  return operand(x).cast('float32');
}

export function integers(x: unknown): Tensor {
  return operand(x, scalar(0, 'int32')).cast('int32');
}

/** Tensors and constants, as tensors of one dtype. */
export function alike(values: unknown[]): Tensor[] {
  const all = values.map((value) =>
    operand(
      value,
      values.find((other) => other instanceof Tensor),
    ),
  );
  return all.some(({dtype}) => dtype !== all[0].dtype) ? all.map(float) : all;
}

/** A setting, with the values of any tensors in it. */
export function valuesIn(setting: unknown): never {
  return (
    setting instanceof Tensor ? setting.arraySync() : Array.isArray(setting) ? setting.map(valuesIn) : setting
  ) as never;
}

/** The shape of a tensor with ones along some axes, or along all. */
export function keptShape({shape, rank}: Tensor, axes: Axes): number[] {
  return shape.map((length, axis) => (axes == null || parseAxes(axes, rank).includes(axis) ? 1 : length));
}

export function moveAxis(x: Tensor, sources: Axes, destinations: Axes): Tensor {
  const [from, to] = [sources, destinations].map((axes) =>
    listOf(axes).map((axis) => parseAxis(axis as number, x.rank)),
  );
  const others = axesFrom(0, x.rank).filter((axis) => !from.includes(axis));
  return transpose(
    x,
    x.shape.map((_, axis) => from[to.indexOf(axis)] ?? others.shift()),
  );
}

export function splitAt(x: Tensor, at: number | number[], axis = 0): Tensor[] {
  const sizes = Array.isArray(at)
    ? [...at, x.shape.at(axis) as number].map((end, index) => end - (at[index - 1] ?? 0))
    : at;
  return split(x, sizes, axis);
}

/** Indices that count from the end, as ones that count from the start. */
export function fromStart(indices: Tensor, length: number): Tensor {
  return where(less(indices, 0), add(indices, scalar(length, 'int32')), indices);
}

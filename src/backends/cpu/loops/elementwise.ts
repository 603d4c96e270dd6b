import type {Contract, NoAttributes} from '../../../core/contract.js';
import type {BinaryInputs, UnaryInputs} from '../../../core/contracts.js';
import type {HostConfig, HostTensor} from '../../../core/kernel-forms.js';
import {broadcastStrides} from '../../../core/shapes.js';
import type {Spec} from '../../../core/types.js';
import {implement} from '../forms.js';
import {forEachOffset} from './strided-copy.js';

export type ComplexValue = [real: number, imaginary: number];

/** What a kernel does for the dtypes on which its function of floats would be wrong. */
export interface OtherForms<Int, Complex> {
  int32?: Int;
  complex64?: Complex;
}

/** Calls `visit` for each element of `out`, in order, with the offset of each input broadcast to it. */
export function forEachBroadcast(
  inputs: Spec[],
  out: Spec,
  visit: (at: number, offsets: number[]) => void,
): void {
  const strides = inputs.map(({shape}) => broadcastStrides(shape, out.shape.length));
  let at = 0;
  forEachOffset(out.shape, strides, (offsets) => visit(at++, offsets));
}

export function pairAt({values}: HostTensor, at: number): ComplexValue {
  return [values[2 * at], values[2 * at + 1]];
}

/** Fills `out` with a function of two broadcast real tensors. A bool result is true unless it is zero. */
export function mapBinary(
  a: HostTensor,
  b: HostTensor,
  out: HostTensor,
  compute: (a: number, b: number) => number | boolean,
): void {
  const isBool = out.dtype === 'bool';
  forEachBroadcast([a, b], out, (at, offsets) => {
    const result = Number(compute(a.values[offsets[0]], b.values[offsets[1]]));
    out.values[at] = isBool ? Number(result !== 0) : result;
  });
}

type Binary = (a: number, b: number) => number | boolean;

/** The kernel of a function of two numbers. */
export function implementBinary(
  contract: Contract<BinaryInputs, NoAttributes>,
  compute: Binary,
  {int32 = compute, complex64}: OtherForms<Binary, (a: ComplexValue, b: ComplexValue) => ComplexValue> = {},
): HostConfig {
  return implement(contract, ({a, b}, _, out) => {
    if (complex64 && a.dtype === 'complex64') {
      forEachBroadcast([a, b], out, (at, [i, j]) =>
        out.values.set(complex64(pairAt(a, i), pairAt(b, j)), 2 * at),
      );
    } else mapBinary(a, b, out, a.dtype === 'float32' ? compute : int32);
  });
}

type Unary<A> = (x: number, attrs: A) => number | boolean;

/** The kernel of a function of one number. */
export function implementUnary<A>(
  contract: Contract<UnaryInputs, A>,
  compute: NoInfer<Unary<A>>,
  {int32 = compute, complex64}: NoInfer<OtherForms<Unary<A>, (x: ComplexValue) => ComplexValue>> = {},
): HostConfig {
  return implement(contract, ({x}, attrs, {values, dtype}) => {
    if (complex64 && x.dtype === 'complex64') {
      for (let at = 0; 2 * at < values.length; at++) values.set(complex64(pairAt(x, at)), 2 * at);
      return;
    }
    const apply = x.dtype === 'float32' ? compute : int32;
    for (let at = 0; at < values.length; at++) {
      const result = Number(apply(dtype === 'float32' ? Math.fround(x.values[at]) : x.values[at], attrs));
      values[at] = dtype === 'bool' ? Number(result !== 0) : result;
    }
  });
}

/** A number as an int32: without its fraction, the nearest one if it is out of range, and 0 for NaN. */
export function saturate(value: number): number {
  return Math.min(Math.max(value, -0x80000000), 0x7fffffff) | 0;
}

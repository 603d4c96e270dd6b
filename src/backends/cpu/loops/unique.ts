import {zeroValues} from '../../../core/dtypes.js';
import type {HostResult, HostTensor} from '../../../core/kernel-forms.js';
import {checkLimit, parseAxis, sizeOf} from '../../../core/shapes.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';

/** The distinct slices along an axis, and for each slice its place among them. */
export function uniqueSlices({shape, dtype, values}: HostTensor, axis: number): HostResult[] {
  const lanes = lanesAlong(shape, axis);
  const {outer, length} = lanes;
  if (values.length === 0) checkLimit(length, 'empty slices');
  const inner = dtype === 'complex64' ? 2 * lanes.inner : lanes.inner;
  const offsetOf = (element: number, slice: number, slices: number): number =>
    (Math.floor(element / inner) * slices + slice) * inner + (element % inner);
  const elementsOf = (slice: number): unknown[] =>
    Array.from({length: outer * inner}, (_, element) => values[offsetOf(element, slice, length)]);

  const isScalar = outer * inner === 1 && dtype !== 'string';
  const places = new Map<number | string, number>();
  const firsts: number[] = [];
  const indices = new Int32Array(length).map((_, slice) => {
    const key = isScalar ? values[slice] : elementsOf(slice).join(';');
    if (!places.has(key)) places.set(key, firsts.push(slice) - 1);
    return places.get(key) as number;
  });

  const distinctShape = shape.slice();
  distinctShape[parseAxis(axis, shape.length)] = firsts.length;
  const distinct = zeroValues(dtype, sizeOf(distinctShape));
  firsts.forEach((slice, place) => {
    for (let element = 0; element < outer * inner; element++) {
      distinct[offsetOf(element, place, firsts.length)] = values[offsetOf(element, slice, length)];
    }
  });
  return [
    {shape: distinctShape, dtype, values: distinct},
    {shape: [length], dtype: 'int32', values: indices},
  ];
}

import {asDataType} from '../../core/conversion.js';
import {upcastType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';

export {tensorsIn as getTensorsInContainer} from '../../core/scopes.js';

/** The two tensors in the dtype that holds both. One that has it already is returned as it is. */
export function makeTypesMatch<T extends Tensor>(a: T, b: T): [T, T] {
  const dtype = upcastType(a.dtype, b.dtype);
  return [asDataType(a, dtype), asDataType(b, dtype)];
}

/** Throws unless the dtypes are equal. */
export function assertTypesMatch(a: Tensor, b: Tensor): void {
  if (a.dtype !== b.dtype) fail(`The dtypes ${a.dtype} and ${b.dtype} differ.`);
}

/** Says whether the list holds that very tensor. */
export function isTensorInList(tensor: Tensor, tensorList: Tensor[]): boolean {
  return tensorList.some(({id}) => id === tensor.id);
}

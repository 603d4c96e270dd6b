// TensorFlow's types that none of the five dtypes stands for exactly.
import type {Tensor} from '../../core/tensor.js';
import type {Executor} from './executor.js';
import type {IAttrValue} from './graph-def.js';
import {narrowed} from './narrowing.js';
import {rawAttrsOf} from './nodes.js';

/** The names of those types, by the numbers that old converters wrote. */
const NAMES: Record<string, string> = {
  4: 'UINT8',
  5: 'INT16',
  6: 'INT8',
  9: 'INT64',
  14: 'BFLOAT16',
  17: 'UINT16',
  19: 'HALF',
  22: 'UINT32',
  23: 'UINT64',
};

/** TensorFlow's name, without `DT_`, for the type in an attribute. */
export function typeName({type = ''}: IAttrValue = {}): string {
  return NAMES[type] ?? `${type}`.slice(3);
}

/** Says whether a type has fewer than 32 bits. */
export function isNarrow(type: string): boolean {
  return /^(HALF|BFLOAT16|U?INT(8|16))$/.test(type);
}

/** An executor whose integers may overflow its type `T`. Sums and products wrap alike in 32 bits and in fewer. */
export function wrapping(compute: (...args: Parameters<Executor>) => Tensor): Executor {
  return (inputs, attrs, run, node) => {
    const result = compute(inputs, attrs, run, node);
    const type = result.dtype === 'int32' ? typeName(rawAttrsOf(node).T) : '';
    return isNarrow(type) ? narrowed(result, type) : result;
  };
}

// ONNX's types that have fewer bits than the dtypes that hold them.
import type {Tensor} from '../../core/tensor.js';
import {bitsOf, type ElementType} from './element-types.js';
import type {Executor} from './executor.js';
import {narrowedTo} from './narrowing.js';
import {outputType} from './typing.js';

export function isNarrow(type: ElementType | undefined): boolean {
  return type !== undefined && type !== 'bool' && type !== 'string' && bitsOf(type) < 32;
}

/** Values as a type holds them. */
export function heldBy(x: Tensor, type: ElementType | undefined): Tensor {
  return isNarrow(type) ? narrowedTo(x, type as ElementType) : x;
}

/** An executor whose integers may overflow their type. Sums and products wrap alike in 32 bits and in fewer. */
export function wrapping(compute: (...args: Parameters<Executor>) => Tensor): Executor {
  return (inputs, attrs, run, node) => {
    const result = compute(inputs, attrs, run, node);
    return result.dtype === 'int32' ? heldBy(result, outputType(node)) : result;
  };
}

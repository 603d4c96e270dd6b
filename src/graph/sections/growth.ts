// A decoder gives back its cache with one more step. Whoever keeps the older cache can then cut it from the newer one.
import {contractOf, operandsOf, roleOf} from '../../compiler/calls.js';
import {isTraced, type Tracer} from '../../compiler/tracer.js';
import type {Value} from '../../core/program.js';
import {sameShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {DataId, TensorInfo} from '../../core/types.js';

/** A result of a program that starts with one of its inputs, along some axis. */
export interface Growth {
  input: number;
  result: number;
}

/** For a buffer, the one that it starts with and the shapes of both. */
const starts = new WeakMap<DataId, {dataId: DataId; shape: number[]; within: number[]}>();

export function findGrowth(tracer: Tracer, results: Tensor[]): Growth[] {
  const producers = new Map(tracer.calls.map((call) => [call.outputs[0], call]));
  const unviewed = (value: Value): Value => {
    const call = producers.get(value);
    const [x] = call && contractOf(call)?.view ? operandsOf(call) : [];
    return x && sameShape(x.shape, value.shape) ? unviewed(x) : value;
  };
  return results.flatMap((tensor, result) => {
    const call = isTraced(tensor) ? producers.get(unviewed(tracer.valueFor(tensor))) : undefined;
    const input =
      call && roleOf(call) === 'concat' ? tracer.inputs.indexOf(unviewed(operandsOf(call)[0])) : -1;
    return input < 0 ? [] : {input, result};
  });
}

export function noteGrowth({input, result}: Growth, inputs: Tensor[], results: Tensor[]): void {
  const [{dataId, shape}, grown] = [inputs[input], results[result]];
  // A record that led to all the earlier ones would grow with each step.
  starts.delete(dataId);
  starts.set(grown.dataId, {dataId, shape, within: grown.shape});
}

/** The tensor that is the corner of `grown` at its origin, if a draft has just joined it so. It may have been freed. */
export function startOf(grown: TensorInfo): Pick<TensorInfo, 'dataId' | 'shape'> | undefined {
  const start = starts.get(grown.dataId);
  return start && sameShape(start.within, grown.shape) ? start : undefined;
}

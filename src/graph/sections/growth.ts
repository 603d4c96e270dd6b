// A decoder gives back its cache with one more step. Whoever keeps the older cache can then cut it from the newer one.
import {contractOf, operandsOf, roleOf} from '../../compiler/calls.js';
import {isTraced, type Tracer} from '../../compiler/tracer.js';
import type {Value} from '../../core/program.js';
import {sameShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {TensorInfo} from '../../core/types.js';

/** A result of a program that starts with one of its inputs, along some axis. */
export interface Growth {
  input: number;
  result: number;
}

interface Grown {
  /** Names the buffer that this one starts with, and does not keep it alive. */
  start?: {token: object; shape: number[]; within: number[]};
  token?: object;
}

export function findGrowth(tracer: Tracer, results: Tensor[]): Growth[] {
  const producers = new Map(tracer.calls.map((call) => [call.outputs[0], call]));
  const unviewed = (value: Value): Value => {
    const call = producers.get(value);
    const [x] = call && contractOf(call)?.view ? operandsOf(call) : [];
    return x && sameShape(x.shape, value.shape) ? unviewed(x) : value;
  };
  return results.flatMap((tensor, result) => {
    const call = isTraced(tensor) ? producers.get(unviewed(tracer.valueFor(tensor))) : undefined;
    const input = call && roleOf(call) === 'concat' ? tracer.inputs.indexOf(unviewed(operandsOf(call)[0])) : -1;
    return input < 0 ? [] : {input, result};
  });
}

export function noteGrowth({input, result}: Growth, inputs: Tensor[], results: Tensor[]): void {
  const [old, grown] = [inputs[input], results[result]];
  const token = ((old.dataId as Grown).token ??= {});
  (grown.dataId as Grown).start = {token, shape: old.shape, within: grown.shape};
}

/** The one of some tensors that is the corner of `grown` at its origin, if a draft has joined it so. */
export function startOf<T extends TensorInfo>(grown: TensorInfo, candidates: T[]): T | undefined {
  const {start} = grown.dataId as Grown;
  return start && sameShape(start.within, grown.shape)
    ? candidates.find(({dataId, shape}) => (dataId as Grown).token === start.token && sameShape(shape, start.shape))
    : undefined;
}

/** Says whether a tensor is a longer form of one that went into the run which made it. */
export function hasGrown({dataId}: TensorInfo): boolean {
  return (dataId as Grown).start !== undefined;
}

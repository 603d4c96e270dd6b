// A large output stays in the engine until its `data` is read, so one that is only fed to the next run is never copied.
// Callers seldom dispose such tensors, and the collector would come too late: so each run lets go of those before it.
import {release, retain} from '../../compiler/replay.js';
import {ownerOf} from '../../core/backend.js';
import {sameShape, sizeOf} from '../../core/shapes.js';
import {adopt, type Tensor as EngineTensor} from '../../core/tensor.js';
import type {TensorInfo} from '../../core/types.js';
import {startOf} from '../../graph/sections/growth.js';
import {Tensor} from './tensor.js';

/** A smaller output is quicker to copy than to hold. */
const LEAST_HELD = 1024;

/** An output's values: in the engine, copied out of it, or at the start of a later output's. */
interface Values {
  shape: number[];
  info?: TensorInfo;
  copy?: Float32Array;
  within?: Values;
  /** Set where an earlier output lies within these. */
  isNeeded?: boolean;
}

const unread = new WeakMap<object, Values>();

function letGo(values: Values, copies: boolean): void {
  const {info} = values;
  if (!info) return;
  if (copies) values.copy = ownerOf(info.dataId).readSync(info.dataId) as Float32Array;
  release(info);
  values.info = undefined;
}

/** The box of a shape at the origin of a larger array. */
function cornerOf(all: Float32Array, whole: number[], shape: number[]): Float32Array {
  const corner = new Float32Array(sizeOf(shape));
  const axis = Math.max(
    0,
    shape.findLastIndex((length, at) => length < whole[at]),
  );
  const run = sizeOf(shape.slice(axis));
  for (let start = 0; start < corner.length; start += run) {
    let from = 0;
    for (let at = axis - 1, row = start / run; at >= 0; row = Math.floor(row / shape[at--]))
      from += (row % shape[at]) * sizeOf(whole.slice(at + 1));
    corner.set(all.subarray(from, from + run), start);
  }
  return corner;
}

function read(values: Values): Float32Array {
  let last = values;
  while (last.within) last = last.within;
  // The reader may change what it gets, which an earlier output must not see.
  if (last === values && !values.isNeeded) return (letGo(values, true), values.copy as Float32Array);
  const all =
    last.copy ?? (ownerOf(last.info?.dataId as object).readSync(last.info?.dataId as object) as Float32Array);
  return cornerOf(all, last.shape, values.shape);
}

function settle(tensor: object, data: Float32Array | undefined): Float32Array | undefined {
  const values = unread.get(tensor) as Values;
  unread.delete(tensor);
  if (!values.isNeeded) letGo(values, false);
  const plain = {value: data, writable: true, enumerable: true, configurable: true};
  Object.defineProperties(tensor, {data: plain, cpuData: plain});
  return data;
}

const ON_DEMAND: PropertyDescriptor = {
  enumerable: true,
  configurable: true,
  get(this: object) {
    return settle(this, read(unread.get(this) as Values));
  },
  set(this: object, data) {
    settle(this, data);
  },
};

/** The values of a tensor that a run has given, if they are still in the engine. */
export function stillHeld(tensor: Tensor): EngineTensor | undefined {
  const {info, shape} = unread.get(tensor) ?? {};
  return info && sameShape(tensor.dims, shape as number[]) ? adopt(retain(info)) : undefined;
}

/** The outputs of one session that are in the engine. */
export class HeldOutputs {
  private held: Values[] = [];

  /** @param isNear Whether reading is quick and does not wait for a device. */
  constructor(private readonly isNear: boolean) {}

  /** Ends a run: gives a tensor for each of its outputs that stays in the engine, and lets go of what it was not fed. */
  take(outputs: (EngineTensor | undefined)[], feeds: Tensor[]): (Tensor | undefined)[] {
    const earlier = this.held.filter(({info}) => info);
    const byBuffer = new Map(earlier.map((values) => [values.info?.dataId, values]));
    this.held = [];
    const tensors = outputs.map((output) => {
      const corner = output && startOf(output);
      if (!output || !(corner || (this.isNear && output.size >= LEAST_HELD))) return undefined;
      const values: Values = {shape: [...output.shape], info: retain(output)};
      const start = corner && byBuffer.get(corner.dataId);
      if (start && sameShape(start.shape, corner.shape)) {
        [start.within, values.isNeeded] = [values, true];
        letGo(start, false);
      }
      const fields = {type: 'float32', dims: [...output.shape], size: output.size, dataLocation: 'cpu'};
      const tensor = Object.assign(Object.create(Tensor.prototype) as Tensor, fields);
      unread.set(Object.defineProperties(tensor, {data: ON_DEMAND, cpuData: ON_DEMAND}), values);
      this.held.push(values);
      return tensor;
    });
    const fed = new Set(feeds.map((feed) => unread.get(feed)));
    for (const values of earlier) {
      if (values.info && fed.has(values)) this.held.push(values);
      else letGo(values, true);
    }
    return tensors;
  }

  /** Copies out what is left. */
  dispose(): void {
    this.take([], []);
  }
}

// Seeded calls of one ONNX op.
import type {Draw} from '../../../conformance/draw.js';
import {node, onnxFile, type Type, type Value} from '../build.js';

export interface Call {
  inputs: (Value | undefined | false)[];
  attrs?: Record<string, unknown>;
  /** Names with spaces between. A `-` leaves one out. */
  outputs?: string;
  opset?: number;
  /** ONNX Runtime needs each scalar to be a weight. */
  hasFixedScalars?: boolean;
  /** The allowed error of a float, relative to the largest of its output. */
  tolerance?: number;
  /** The share of integers that may be off by one, where ONNX Runtime rounds other floats than its definition does. */
  nearTies?: number;
}

export type Cases = Record<string, (draw: Draw) => Call>;

export const sizeOf = (shape: number[]) => shape.reduce((size, length) => size * length, 1);

export function filled(type: Type, shape: number[], next: (at: number) => number): Value {
  return {type, shape, values: Array.from({length: sizeOf(shape)}, (_, at) => next(at))};
}

export const reals = (draw: Draw, shape: number[], low = -1, high = 1) =>
  filled('float32', shape, () => Math.fround(low + draw.random() * (high - low)));

export const whole = (draw: Draw, type: Type, shape: number[], low: number, high: number) =>
  filled(type, shape, () => draw.int(low, high));

/** Any values of a type of integers. Those of four bits can only be weights. */
export function levels(draw: Draw, type: Type, shape: number[]): Value {
  const count = 2 ** Number(/\d+/.exec(type)[0]);
  const low = type.startsWith('u') ? 0 : -count / 2;
  if (count > 16) return whole(draw, type, shape, low, low + count - 1);
  return {type, shape, raw: Uint8Array.from({length: Math.ceil(sizeOf(shape) / 2)}, () => draw.int(0, 255))};
}

export const flag = (draw: Draw) => draw.int(0, 1);

/** A model of one node, whose inputs are feeds or weights by chance. */
export function modelOf(
  draw: Draw,
  op: string,
  {inputs, attrs, outputs = 'y', opset, hasFixedScalars}: Call,
) {
  const [feeds, weights]: Record<string, Value>[] = [{}, {}];
  const names = inputs.map((value, at) => {
    if (!value) return '-';
    (value.raw || (hasFixedScalars && value.shape.length === 0) || draw.chance(at ? 0.6 : 0.1)
      ? weights
      : feeds)[`x${at}`] = value;
    return `x${at}`;
  });
  const call = node(op, names.join(' ').replace(/( -)+$/, ''), outputs, attrs);
  const named = call.outputs.filter(Boolean);
  // ONNX Runtime works out every type but that of scores.
  const ports = named.includes('scores') ? Object.fromEntries(named.map((name) => [name, {}])) : named;
  return {feeds, file: onnxFile({opset, inputs: feeds, weights, outputs: ports, nodes: [call]})};
}

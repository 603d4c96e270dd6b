// Rounds weights to fewer bits.
import {sizeOf} from '../../core/shapes.js';
import type {ModelArtifacts} from '../../io/types.js';
import {fromHalves, toHalf} from '../../io/weights/halves.js';

export const PRECISIONS = ['float16', 'int8', 'int4'] as const;
export type Precision = (typeof PRECISIONS)[number];

/** A smaller model, and the precision that each weight which has changed was given. */
export interface Quantized {
  artifacts: ModelArtifacts;
  changed: Precision[];
}

/** How many levels of 4 bits share a scale. */
export const BLOCK_SIZE = 32;

/** Smaller weights, and vectors, are biases and scales. They take little room and bear rounding badly. */
export const LEAST_QUANTIZED = 1024;

const LARGEST_HALF = 65504;

export function isWorthQuantizing(shape: number[]): boolean {
  return shape.filter((length) => length > 1).length > 1 && sizeOf(shape) >= LEAST_QUANTIZED;
}

/** A weight that holds infinities or other huge numbers is a mask, whose small values would all be lost. */
export function isInRange(values: Float32Array): boolean {
  return values.every((value) => Math.abs(value) <= LARGEST_HALF);
}

export function toHalves(values: Float32Array): Uint16Array {
  return new Uint16Array(values.length).map((_, at) => toHalf(values[at]));
}

/** Levels from -127 to 127, with a scale for each index along an axis. */
export function toBytes(
  values: Float32Array,
  shape: number[],
  axis: number,
): [levels: Int8Array, scales: Float32Array] {
  const inner = sizeOf(shape.slice(axis + 1));
  const channelOf = (at: number): number => Math.floor(at / inner) % shape[axis];
  const peaks = new Float32Array(shape[axis]);
  values.forEach((value, at) => (peaks[channelOf(at)] = Math.max(peaks[channelOf(at)], Math.abs(value))));
  const scales = peaks.map((peak) => Math.max(peak / 127, 2 ** -126));
  return [
    new Int8Array(values.length).map((_, at) => Math.round(values[at] / scales[channelOf(at)])),
    scales,
  ];
}

/**
 * Levels that stand for `(level - 8) * scale`, two in a byte. Seen as `[blocks, BLOCK_SIZE, inner]`, the values have
 * scales of `[blocks, inner]`, which float16 holds exactly. The value that is furthest from 0 gets the level 0.
 */
export function toNibbles(values: Float32Array, inner: number): [levels: Uint8Array, scales: Float32Array] {
  const groupOf = (at: number): number => Math.floor(at / (BLOCK_SIZE * inner)) * inner + (at % inner);
  const peaks = new Float32Array(values.length / BLOCK_SIZE);
  values.forEach(
    (value, at) => Math.abs(value) > Math.abs(peaks[groupOf(at)]) && (peaks[groupOf(at)] = value),
  );
  const scales = fromHalves(toHalves(peaks.map((peak) => peak / -8))).map((scale) => scale || 2 ** -24);
  const levelOf = (at: number): number =>
    Math.max(0, Math.min(15, 8 + Math.round(values[at] / scales[groupOf(at)])));
  return [
    new Uint8Array(values.length / 2).map((_, at) => levelOf(2 * at) | (levelOf(2 * at + 1) << 4)),
    scales,
  ];
}

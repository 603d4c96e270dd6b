// A band of diagonals is stored as rows of one length, the highest first. `align` says which end of the shorter ones is padded.
import {fail} from '../../../core/errors.js';
import {checkShape, sameShape, showShape, sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {tensor1d} from '../../../ops/creation.js';
import {zeros} from '../../../ops/filling.js';
import {diag, gather} from '../../../ops/gathering.js';
import {concat} from '../../../ops/joining.js';
import {broadcastTo} from '../../../ops/movement.js';
import {range} from '../../../ops/sequences.js';
import {number, numbers} from '../../../graph/values.js';
import {type Executor, reading} from '../executor.js';

interface Band {
  /** The shape of one matrix's band. */
  shape: number[];
  /** For each of its elements, the flat index in the matrix, or the matrix's size for padding. */
  places: Int32Array;
}

function rangeOf(k: Tensor | undefined): number[] {
  const [low = 0, high = low] = k ? numbers(k) : [];
  return [low, high];
}

function bandOf([rows, columns]: number[], k: Tensor | undefined, align: string): Band {
  const [low, high] = rangeOf(k);
  if (low > high || (low < 0 && low <= -rows) || (high > 0 && high >= columns))
    fail(`a matrix of ${showShape([rows, columns])} has no diagonals from ${low} to ${high}.`);
  const longest = Math.min(rows + Math.min(high, 0), columns - Math.max(low, 0));
  const places = new Int32Array(checkShape([high - low + 1, longest])).fill(rows * columns);
  for (let offset = high; offset >= low; offset--) {
    const [row, column] = [Math.max(-offset, 0), Math.max(offset, 0)];
    const length = Math.min(rows - row, columns - column);
    const isLeft = (offset >= 0 && align.startsWith('LEFT')) || (offset <= 0 && align.endsWith('LEFT'));
    const first = (high - offset) * longest + (isLeft ? 0 : longest - length);
    for (let at = 0; at < length; at++) places[first + at] = (row + at) * columns + column + at;
  }
  return {shape: low === high ? [longest] : [high - low + 1, longest], places};
}

function sidesOf({shape}: Tensor): [number[], number[]] {
  if (shape.length < 2) fail(`the input must have rank 2 or more, but its shape is ${showShape(shape)}.`);
  return [shape.slice(0, -2), shape.slice(-2)];
}

/** For each member of a batch, the elements at some places among those of `parts`, laid end to end. */
function pick(parts: Tensor[], batch: number[], places: Int32Array, shape: number[]): Tensor {
  const rows = parts.map((part) => part.reshape([sizeOf(batch), sizeOf(part.shape.slice(batch.length))]));
  return gather(concat(rows, 1), tensor1d(places, 'int32'), 1).reshape([...batch, ...shape]);
}

function diagonalsOf([x, k, padding = zeros([], x.dtype)]: Tensor[], align: string): Tensor {
  const [batch, sides] = sidesOf(x);
  const {shape, places} = bandOf(sides, k, align);
  return pick([x, broadcastTo(padding, [...batch, 1])], batch, places, shape);
}

function withDiagonals([x, diagonals, k]: (Tensor | undefined)[], align: string): Tensor {
  const [batch, sides] = sidesOf(x as Tensor);
  const {shape, places} = bandOf(sides, k, align);
  const given = diagonals?.shape ?? [];
  if (!sameShape(given, [...batch, ...shape]))
    fail(
      `the diagonals must have the shape ${showShape([...batch, ...shape])}, but have ${showShape(given)}.`,
    );
  const sources = new Int32Array(sizeOf(sides)).map((_, place) => place);
  // Padding has a place past the end, and a typed array drops a write there.
  places.forEach((place, at) => (sources[place] = sources.length + at));
  return pick([x, diagonals] as Tensor[], batch, sources, sides);
}

function fromDiagonals(
  [diagonals, k, height, width, padding = zeros([], diagonals.dtype)]: Tensor[],
  align: string,
): Tensor {
  const [low, high] = rangeOf(k);
  const longest = diagonals.shape.at(-1) ?? fail('the diagonals must have rank 1 or more.');
  const least = [longest - Math.min(high, 0), longest + Math.max(low, 0)];
  const given = [height, width].map((side) => (side ? number(side) : -1));
  const sides = given.map((side, axis) =>
    side >= 0 ? side : given[1 - axis] < 0 ? Math.max(...least) : least[axis],
  );
  const background = broadcastTo(padding, [...diagonals.shape.slice(0, low === high ? -1 : -2), ...sides]);
  return withDiagonals([background, diagonals, k], align);
}

export const Diag: Executor = ([x]) => diag(x);

export const DiagPart: Executor = ([x]) => {
  const shape = x.shape.slice(0, x.rank / 2);
  if (!sameShape(x.shape, [...shape, ...shape]))
    fail(`the shape ${showShape(x.shape)} is not of two equal halves.`);
  return gather(x.flatten(), range(0, x.size, sizeOf(shape) + 1, 'int32')).reshape(shape);
};

export const MatrixDiagV3 = reading([1, 2, 3], (inputs, {align = 'RIGHT_LEFT'}) =>
  fromDiagonals(inputs, align),
);
export const MatrixDiagV2 = reading([1, 2, 3], (inputs) => fromDiagonals(inputs, 'LEFT_LEFT'));
export const MatrixDiag: Executor = MatrixDiagV2;
export const MatrixDiagPartV3 = reading([1], (inputs, {align = 'RIGHT_LEFT'}) => diagonalsOf(inputs, align));
export const MatrixDiagPartV2 = reading([1], (inputs) => diagonalsOf(inputs, 'LEFT_LEFT'));
export const MatrixDiagPart: Executor = MatrixDiagPartV2;
export const MatrixSetDiagV3 = reading([2], (inputs, {align = 'RIGHT_LEFT'}) => withDiagonals(inputs, align));
export const MatrixSetDiagV2 = reading([2], (inputs) => withDiagonals(inputs, 'LEFT_LEFT'));
export const MatrixSetDiag: Executor = MatrixSetDiagV2;

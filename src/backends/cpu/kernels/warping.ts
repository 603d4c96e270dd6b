// Coordinates are rounded to float32 at each step, so that every backend picks the pixels that TensorFlow picks.
import type {HostTensor} from '../../../core/kernel-forms.js';
import {run} from '../../../core/tensor.js';
import {getImageCenter, rotationFill} from '../../../contracts/geometry/resampling.js';
import {Reverse} from '../../../contracts/movement.js';
import * as contracts from '../../../contracts/resampling.js';
import {implement, implementComposite} from '../forms.js';

const {fround, floor, trunc} = Math;

/** An image of the batch, a row and a column. The last two may lie between pixels or outside the image. */
type Place = [image: number, y: number, x: number];

/** Fills each output pixel by bilinear sampling at the place that `locate` gives. Outside lies `fillOf(channel)`. */
function warp(
  {shape: [, height, width, channels], values}: HostTensor,
  out: HostTensor,
  fillOf: (channel: number) => number,
  locate: (index: number, row: number, column: number) => Place,
): void {
  const [count, rows, columns] = out.shape;
  const read = (image: number, y: number, x: number, channel: number): number =>
    y >= 0 && y < height && x >= 0 && x < width
      ? values[((image * height + y) * width + x) * channels + channel]
      : fillOf(channel);
  const readRow = (image: number, y: number, x: number, channel: number): number => {
    const left = read(image, y, floor(x), channel);
    return x > floor(x) ? left + (read(image, y, floor(x) + 1, channel) - left) * (x - floor(x)) : left;
  };
  for (let index = 0, to = 0; index < count; index++) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        const [image, y, x] = locate(index, row, column);
        for (let channel = 0; channel < channels; channel++) {
          const above = readRow(image, floor(y), x, channel);
          out.values[to++] =
            y > floor(y)
              ? above + (readRow(image, floor(y) + 1, x, channel) - above) * (y - floor(y))
              : above;
        }
      }
    }
  }
}

/** Rounds halves away from zero. */
function roundAway(value: number): number {
  return Math.sign(value) * Math.round(Math.abs(value));
}

/** Where sample `step` of `steps` between two fractions of an axis lies, or NaN if that is outside. */
function cropPlace(start: number, end: number, step: number, steps: number, length: number): number {
  const last = length - 1;
  const pitch = fround(fround(fround(end - start) * last) / (steps - 1));
  const [from, to] = [fround(start * last), fround(end * last)];
  const rounded = fround(steps > 1 ? from + fround(step * pitch) : 0.5 * fround(start + end) * last);
  // Rounding can carry the last sample out of its box, and so out of the image.
  const place = Math.min(Math.max(rounded, Math.min(from, to)), Math.max(from, to));
  return place >= 0 && place <= last ? place : NaN;
}

export const cropAndResizeKernel = implement(
  contracts.CropAndResize,
  ({image, boxes, boxInd}, attrs, out) => {
    const [batch, height, width] = image.shape;
    const snap = attrs.method === 'nearest' ? Math.round : Number;
    for (const index of boxInd.values)
      if (index < 0 || index >= batch) contracts.refuseBoxIndex(index, batch);
    warp(
      image,
      out,
      () => attrs.extrapolationValue,
      (box, row, column) => [
        boxInd.values[box],
        snap(cropPlace(boxes.values[4 * box], boxes.values[4 * box + 2], row, out.shape[1], height)),
        snap(cropPlace(boxes.values[4 * box + 1], boxes.values[4 * box + 3], column, out.shape[2], width)),
      ],
    );
  },
);

/** Brings a coordinate that is outside an axis back into it. TensorFlow counts wraps in steps of `length - 1`. */
function bringInside(place: number, length: number, mode: contracts.FillMode): number {
  const last = length - 1;
  if (mode === 'constant' || (place >= 0 && place <= last)) return place;
  if (mode === 'reflect' && last > 0) {
    const period = 2 * length;
    place = fround(place - fround(period * trunc(fround(place / period))));
    if (place < 0) place = fround(place < -length ? place + period : -place - 1);
    else if (place >= length) place = fround(fround(period - place) - 1);
  } else if (mode === 'wrap' && last > 0) {
    place = fround(place - fround(length * (trunc(fround(place / last)) - (place < 0 ? 1 : 0))));
  }
  return Math.min(Math.max(place, 0), last);
}

export const transformKernel = implement(contracts.Transform, ({image, transforms}, attrs, out) => {
  const [, height, width] = image.shape;
  const snap = attrs.interpolation === 'nearest' ? roundAway : Number;
  warp(
    image,
    out,
    () => attrs.fillValue,
    (index, y, x) => {
      const [matrix, at] = [transforms.values, transforms.shape[0] === 1 ? 0 : 8 * index];
      const project = (row: number): number =>
        fround(
          fround(fround(matrix[at + 3 * row] * x) + fround(matrix[at + 3 * row + 1] * y)) +
            (row === 2 ? 1 : matrix[at + 3 * row + 2]),
        );
      const scale = project(2) || NaN;
      return [
        index,
        snap(bringInside(fround(project(1) / scale), height, attrs.fillMode)),
        snap(bringInside(fround(project(0) / scale), width, attrs.fillMode)),
      ];
    },
  );
});

export const rotateWithOffsetKernel = implement(
  contracts.RotateWithOffset,
  ({image}, {radians, fillValue, center}, out) => {
    const [centerX, centerY] = getImageCenter(center, image.shape[1], image.shape[2]).map(fround);
    const [sin, cos] = [fround(Math.sin(radians)), fround(Math.cos(radians))];
    warp(
      image,
      out,
      (channel) => rotationFill(fillValue, channel),
      (index, row, column) => {
        const [x, y] = [fround(column - centerX), fround(row - centerY)];
        return [
          index,
          Math.round(fround(fround(fround(x * sin) + fround(y * cos)) + centerY)),
          Math.round(fround(fround(fround(x * cos) - fround(y * sin)) + centerX)),
        ];
      },
    );
  },
);

export const flipLeftRightKernel = implementComposite(contracts.FlipLeftRight, ({image}) =>
  run(Reverse, {x: image}, {dims: [2]}),
);

import type {HostTensor} from '../../../core/kernel-forms.js';
import {linearTable, nearestTable, type ResizeOptions} from '../../../contracts/geometry/resampling.js';
import * as contracts from '../../../contracts/resampling.js';
import {implement} from '../forms.js';

type LinearVisit = (
  to: number,
  top: number,
  bottom: number,
  toRight: number,
  down: number,
  across: number,
) => void;

/** Visits each resized element with the indices of its two left neighbours, the step to the right ones, and its place between them. */
function forEachLinear(
  {shape}: HostTensor,
  resized: HostTensor,
  options: ResizeOptions,
  visit: LinearVisit,
): void {
  const [batch, height, width, channels] = shape;
  const [rows, columns] = [1, 2].map((axis) => linearTable(shape[axis], resized.shape[axis], options));
  for (let image = 0, to = 0; image < batch; image++) {
    rows.fraction.forEach((down, y) => {
      const [top, bottom] = [rows.lower[y], rows.upper[y]].map(
        (row) => (image * height + row) * width * channels,
      );
      columns.fraction.forEach((across, x) => {
        const left = columns.lower[x] * channels;
        const toRight = columns.upper[x] * channels - left;
        for (let at = left; at < left + channels; at++)
          visit(to++, top + at, bottom + at, toRight, down, across);
      });
    });
  }
}

/** Visits each resized element with the index of the element that it copies. */
function forEachNearest(
  {shape}: HostTensor,
  resized: HostTensor,
  options: ResizeOptions,
  visit: (to: number, from: number) => void,
): void {
  const [batch, height, width, channels] = shape;
  const [rows, columns] = [1, 2].map((axis) => nearestTable(shape[axis], resized.shape[axis], options));
  for (let image = 0, to = 0; image < batch; image++) {
    for (const row of rows) {
      for (const column of columns) {
        const from = ((image * height + row) * width + column) * channels;
        for (let channel = 0; channel < channels; channel++) visit(to++, from + channel);
      }
    }
  }
}

export const resizeBilinearKernel = implement(contracts.ResizeBilinear, ({images}, attrs, out) => {
  const {values} = images;
  forEachLinear(images, out, attrs, (to, top, bottom, toRight, down, across) => {
    const above = values[top] + (values[top + toRight] - values[top]) * across;
    const below = values[bottom] + (values[bottom + toRight] - values[bottom]) * across;
    out.values[to] = above + (below - above) * down;
  });
});

export const resizeBilinearGradKernel = implement(contracts.ResizeBilinearGrad, ({dy}, attrs, out) => {
  const sums = new Float64Array(out.values.length);
  forEachLinear(out, dy, attrs, (from, top, bottom, toRight, down, across) => {
    const flow = dy.values[from];
    sums[top] += flow * (1 - down) * (1 - across);
    sums[top + toRight] += flow * (1 - down) * across;
    sums[bottom] += flow * down * (1 - across);
    sums[bottom + toRight] += flow * down * across;
  });
  out.values.set(sums);
});

export const resizeNearestNeighborKernel = implement(
  contracts.ResizeNearestNeighbor,
  ({images}, attrs, out) =>
    forEachNearest(images, out, attrs, (to, from) => (out.values[to] = images.values[from])),
);

export const resizeNearestNeighborGradKernel = implement(
  contracts.ResizeNearestNeighborGrad,
  ({dy}, attrs, out) => {
    const sums = new Float64Array(out.values.length);
    forEachNearest(out, dy, attrs, (from, to) => (sums[to] += dy.values[from]));
    out.values.set(sums);
  },
);

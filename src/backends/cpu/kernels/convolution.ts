// Images are read as rows of one group's channels, so row `pixel * groups + group` is a pixel's share of a group.
import type {TypedArray} from '../../../core/dtypes.js';
import type {HostConfig} from '../../../core/kernel-forms.js';
import * as contracts from '../../../contracts/convolution.js';
import {convolutionWindow, type Window} from '../../../contracts/geometry/window.js';
import {implement} from '../forms.js';
import {addRowTimesMatrix, addScaledRow, transposeEach} from '../loops/products.js';
import {forEachTap, readImage, writeImage} from '../loops/windows.js';

/** The input and output channels of one group. */
function groupSizes({inChannels, outChannels, groups}: Window): [number, number] {
  return [inChannels / groups, outChannels / groups];
}

/** `forEachTap` for each group. `matrix` counts the taps and, within each, the groups. */
function forEachGroupTap(
  window: Window,
  visit: (source: number, target: number, matrix: number) => void,
): void {
  const {groups} = window;
  forEachTap(window, (source, target, tap) => {
    for (let group = 0; group < groups; group++)
      visit(source * groups + group, target * groups + group, tap * groups + group);
  });
}

/** Matrices of `rows` × `columns`, each cut by columns into matrices of `newColumns`, or joined again. */
function regroup<T extends TypedArray | Float64Array>(
  values: T,
  rows: number,
  columns: number,
  newColumns: number,
): T {
  return columns === newColumns
    ? values
    : transposeEach(transposeEach(values, rows, columns), newColumns, rows);
}

function forward(contract: contracts.Convolution): HostConfig {
  return implement(contract, ({x, filter}, attrs, out) => {
    const window = convolutionWindow(x.shape, filter.shape, attrs);
    const [ins, outs] = groupSizes(window);
    const pixels = readImage(x, window);
    const weights = regroup(filter.values, ins, window.outChannels, outs);
    const sums = new Float64Array(out.values.length);
    forEachGroupTap(window, (source, target, matrix) =>
      addRowTimesMatrix(sums, target * outs, pixels, source * ins, weights, matrix * ins * outs, ins, outs),
    );
    writeImage(out, window, sums);
  });
}

function backpropInput(contract: contracts.BackpropInput): HostConfig {
  return implement(contract, ({dy, filter}, attrs, out) => {
    const window = convolutionWindow(out.shape, filter.shape, attrs);
    const [ins, outs] = groupSizes(window);
    const flows = readImage(dy, window);
    const weights = transposeEach(filter.values, ins, window.outChannels);
    const sums = new Float64Array(out.values.length);
    forEachGroupTap(window, (source, target, matrix) =>
      addRowTimesMatrix(sums, source * ins, flows, target * outs, weights, matrix * ins * outs, outs, ins),
    );
    writeImage(out, window, sums);
  });
}

function backpropFilter(contract: contracts.BackpropFilter): HostConfig {
  return implement(contract, ({x, dy}, attrs, out) => {
    const window = convolutionWindow(x.shape, out.shape, attrs);
    const [ins, outs] = groupSizes(window);
    const [pixels, flows] = [readImage(x, window), readImage(dy, window)];
    const sums = new Float64Array(out.values.length);
    forEachGroupTap(window, (source, target, matrix) => {
      for (let channel = 0; channel < ins; channel++)
        addScaledRow(
          sums,
          (matrix * ins + channel) * outs,
          pixels[source * ins + channel],
          flows,
          target * outs,
          outs,
        );
    });
    out.values.set(regroup(sums, ins, outs, window.outChannels));
  });
}

export const conv2DKernel = forward(contracts.Conv2D);
export const conv2DBackpropInputKernel = backpropInput(contracts.Conv2DBackpropInput);
export const conv2DBackpropFilterKernel = backpropFilter(contracts.Conv2DBackpropFilter);

export const conv3DKernel = forward(contracts.Conv3D);
export const conv3DBackpropInputV2Kernel = backpropInput(contracts.Conv3DBackpropInputV2);
export const conv3DBackpropFilterV2Kernel = backpropFilter(contracts.Conv3DBackpropFilterV2);

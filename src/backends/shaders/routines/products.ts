// Matrix products and convolutions, brought to the layouts that the tiled shaders take.
import {withHead} from '../../../compiler/fusion.js';
import type {Each} from '../../../core/contract.js';
import type {BinaryInputs} from '../../../core/contracts.js';
import {sizeOf} from '../../../core/shapes.js';
import type {ConvolutionInputs} from '../../../contracts/convolution.js';
import {broadcastView} from '../../../contracts/geometry/copy-views.js';
import {type MatMulAttrs, matrixProduct} from '../../../contracts/geometry/matrix-product.js';
import {transposedView} from '../../../contracts/geometry/strided-view.js';
import {
  convolutionWindow,
  depthwiseWindow,
  type Window,
  type WindowAttrs,
} from '../../../contracts/geometry/window.js';
import {MAX_TURNS} from '../dispatch.js';
import {type Operand, reshaped, temporary} from '../operand.js';
import {aligned, computeChain, gathered, padded, stridedCopy, transposed} from './elementwise.js';
import {sumFold} from './folds.js';
import {reduce} from './reduce.js';
import {depthwiseTiles, multiplyTiles, type Tiling} from './tiles.js';
import {readImage, windowArguments} from './window.js';

function swapLastAxes(x: Operand): Operand {
  const axes = [...x.shape.keys()];
  return transposed(x, [...axes.slice(0, -2), ...axes.slice(-2).reverse()]);
}

/** Cuts the depth of a product into chunks, which become a batch, and adds up their products. */
function multiplyInChunks(a: Operand, b: Operand, chunks: number, out: Operand): void {
  const [[rows, depth], [, columns]] = [a.shape.slice(-2), b.shape.slice(-2)];
  const [aBatch, bBatch, outBatch] = [a, b, out].map(({shape}) => shape.slice(0, -2));
  const length = 4 * Math.ceil(depth / chunks / 4);
  const wide = padded(a, [...aBatch, rows, chunks * length]);
  const tall = padded(b, [...bBatch, chunks * length, columns]);
  const swapped = transposed(reshaped(wide, [sizeOf(aBatch), rows, chunks, length]), [0, 2, 1, 3]);
  const left = reshaped(swapped, [...aBatch, chunks, rows, length]);
  const right = reshaped(tall, [...bBatch, chunks, length, columns]);
  const sums = temporary([...outBatch, chunks, rows, columns], out.dtype);
  multiplyMatrices({a: left, b: right}, {}, sums);
  reduce(sums, -3, sumFold, out);
}

/** A product is a convolution of images of one pixel, and shares its shader. */
export function multiplyMatrices(
  {a, b}: Each<BinaryInputs, Operand>,
  attrs: MatMulAttrs,
  out: Operand,
): void {
  const {rows, columns, batchShape} = matrixProduct(a.shape, b.shape, attrs);
  const [left, right] = [attrs.transposeA ? swapLastAxes(a) : a, attrs.transposeB ? swapLastAxes(b) : b];
  const chunks = Math.ceil(left.shape[left.shape.length - 1] / (4 * MAX_TURNS));
  if (chunks > 1) return multiplyInChunks(left, right, chunks, out);
  const batches = sizeOf(batchShape);
  const groups = sizeOf(b.shape.slice(0, -2)) === 1 ? 1 : batches;
  const prepared = (x: Operand, axes: number): Operand => {
    const matrices = aligned(x, axes);
    return groups === 1
      ? matrices
      : gathered(matrices, broadcastView(matrices.shape, [...batchShape, ...matrices.shape.slice(-2)]));
  };
  const one = [1, 1];
  const window = {
    backward: false,
    written: one,
    read: one,
    taps: one,
    strides: one,
    dilations: one,
    padBefore: [0, 0],
  };
  const tiling = {window, groups, rows: (batches * rows) / groups, columns};
  multiplyTiles(tiling, prepared(left, 1), prepared(right, 2), out);
}

function tilingOf(window: Window, backward: boolean, columns: number): Tiling {
  const written = backward ? window.input : window.output;
  // Pixels a whole number of strides apart are reached by the same taps, so an invocation can skip the others.
  const rowGrain =
    backward && window.strides[0] > 1 && written[0] >= 8 ? window.strides[0] * sizeOf(written.slice(1)) : 1;
  const rows = window.batch * sizeOf(written);
  return {
    window: windowArguments(window, backward),
    groups: 1,
    rows,
    columns,
    channelsFirst: window.channelsFirst,
    rowGrain,
  };
}

/** A tensor with its last axis cut into groups, which become its first axis. */
function groupsFirst(x: Operand, groups: number): Operand {
  const rows = x.shape.slice(0, -1);
  const cut = reshaped(x, [...rows, groups, x.shape[rows.length] / groups]);
  return transposed(cut, [rows.length, ...rows.keys(), rows.length + 1]);
}

/** A convolution or its transpose. Groups become a batch of convolutions, whose results are then interleaved. */
function slideFilter(x: Operand, filter: Operand, window: Window, backward: boolean, out: Operand): void {
  const {groups, channelsFirst} = window;
  const channels = backward ? window.inChannels : window.outChannels;
  const weights = groupsFirst(filter, groups);
  const multiply = (tiling: Tiling, into: Operand): void =>
    multiplyTiles(
      tiling,
      aligned(groupsFirst(readImage(x, window), groups)),
      aligned(backward ? swapLastAxes(weights) : weights, 2),
      into,
    );
  const tiling = tilingOf(window, backward, channels / groups);
  if (groups === 1) return multiply(tiling, out);
  const sums = temporary([groups, window.batch, tiling.rows / window.batch, tiling.columns]);
  multiply({...tiling, groups, channelsFirst: false}, sums);
  const view = transposedView(sums.shape, channelsFirst ? [1, 0, 3, 2] : [1, 2, 0, 3]);
  if (!out.epilogue) return stridedCopy(sums, view, out);
  computeChain(withHead(reshaped(gathered(sums, view), out.shape), out.epilogue), out);
}

export function convolve(
  {x, filter}: Each<ConvolutionInputs, Operand>,
  attrs: WindowAttrs,
  out: Operand,
): void {
  const window = convolutionWindow(x.shape, filter.shape, attrs);
  if (window.groups === 1 || window.groups < window.inChannels)
    return slideFilter(x, filter, window, false, out);
  slideChannels(repeatChannels(readImage(x, window), window.outChannels), filter, window, false, out);
}

export function convolveBackward(
  {dy, filter}: {dy: Operand; filter: Operand},
  attrs: WindowAttrs,
  out: Operand,
): void {
  const window = convolutionWindow(out.shape, filter.shape, attrs);
  const {groups, inChannels, outChannels} = window;
  if (groups === 1 || groups !== inChannels || groups !== outChannels)
    return slideFilter(dy, filter, window, true, out);
  slideChannels(readImage(dy, window), filter, window, true, out);
}

/** An image with its channels last, and each repeated to give `channels` of them. */
export function repeatChannels(image: Operand, channels: number): Operand {
  const given = image.shape[image.shape.length - 1];
  const repeated = gathered(image, {shape: [image.block.size, channels / given], offset: 0, strides: [1, 0]});
  return reshaped(repeated, [...image.shape.slice(0, -1), channels]);
}

/** A depthwise convolution with one output channel for each channel of `image`. */
export function slideChannels(
  image: Operand,
  filter: Operand,
  window: Window,
  backward: boolean,
  out: Operand,
): void {
  const weights = reshaped(filter, [sizeOf(window.filter), window.outChannels]);
  depthwiseTiles(tilingOf(window, backward, window.outChannels), aligned(image), aligned(weights), out);
}

export function convolveDepthwise(
  {x, filter}: Each<ConvolutionInputs, Operand>,
  attrs: WindowAttrs,
  out: Operand,
): void {
  const window = depthwiseWindow(x.shape, filter.shape, attrs);
  slideChannels(repeatChannels(readImage(x, window), window.outChannels), filter, window, false, out);
}

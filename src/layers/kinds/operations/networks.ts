// The functions of keras.ops for networks and images.
import {parseAxes} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor2D, Tensor4D} from '../../../core/types.js';
import {
  DepthToSpace,
  ExtractImagePatches,
  SpaceToDepth,
} from '../../../formats/tensorflow/executors/blocks.js';
import {
  ResizeArea,
  ResizeBicubic,
  ScaleAndTranslate,
} from '../../../formats/tensorflow/executors/resizing.js';
import {clipByValue, elu, relu, sigmoid} from '../../../ops/activation.js';
import {add, div, mul, sub} from '../../../ops/arithmetic.js';
import {oneHot} from '../../../ops/gathering.js';
import {resizeBilinear, resizeNearestNeighbor} from '../../../ops/image/resizing.js';
import {transform} from '../../../ops/image/warping.js';
import {greater, where} from '../../../ops/logic.js';
import * as math from '../../../ops/math.js';
import {pad} from '../../../ops/padding.js';
import {avgPool, avgPool3d, maxPool, maxPool3d} from '../../../ops/pooling.js';
import {max, mean} from '../../../ops/reduction.js';
import {expandDims, squeeze} from '../../../ops/shaping.js';
import {slice, split} from '../../../ops/slicing.js';
import {moments} from '../../../ops/statistics.js';
import {attention} from '../../../ops/transformer.js';
import {choice, perAxis} from '../../engine/options.js';
import {listOf} from '../../engine/types.js';
import {
  binaryCrossentropy,
  binaryCrossentropyFromLogits,
  categoricalCrossentropy,
  categoricalCrossentropyFromLogits,
  type LossOrMetricFn,
  sparseCategoricalCrossentropy,
  sparseCategoricalCrossentropyFromLogits,
} from '../../training/losses.js';
import {maskScores} from '../activations.js';
import {allOf, causalMask} from '../attention/scores.js';
import {fromHsv, gray, toHsv} from '../colors.js';
import {convolveDepthwise} from '../convolution/depthwise.js';
import {convolve2D, convolve3D} from '../convolution/plain.js';
import {cropToProportions, type Size} from '../images.js';
import {alignedWith} from '../normalization.js';
import {fromChannelsLast, onOneRow, toChannelsLast} from '../spatial.js';
import {execute} from './arrays.js';
import {
  as,
  type Axes,
  float,
  integers,
  moveAxis,
  type Operator,
  operator,
  operatorGroup,
  table,
  X,
} from './operator.js';

type Lengths = number | number[];

/** Runs a function of batches with channels last on any images. */
function onImages(
  x: Tensor,
  format: string | undefined,
  compute: (images: Tensor4D) => Tensor,
  rank = x.rank,
): Tensor {
  if (x.rank < rank) return squeeze(onImages(expandDims(x, 0), format, compute), [0]);
  const order = /^(channels_?[fF]irst|NC)/.test(format ?? '') ? 'channelsFirst' : 'channelsLast';
  return fromChannelsLast(compute(toChannelsLast(x, order) as Tensor4D), order);
}

function eachAxis(lengths: Lengths, {rank}: Tensor): number[] {
  return perAxis(rank - 2).read(listOf(lengths).length === 1 ? listOf(lengths)[0] : lengths, 'a window');
}

function paddingOf(padding = 'valid'): 'valid' | 'same' {
  return choice('valid', 'same').read(`${padding}`.toLowerCase() as 'valid', 'padding');
}

export function pooled(
  kind: 'max' | 'avg',
  x: Tensor,
  size: Lengths,
  strides = size,
  padding?: string,
  format?: string,
): Tensor {
  return onImages(x, format, (images) => {
    const [flat, deep] = kind === 'max' ? [maxPool, maxPool3d] : [avgPool, avgPool3d];
    const pool = (input: Tensor, ...row: number[]): Tensor =>
      ((x.rank === 5 ? deep : flat) as typeof maxPool)(
        input as never,
        [...row, ...eachAxis(size, x)] as never,
        [...row, ...eachAxis(strides, x)] as never,
        paddingOf(padding),
      );
    return x.rank === 3 ? onOneRow(images, (image) => pool(image, 1)) : pool(images);
  });
}

export function convolved(
  isDepthwise: boolean,
  x: Tensor,
  kernel: unknown,
  strides: Lengths = 1,
  padding?: string,
  format?: string,
  dilations: Lengths = 1,
): Tensor {
  const convolve = isDepthwise ? convolveDepthwise : x.rank === 5 ? convolve3D : convolve2D;
  const pass = {
    strides: eachAxis(strides, x),
    dilations: eachAxis(dilations, x),
    pad: paddingOf(padding),
    activation: 'linear',
  } as const;
  return onImages(float(x), format, (images) => convolve(images, float(kernel), pass));
}

/** As `tf.image.resize`. */
export function resized(
  x: Tensor,
  size: Size,
  method = 'bilinear',
  antialias = false,
  format?: string,
): Tensor {
  const resize = (images: Tensor4D): Tensor => {
    if (method === 'nearest') return resizeNearestNeighbor(images, size, false, true);
    if (method === 'bilinear' && !antialias)
      return resizeBilinear(float(images) as Tensor4D, size, false, true);
    if (method === 'area') return execute(ResizeArea, [images, integers(size)]);
    if (method === 'bicubic' && !antialias)
      return execute(ResizeBicubic, [images, integers(size)], {half_pixel_centers: true});
    const scales = float(size.map((length, axis) => length / images.shape[axis + 1]));
    const kernel_type = method === 'bilinear' ? 'triangle' : method === 'bicubic' ? 'keyscubic' : method;
    return execute(ScaleAndTranslate, [images, integers(size), scales, float([0, 0])], {
      kernel_type,
      antialias,
    });
  };
  return onImages(x, format, resize, 4);
}

export function patches(
  x: Tensor,
  size: Lengths,
  strides = size,
  rates: Lengths = 1,
  padding?: string,
  format?: string,
): Tensor {
  const extract = (images: Tensor): Tensor => {
    const [ksizes, steps, spacings] = [size, strides, rates].map((lengths) =>
      listOf(lengths).length === 4 ? listOf(lengths) : [1, ...eachAxis(lengths, images), 1],
    );
    return execute(ExtractImagePatches, [images], {
      ksizes,
      strides: steps,
      rates: spacings,
      padding: paddingOf(padding).toUpperCase(),
    });
  };
  return onImages(x, format, extract, 4);
}

/** Adds margins to images, or with negative ones cuts them off. Two of an axis's margins and its length give the third. */
export function framed(
  x: Tensor,
  sign: number,
  [top, left, bottom, right, height, width]: (number | undefined)[],
  format?: string,
): Tensor {
  const frame = (images: Tensor4D): Tensor => {
    const margins = [
      [top, bottom, height],
      [left, right, width],
    ].map(([before, after, length], axis): [number, number] => {
      const total = sign * ((length as number) - images.shape[axis + 1]);
      return [before ?? total - (after as number), after ?? total - (before as number)];
    });
    if (sign > 0) return pad(images, [[0, 0], ...margins, [0, 0]]);
    const lengths = margins.map(([before, after], axis) => images.shape[axis + 1] - before - after);
    return slice(images, [0, margins[0][0], margins[1][0], 0], [-1, ...lengths, -1]);
  };
  return onImages(x, format, frame, 4);
}

export function normalized(
  x: Tensor,
  center: unknown,
  variance: unknown,
  offset: unknown = 0,
  scale: unknown = 1,
  epsilon = 1e-3,
): Tensor {
  return add(
    mul(sub(x, float(center)), mul(math.rsqrt(add(float(variance), epsilon)), float(scale))),
    float(offset),
  );
}

export function blocks(isToSpace: boolean, x: Tensor, side: number, format?: string): Tensor {
  return onImages(x, format, (images) =>
    execute(isToSpace ? DepthToSpace : SpaceToDepth, [images], {block_size: side}),
  );
}

function attend(
  query: Tensor,
  key: Tensor,
  value: Tensor,
  bias?: Tensor,
  mask?: Tensor,
  scale?: number,
  isCausal?: boolean,
): Tensor {
  const [q, k, v] = [query, key, value].map((x) => moveAxis(float(x), 1, 2));
  const seen = allOf([mask, isCausal ? causalMask(query.shape[1] as number, key.shape[1] as number) : null]);
  const options = {bias: seen ? maskScores(bias ?? 0, seen) : bias, scale};
  return moveAxis(attention(q, k, v, options), 2, 1);
}

function entropy(forms: LossOrMetricFn[]): Operator {
  return operator('*target *output fromLogits', (target: unknown, output: Tensor, fromLogits = false) =>
    forms[Number(fromLogits)](float(target), output),
  );
}

export const NetworkOperations = operatorGroup('NetworkOperations', () => ({
  celu: operator(`${X} alpha`, (x: Tensor, alpha = 1) => mul(elu(div(x, alpha)), alpha)),
  glu: operator(`${X} axis`, (x: Tensor, axis = -1) =>
    split<Tensor>(x, 2, axis).reduce((a, b) => mul(a, sigmoid(b))),
  ),
  hardShrink: operator(`${X} threshold`, (x: Tensor, least = 0.5) =>
    where(greater(math.abs(x), least), x, 0),
  ),
  softShrink: operator(`${X} threshold`, (x: Tensor, least = 0.5) => sub(x, clipByValue(x, -least, least))),
  squareplus: operator(`${X} b`, (x: Tensor, b = 4) => mul(add(x, math.sqrt(add(math.square(x), b))), 0.5)),
  sparsePlus: operator(X, (x: Tensor) => where(greater(x, 1), x, mul(math.square(relu(add(x, 1))), 0.25))),
  threshold: operator(`${X} threshold defaultValue`, (x: Tensor, least: number, otherwise: number) =>
    where(greater(x, least), x, otherwise),
  ),
  moments: operator(`${X} axes keepdims`, (...args: [Tensor, Axes, boolean]) =>
    Object.values(moments(...args)),
  ),
  batchNorm: operator(`${X} *mean *variance *offset *scale axis epsilon`, (x: Tensor, ...args: unknown[]) => {
    const [center, variance, offset, scale] = args
      .slice(0, 4)
      .map((one) =>
        one == null ? undefined : alignedWith(x, parseAxes(args[4] as number, x.rank), float(one)),
      );
    return normalized(x, center, variance, offset, scale, args[5] as number);
  }),
  layerNorm: operator(
    `${X} *gamma *beta axis epsilon`,
    (x: Tensor, gamma: unknown, beta: unknown, axes: Axes = -1, epsilon = 1e-7) => {
      const [offset, scale] = [beta, gamma].map((one) =>
        one == null ? undefined : alignedWith(x, parseAxes(axes, x.rank), float(one)),
      );
      const {mean: center, variance} = moments(x, axes, true);
      return normalized(x, center, variance, offset, scale, epsilon);
    },
  ),
  rMSNorm: operator(
    `${X} *scale axis epsilon`,
    (x: Tensor, scale: unknown, axes: Axes = -1, epsilon = 1e-7) =>
      normalized(x, 0, mean(math.square(x), axes, true), 0, scale, epsilon),
  ),
  ...table(
    {maxPool: 'max', averagePool: 'avg'} as const,
    `${X} poolSize strides padding dataFormat`,
    (kind) => pooled.bind(null, kind),
  ),
  ...table(
    {conv: false, depthwiseConv: true},
    `${X} *kernel strides padding dataFormat dilationRate`,
    (isDepthwise) => convolved.bind(null, isDepthwise),
  ),
  separableConv: operator(
    `${X} *depthwiseKernel *pointwiseKernel strides padding dataFormat dilationRate`,
    (x: Tensor, first: unknown, second: unknown, ...rest: [Lengths, string, string, Lengths]) =>
      convolved(false, convolved(true, x, first, ...rest), second, 1, 'valid', rest[2]),
  ),
  ...table({depthToSpace: true, spaceToDepth: false}, `${X} blockSize dataFormat`, (isToSpace) =>
    blocks.bind(null, isToSpace),
  ),
  dotProductAttention: operator('*query *key *value *bias *mask *scale isCausal', attend),
  multiHot: operator(`${X} numClasses dtype`, (x: Tensor, depth: number, dtype?: string) =>
    as(max(oneHot(integers(x), depth, 1, 0, 'float32'), Math.min(1, x.rank - 1)), dtype),
  ),
  binaryCrossentropy: entropy(
    [binaryCrossentropy, binaryCrossentropyFromLogits].map(
      (f) => (a, b) => f(expandDims(a, -1), expandDims(b, -1)),
    ),
  ),
  categoricalCrossentropy: entropy([categoricalCrossentropy, categoricalCrossentropyFromLogits]),
  sparseCategoricalCrossentropy: entropy([
    sparseCategoricalCrossentropy,
    sparseCategoricalCrossentropyFromLogits,
  ]),
  resize: operator(
    `${X} size interpolation antialias dataFormat cropToAspectRatio fillMode fillValue`,
    (x: Tensor, size: Size, method: string, antialias: boolean, format: string, crops: boolean) =>
      resized(
        crops ? onImages(x, format, (images) => cropToProportions(images, size), 4) : x,
        size,
        method,
        antialias,
        format,
      ),
  ),
  extractPatches: operator(`${X} size strides dilationRate padding dataFormat`, patches),
  padImages: operator(
    `${X} dataFormat topPadding leftPadding bottomPadding rightPadding targetHeight targetWidth`,
    (x: Tensor, format: string, ...margins: number[]) => framed(x, 1, margins, format),
  ),
  cropImages: operator(
    `${X} dataFormat topCropping leftCropping bottomCropping rightCropping targetHeight targetWidth`,
    (x: Tensor, format: string, ...margins: number[]) => framed(x, -1, margins, format),
  ),
  affineTransform: operator(
    `${X} *transform interpolation fillMode fillValue dataFormat`,
    (
      x: Tensor,
      matrices: unknown,
      method: 'bilinear' = 'bilinear',
      mode?: 'constant',
      value?: number,
      format?: string,
    ) =>
      onImages(
        x,
        format,
        (images) => transform(images, float(matrices).reshape([-1, 8]) as Tensor2D, method, mode, value),
        4,
      ),
  ),
  ...table(
    {rGBToGrayscale: gray, rGBToHSV: toHsv, hSVToRGB: fromHsv},
    `${X} dataFormat`,
    (f) => (x: Tensor, format?: string) => onImages(float(x), format, f, 4),
  ),
}));

// The descriptions of windows that TensorFlow.js gives to the authors of kernels.
import {fail} from '../../core/errors.js';
import {op} from '../../core/operation.js';
import {
  checkRounding,
  type DataFormat,
  givenPadding,
  isAllOnes,
  isChannelsFirst,
  type Padding,
  type Pair,
  perAxis,
  type RoundingMode,
  slideWindow,
  type Triple,
} from '../../contracts/geometry/window.js';

export {getImageCenter} from '../../contracts/geometry/resampling.js';
export {type ExplicitPadding, isAllOnes as tupleValuesAreOne} from '../../contracts/geometry/window.js';

type Shape4D = [number, number, number, number];
type Shape5D = [number, number, number, number, number];
type Layout = 'channelsFirst' | 'channelsLast';
type Measure = 'in' | 'out' | 'stride' | 'dilation' | 'filter' | 'effectiveFilter';

export type PadInfo = Record<'top' | 'left' | 'right' | 'bottom', number> & {
  type: 'SAME' | 'VALID' | 'NUMBER' | 'EXPLICIT';
};
export type PadInfo3D = PadInfo & {front: number; back: number};

type Info<Axis extends string, Shape, Pad> = Record<
  `${Measure}${Axis}` | 'batchSize' | 'inChannels' | 'outChannels',
  number
> &
  Record<'inShape' | 'outShape' | 'filterShape', Shape> & {dataFormat: Layout; padInfo: Pad};

export type Conv2DInfo = Info<'Height' | 'Width', Shape4D, PadInfo>;
export type Conv3DInfo = Info<'Depth' | 'Height' | 'Width', Shape5D, PadInfo3D>;

const AXES = [
  ['Depth', 'front', 'back'],
  ['Height', 'top', 'bottom'],
  ['Width', 'left', 'right'],
];

function describeWindow<T>(
  inShape: number[],
  filterShape: number[],
  strides: number | number[],
  dilations: number | number[],
  pad: Padding,
  dimRoundingMode: RoundingMode | undefined,
  depthwise: boolean,
  dataFormat: Layout,
): T {
  if (dataFormat !== 'channelsFirst' && dataFormat !== 'channelsLast')
    fail(`'${dataFormat}' is not a data format.`);
  const rank = filterShape.length - 2;
  const letters = 'DHW'.slice(-rank);
  const channelsFirst = dataFormat === 'channelsFirst';
  const window = slideWindow(
    inShape,
    filterShape.slice(0, rank),
    {
      strides,
      dilations,
      pad,
      dimRoundingMode: typeof pad === 'string' ? undefined : dimRoundingMode,
      dataFormat: (channelsFirst ? `NC${letters}` : `N${letters}C`) as DataFormat,
    },
    filterShape[rank + 1] * (depthwise ? inShape[channelsFirst ? 1 : rank + 1] : 1),
  );
  const sides =
    pad === 'same'
      ? window.padBefore.map((before, axis) => [before, window.padAfter[axis]])
      : givenPadding(pad, rank, channelsFirst);
  const type =
    pad === 'same'
      ? 'SAME'
      : sides.flat().every((side) => side === 0)
        ? 'VALID'
        : Array.isArray(pad)
          ? 'EXPLICIT'
          : 'NUMBER';
  const padInfo: Record<string, unknown> = {type};
  const {batch: batchSize, inChannels, outChannels, outShape} = window;
  const info: Record<string, unknown> = {
    batchSize,
    dataFormat,
    inChannels,
    outChannels,
    padInfo,
    inShape,
    outShape,
    filterShape,
  };
  AXES.slice(-rank).forEach(([name, before, after], axis) => {
    [padInfo[before], padInfo[after]] = sides[axis];
    info[`in${name}`] = window.input[axis];
    info[`out${name}`] = window.output[axis];
    info[`stride${name}`] = window.strides[axis];
    info[`dilation${name}`] = window.dilations[axis];
    info[`filter${name}`] = window.filter[axis];
    info[`effectiveFilter${name}`] = (window.filter[axis] - 1) * window.dilations[axis] + 1;
  });
  return info as T;
}

/** The geometry of a convolution of two axes. */
export function computeConv2DInfo(
  inShape: Shape4D,
  filterShape: Shape4D,
  strides: Pair | number,
  dilations: Pair | number,
  pad: Padding,
  roundingMode?: RoundingMode,
  depthwise = false,
  dataFormat: Layout = 'channelsLast',
): Conv2DInfo {
  return describeWindow(inShape, filterShape, strides, dilations, pad, roundingMode, depthwise, dataFormat);
}

/** The geometry of a convolution of three axes. */
export function computeConv3DInfo(
  inShape: Shape5D,
  filterShape: Shape5D,
  strides: Triple | number,
  dilations: Triple | number,
  pad: 'same' | 'valid' | number,
  depthwise = false,
  dataFormat: Layout = 'channelsLast',
  roundingMode?: RoundingMode,
): Conv3DInfo {
  return describeWindow(inShape, filterShape, strides, dilations, pad, roundingMode, depthwise, dataFormat);
}

/** The geometry of a pool of two axes. */
export function computePool2DInfo(
  inShape: Shape4D,
  filterSize: Pair | number,
  strides: Pair | number,
  dilations: Pair | number,
  pad: Padding,
  roundingMode?: RoundingMode,
  dataFormat: Layout = 'channelsLast',
): Conv2DInfo {
  const channels = inShape[dataFormat === 'channelsFirst' ? 1 : 3];
  return describeWindow(
    inShape,
    [...perAxis(filterSize, 2, 'filter size'), channels, channels],
    strides,
    dilations,
    pad,
    roundingMode,
    false,
    dataFormat,
  );
}

/** The geometry of a pool of three axes. */
export function computePool3DInfo(
  inShape: Shape5D,
  filterSize: Triple | number,
  strides: Triple | number,
  dilations: Triple | number,
  pad: 'same' | 'valid' | number,
  roundingMode?: RoundingMode,
  dataFormat: 'NDHWC' | 'NCDHW' = 'NDHWC',
): Conv3DInfo {
  const [channels, layout] = isChannelsFirst(dataFormat, 3)
    ? [inShape[1], 'channelsFirst' as const]
    : [inShape[4], 'channelsLast' as const];
  return describeWindow(
    inShape,
    [...perAxis(filterSize, 3, 'filter size'), channels, channels],
    strides,
    dilations,
    pad,
    roundingMode,
    false,
    layout,
  );
}

/** The geometry of a greyscale dilation. */
export function computeDilation2DInfo(
  inputShape: Shape4D,
  filterShape: [number, number, number],
  strides: Pair | number,
  pad: 'same' | 'valid' | number,
  dataFormat: 'NHWC' = 'NHWC',
  dilations: Pair | number,
): Conv2DInfo {
  return describeWindow(
    inputShape,
    [...filterShape, inputShape[3]],
    strides,
    dilations,
    pad,
    undefined,
    false,
    convertConv2DDataFormat(dataFormat),
  );
}

/** The padding that keeps the length of the first axis of `inputShape`. */
export function computeDefaultPad(
  inputShape: [number, number] | Shape4D,
  fieldSize: number,
  stride: number,
  dilation = 1,
): number {
  return Math.floor(((inputShape[0] - 1) * (stride - 1) + (fieldSize - 1) * dilation) / 2);
}

/** Says whether a window has no strides or no dilations. */
export function eitherStridesOrDilationsAreOne(
  strides: number | number[],
  dilations: number | number[],
): boolean {
  return isAllOnes(strides) || isAllOnes(dilations);
}

/** Says whether each stride or dilation is above zero. */
export function stridesOrDilationsArePositive(values: number | number[]): boolean {
  return [values].flat().every((value) => value > 0);
}

/** A data format by the name that `Conv2DInfo` gives it. */
export function convertConv2DDataFormat(dataFormat: 'NHWC' | 'NCHW'): Layout {
  return isChannelsFirst(dataFormat, 2) ? 'channelsFirst' : 'channelsLast';
}

/** Refuses a rounding mode beside a padding that is not in whole numbers. */
export function checkPadOnDimRoundingMode(
  opDesc: string,
  pad: Padding,
  dimRoundingMode?: RoundingMode,
): void {
  op(opDesc, checkRounding)(pad, dimRoundingMode);
}

// What layers over one, two or three spatial axes share. They compute with the channels last.
import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import {transpose} from '../../ops/movement.js';
import {type ArgsFor, BuiltIn, withOptions} from '../engine/built-in.js';
import {dataFormat, extra} from '../engine/options.js';
import {axesFrom, type Kwargs, type Shape} from '../engine/types.js';

export type DataFormat = 'channelsLast' | 'channelsFirst';

export function toChannelsLast(x: Tensor, format: DataFormat): Tensor {
  return format === 'channelsLast' ? x : transpose(x, [0, ...axesFrom(2, x.rank), 1]);
}

export function fromChannelsLast(x: Tensor, format: DataFormat): Tensor {
  return format === 'channelsLast' || x.rank < 3
    ? x
    : transpose(x, [0, x.rank - 1, ...axesFrom(1, x.rank - 1)]);
}

/** A shape taken apart. */
export interface Image {
  lengths: Shape;
  channels: number | null;
}

export function imageOf(shape: Shape, format: DataFormat): Image {
  return format === 'channelsLast'
    ? {lengths: shape.slice(1, -1), channels: shape[shape.length - 1]}
    : {lengths: shape.slice(2), channels: shape[1]};
}

export function shapeOf(batch: number | null, {lengths, channels}: Image, format: DataFormat): Shape {
  return format === 'channelsLast' ? [batch, ...lengths, channels] : [batch, channels, ...lengths];
}

/** Maps each length that is known. */
export function mapLengths(lengths: Shape, map: (length: number, axis: number) => number): Shape {
  return lengths.map((length, axis) => (length == null ? null : map(length, axis)));
}

/** How many places a window takes along each axis. */
export function windowCounts(lengths: Shape, sizes: number[], strides: number[], padding: string): Shape {
  return mapLengths(lengths, (length, axis) => {
    const room = padding === 'valid' ? length - sizes[axis] + 1 : length;
    if (room < 1) fail(`a window of [${sizes}] does not fit in an input of [${lengths}].`);
    return Math.ceil(room / strides[axis]);
  });
}

/** Runs a function of images on sequences, as images of one row. */
export function onOneRow(x: Tensor, compute: (image: Tensor) => Tensor): Tensor {
  const [batch, ...rest] = x.shape;
  const result = compute(x.reshape([batch, 1, ...rest]));
  return result.reshape([batch, ...result.shape.slice(2)]);
}

const SpatialOptions = withOptions(BuiltIn, (rank) => ({
  dataFormat: rank === 1 ? extra(dataFormat) : dataFormat,
}));

export class Spatial extends SpatialOptions {
  constructor(args: ArgsFor<typeof SpatialOptions> = {}) {
    super(args);
    this.inputSpec = [{ndim: this.rank + 2}];
  }

  protected outputImage(image: Image): Image {
    return image;
  }

  protected forwardImage(x: Tensor, _kwargs: Kwargs): Tensor {
    return x;
  }

  protected override outputShapeFor(shape: Shape): Shape {
    return shapeOf(shape[0], this.outputImage(imageOf(shape, this.dataFormat)), this.dataFormat);
  }

  protected override forward(x: Tensor, kwargs: Kwargs): Tensor {
    return fromChannelsLast(this.forwardImage(toChannelsLast(x, this.dataFormat), kwargs), this.dataFormat);
  }
}

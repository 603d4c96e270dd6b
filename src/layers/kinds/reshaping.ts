import {resolveShape, sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {tile, transpose} from '../../ops/movement.js';
import {BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {checked, dataFormat, extra, positive} from '../engine/options.js';
import type {Shape} from '../engine/types.js';
import {toChannelsLast} from './spatial.js';

/** A layer that only moves elements about, whatever their dtype. */
class Moving extends BuiltIn {
  protected override needsFloats = false;
}

export class IdentityLayer extends Moving {
  static override className = 'IdentityLayer';
  override supportsMasking = true;
}

export class Flatten extends withOptions(Moving, () => ({dataFormat: extra(dataFormat)})) {
  static override className = 'Flatten';

  protected override outputShapeFor([batch, ...example]: Shape): Shape {
    return [batch, example.includes(null) ? null : sizeOf(example as number[])];
  }

  protected override forward(x: Tensor): Tensor {
    return (x.rank > 2 ? toChannelsLast(x, this.dataFormat) : x).reshape([
      x.shape[0],
      sizeOf(x.shape.slice(1)),
    ]);
  }
}

const targetShape = checked<Shape>(
  'a list of whole numbers, with at most one left open',
  (shape) =>
    Array.isArray(shape) &&
    shape.every((length) => Number.isInteger(length ?? 0)) &&
    shape.filter((length) => (length ?? -1) < 0).length < 2,
);

export class Reshape extends withOptions(Moving, () => ({
  targetShape: {
    read: (shape: Shape, name: string) =>
      targetShape.read(shape, name).map((length) => ((length ?? -1) < 0 ? null : length)),
  },
})) {
  static override className = 'Reshape';

  protected override outputShapeFor([batch, ...example]: Shape): Shape {
    if (example.includes(null)) return [batch, ...this.targetShape];
    return [
      batch,
      ...resolveShape(
        this.targetShape.map((length) => length ?? -1),
        example as number[],
      ),
    ];
  }

  protected override forward(x: Tensor): Tensor {
    return x.reshape(this.outputShapeFor(x.shape) as number[]);
  }
}

export class Permute extends withOptions(Moving, () => ({
  dims: checked<number[]>(
    'an order of the axes, counted from 1',
    (dims) => Array.isArray(dims) && dims.every((_, index) => dims.includes(index + 1)),
  ),
})) {
  static override className = 'Permute';
  override inputSpec = [{ndim: this.dims.length + 1}];

  protected override outputShapeFor(shape: Shape): Shape {
    return [0, ...this.dims].map((axis) => shape[axis]);
  }

  protected override forward(x: Tensor): Tensor {
    return transpose(x, [0, ...this.dims]);
  }
}

export class RepeatVector extends withOptions(Moving, () => ({n: positive})) {
  static override className = 'RepeatVector';
  override inputSpec = [{ndim: 2}];

  protected override outputShapeFor([batch, features]: Shape): Shape {
    return [batch, this.n, features];
  }

  protected override forward(x: Tensor): Tensor {
    return tile(x.reshape([x.shape[0], 1, x.shape[1] as number]), [1, this.n, 1]);
  }
}

/** Makes each example a vector. */
export const flatten = factory(Flatten);
/** Gives each example another shape. */
export const reshape = factory(Reshape);
/** Reorders the axes of each example. */
export const permute = factory(Permute);
/** Repeats each vector `n` times, as a sequence. */
export const repeatVector = factory(RepeatVector);
/** Passes its input on. */
export const identity = factory(IdentityLayer);

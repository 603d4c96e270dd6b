import {fail} from '../../core/errors.js';
import {parseAxis, sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {add as addOp, maximum as maximumOp, minimum as minimumOp, mul, sub} from '../../ops/arithmetic.js';
import {ones} from '../../ops/filling.js';
import {concat} from '../../ops/joining.js';
import {logicalAnd, logicalOr, where} from '../../ops/logic.js';
import {matMul} from '../../ops/matmul.js';
import {transpose} from '../../ops/movement.js';
import {BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {flag, oneOrMore, or, whole} from '../engine/options.js';
import {axesFrom, fits, type Kwargs, listOf, type Mask, type Shape, shapesOf, show} from '../engine/types.js';
import {l2Normalize} from './unit-length.js';

abstract class Merge extends BuiltIn {
  override supportsMasking = true;

  protected abstract mergeShapes(shapes: Shape[]): Shape;

  override computeOutputShape(inputShape: Shape | Shape[]): Shape {
    return this.mergeShapes(shapesOf(inputShape));
  }

  override build(inputShape: Shape | Shape[]): void {
    if (shapesOf(inputShape).length < 2 && !this.keras) fail('it needs a list of two inputs or more.');
    this.computeOutputShape(inputShape);
  }

  /** A step counts if it does in every input that has a mask. In Keras 3 it counts if it does in any input. */
  override computeMask(_inputs: Tensor | Tensor[], mask?: Mask | Mask[]): Mask {
    const all = listOf(mask);
    const masks = all.filter((one) => one != null);
    if (masks.length === 0 || (this.keras === 3 && masks.length < all.length)) return null;
    return masks.reduce((a, b) => (this.keras === 3 ? logicalOr(a, b) : logicalAnd(a, b)));
  }
}

/** A shape with ones after its batch axis, so that it has a given rank. */
function widened<Length>([batch, ...example]: Length[], rank: number): (Length | number)[] {
  return [batch, ...new Array<number>(rank - 1 - example.length).fill(1), ...example];
}

abstract class Elementwise extends Merge {
  protected abstract readonly combine: (a: Tensor, b: Tensor) => Tensor;
  /** What Keras 3 puts in the place of a masked step, in the layers that leave those out. */
  protected readonly neutral?: number;

  protected mergeShapes(shapes: Shape[]): Shape {
    const rank = Math.max(...shapes.map(({length}) => length));
    return shapes
      .map((shape) => widened(shape, rank))
      .reduce((merged, shape) =>
        merged.map((length, axis) => {
          const other = shape[axis];
          if (length === 1 || other === 1) return length === 1 ? other : length;
          if (length == null || other == null) return null;
          return length === other
            ? length
            : fail(`the shapes of its inputs do not broadcast: ${show(shapes)}.`);
        }),
      );
  }

  protected override forwardAll(inputs: Tensor[], {masks}: Kwargs): Tensor {
    const rank = Math.max(...inputs.map((x) => x.rank));
    const aligned = inputs.map((x) => (x.rank < rank ? x.reshape(widened(x.shape, rank)) : x));
    const {neutral} = this;
    if (this.keras !== 3 || !masks || neutral == null) return aligned.reduce((a, b) => this.combine(a, b));
    const masked = (x: Tensor, mask: Mask, otherwise: Tensor | number): Tensor =>
      mask ? where(mask.reshape([...mask.shape, 1]), x, otherwise) : x;
    const merged = aligned
      .map((x, index) => masked(x, masks[index], neutral))
      .reduce((a, b) => this.combine(a, b));
    return masked(merged, this.computeMask(inputs, masks), Number.isFinite(neutral) ? 0 : aligned[0]);
  }
}

export class Add extends Elementwise {
  static override className = 'Add';
  protected readonly combine = addOp;
}

export class Subtract extends Elementwise {
  static override className = 'Subtract';
  protected readonly combine = sub;
}

export class Multiply extends Elementwise {
  static override className = 'Multiply';
  protected readonly combine = mul;
  protected override readonly neutral = 1;
}

export class Maximum extends Elementwise {
  static override className = 'Maximum';
  protected readonly combine = maximumOp;
  protected override readonly neutral = -Infinity;
}

export class Minimum extends Elementwise {
  static override className = 'Minimum';
  protected readonly combine = minimumOp;
  protected override readonly neutral = Infinity;
}

export class Average extends Add {
  static override className = 'Average';

  protected override forwardAll(inputs: Tensor[], kwargs: Kwargs): Tensor {
    return mul(super.forwardAll(inputs, kwargs), 1 / inputs.length);
  }
}

export class Concatenate extends withOptions(Merge, () => ({axis: or(whole, -1)})) {
  static override className = 'Concatenate';

  protected mergeShapes(shapes: Shape[]): Shape {
    const axis = parseAxis(this.axis, shapes[0].length);
    return shapes.reduce((merged, shape) => {
      if (!fits(shape, merged.with(axis, null)))
        fail(`its inputs may differ only along axis ${this.axis}, but are ${show(shapes)}.`);
      const [a, b] = [merged[axis], shape[axis]];
      return merged
        .map((length, index) => length ?? shape[index])
        .with(axis, a == null || b == null ? null : a + b);
    });
  }

  override computeMask(inputs: Tensor | Tensor[], mask?: Mask | Mask[]): Mask {
    const [list, masks] = [listOf(inputs), listOf(mask)];
    if (!masks.some(Boolean)) return null;
    const full = list.map((x, index) => masks[index] ?? ones(x.shape.slice(0, -1), 'bool'));
    const axis = parseAxis(this.axis, list[0].rank);
    return axis < list[0].rank - 1 ? concat(full, axis) : super.computeMask(inputs, full);
  }

  protected override forwardAll(inputs: Tensor[]): Tensor {
    return concat(inputs, this.axis);
  }
}

export class Dot extends withOptions(Merge, () => ({axes: oneOrMore(whole), normalize: flag(false)})) {
  static override className = 'Dot';

  private axesFor(shapes: Shape[]): number[] {
    if (shapes.length !== 2) fail(`it takes two inputs, but got ${shapes.length}.`);
    const axes = shapes.map(({length}, index) => parseAxis(listOf(this.axes).at(-index) as number, length));
    if (axes.includes(0) || !fits([shapes[0][axes[0]]], [shapes[1][axes[1]]])) {
      fail(`it cannot sum over the axes ${show(axes)} of ${show(shapes)}.`);
    }
    return axes;
  }

  protected mergeShapes(shapes: Shape[]): Shape {
    const axes = this.axesFor(shapes);
    const free = shapes.flatMap((shape, index) =>
      shape.filter((_, axis) => axis > 0 && axis !== axes[index]),
    );
    return [shapes[0][0], ...(free.length > 0 ? free : [1])];
  }

  override computeMask(): Mask {
    return null;
  }

  protected override forwardAll(inputs: Tensor[]): Tensor {
    const shapes = inputs.map(({shape}) => shape);
    const [a, b] = this.axesFor(shapes).map((summed, index) => {
      const x = this.normalize ? l2Normalize(inputs[index], summed) : inputs[index];
      const moved = transpose(x, [...axesFrom(0, x.rank).filter((axis) => axis !== summed), summed]);
      return moved.reshape([x.shape[0], sizeOf(moved.shape.slice(1, -1)), x.shape[summed]]);
    });
    return matMul(a, b, false, true).reshape(this.mergeShapes(shapes) as number[]);
  }
}

/** Adds a list of inputs. */
export const add = factory(Add);
/** Multiplies a list of inputs, element by element. */
export const multiply = factory(Multiply);
/** The mean of a list of inputs. */
export const average = factory(Average);
/** The largest of a list of inputs, element by element. */
export const maximum = factory(Maximum);
/** The smallest of a list of inputs, element by element. */
export const minimum = factory(Minimum);
/** Joins a list of inputs along an axis. */
export const concatenate = factory(Concatenate);
/** The dot products of the examples of two inputs. */
export const dot = factory(Dot);
/** Subtracts the second of two inputs from the first. */
export const subtract = factory(Subtract);

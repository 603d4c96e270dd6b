import type {ConfigDict} from '../../../core/serializable.js';
import type {Tensor} from '../../../core/tensor.js';
import {factory, withOptions} from '../../engine/built-in.js';
import {layerOption} from '../../engine/layer-option.js';
import {serialize} from '../../engine/registry.js';
import {type Kwargs, listOf, type Shape} from '../../engine/types.js';
import {BuiltInCell, type RNNCell, stateShapesOf, type Stepper, stepperOf} from './cell.js';

export const cellOption = layerOption<RNNCell>(
  'a cell with a stateSize',
  (layer) => (layer as RNNCell).stateSize != null,
);

/** The shape of a cell's output: that of its first state, or of the last cell's in a stack. */
export function outputShapeOf(cell: RNNCell, stepShape: Shape): Shape {
  if (!(cell instanceof StackedRNNCells)) return stateShapesOf(cell, stepShape)[0];
  return cell.cells.reduce((shape, inner) => outputShapeOf(inner, shape), stepShape);
}

export class StackedRNNCells extends withOptions(BuiltInCell, () => ({
  cells: {
    read: (cells: (RNNCell | ConfigDict)[], name: string) =>
      listOf(cells).map((cell) => cellOption.read(cell, name)),
    write: (cells: RNNCell[]) => cells.map(serialize),
  },
})) {
  static override className = 'StackedRNNCells';

  override get innerLayers(): RNNCell[] {
    return this.cells;
  }

  /** TensorFlow.js lists the states of the last cell first, and Keras those of the first. */
  private inStateOrder<T>(perCell: T[]): T[] {
    return this.keras ? perCell : [...perCell].reverse();
  }

  get stateSize(): number[] {
    return this.inStateOrder(this.cells).flatMap(({stateSize}) => stateSize);
  }

  protected override buildFor(inputShape: Shape): void {
    this.cells.reduce((shape, cell, index) => {
      cell.ensureBuilt(shape, `RNNCell_${index}`);
      return outputShapeOf(cell, shape);
    }, inputShape);
  }

  begin(kwargs: Kwargs): Stepper {
    const steppers = this.cells.map((cell) => stepperOf(cell, kwargs));
    return {
      project: (x) => steppers[0].project(x),
      step: (x, states) => {
        const left = [...states];
        const given = this.inStateOrder(
          this.inStateOrder(this.cells).map(({stateSize}) => left.splice(0, listOf(stateSize).length)),
        );
        let output = x;
        const next = steppers.map((stepper, index): Tensor[] => {
          const results = stepper.step(index === 0 ? x : stepper.project(output), given[index]);
          [output] = results;
          return results.slice(1);
        });
        return [output, ...this.inStateOrder(next).flat()];
      },
    };
  }
}

/** Several cells as one, each feeding the next. */
export const stackedRNNCells = factory(StackedRNNCells);

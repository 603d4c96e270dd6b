// Layers that have no rule for their output shapes. They are run twice on shapes alone, with other lengths for the unknown ones.
import type {DataType} from '../../../core/dtypes.js';
import {scoped} from '../../../core/scopes.js';
import {sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {tensor} from '../../../ops/creation.js';
import {zeros} from '../../../ops/filling.js';
import {BuiltIn} from '../../engine/built-in.js';
import type {AnyTensors, SymbolicTensor} from '../../engine/layer.js';
import {type Kwargs, listOf, type Shape, shapesOf, unwrap} from '../../engine/types.js';
import {withoutValues} from './shapes-only.js';

/** They are long, so that slices and splits behave as they will later. */
const TRIAL_LENGTHS = [48, 96];

export function trialInput(shape: Shape, trial: number, dtype?: DataType): Tensor {
  return zeros(
    shape.map((known, axis) => known ?? (axis === 0 ? trial + 2 : TRIAL_LENGTHS[trial])),
    dtype,
  );
}

/** A length that changes with the unknown ones is unknown too. */
export function shapesByTrial(run: (trial: number) => Shape[]): Shape | Shape[] {
  const [first, second] = [0, 1].map(run);
  return unwrap(
    first.map((shape, index) =>
      shape.map((length, axis) => (length === second[index][axis] ? length : null)),
    ),
  );
}

/** What a trial found of one tensor. It has values if they follow from shapes alone, as those of `tf.shape(x)[0]` do. */
interface Finding {
  shape: Shape;
  dtype?: DataType;
  values?: number[];
}

/** The most values that are worked out. */
const MOST_VALUES = 64;

/** A function in a Keras graph, which is called in one place. */
export abstract class Probed extends BuiltIn {
  protected override needsFloats = false;
  private sources: SymbolicTensor[] = [];
  readonly findings: Finding[][] = [];

  /** True if its outputs hold the shapes of its inputs. */
  protected abstract get readsShapes(): boolean;

  /** Of a reshape: its target, from those inputs that have values. */
  protected abstract targetShape(known: (Tensor | undefined)[]): number[] | undefined;

  override apply(inputs: AnyTensors, kwargs?: Kwargs): AnyTensors {
    if (!this.built) this.sources = listOf(inputs as SymbolicTensor);
    return super.apply(inputs, kwargs);
  }

  private probe(shapes: Shape[], trial: number): Finding[] {
    const given = shapes.map((_, at): Partial<Finding> => {
      const {sourceLayer, tensorIndex, dtype} = this.sources[at] ?? {};
      return (sourceLayer as Probed | undefined)?.findings?.[trial][tensorIndex] ?? {dtype};
    });
    const known = given.map(({values, shape, dtype}) => values && tensor(values, shape as number[], dtype));
    const inputs = (): Tensor[] => known.map((x, at) => x ?? trialInput(shapes[at], trial, given[at].dtype));
    const outputs = (): Tensor[] => listOf(this.forwardAll(inputs(), {}));
    // The unknown lengths of a reshape's input need not suit its target, as the true ones will.
    const target = shapes[0].includes(null) ? this.targetShape(known) : undefined;
    try {
      const found = withoutValues(() => outputs().map(({shape, dtype}) => ({shape, dtype})));
      const isKnown =
        (this.readsShapes || known.every(Boolean)) && found.every(({shape}) => sizeOf(shape) <= MOST_VALUES);
      if (!isKnown) return found;
      const values = (): number[][] => outputs().map((x) => [...x.dataSync()]);
      return (this.readsShapes ? withoutValues(values) : values()).map((own, at) => ({
        ...found[at],
        values: own,
      }));
    } catch (error) {
      if (!target) throw error;
      return [{shape: target.map((length) => ((length ?? -1) < 0 ? null : length)), dtype: given[0].dtype}];
    }
  }

  override computeOutputShape(inputShape: Shape | Shape[]): Shape | Shape[] {
    return shapesByTrial((trial) => {
      this.findings[trial] = scoped(() => this.probe(shapesOf(inputShape), trial) as never);
      return this.findings[trial].map(({shape}) => shape);
    });
  }
}

// Checks what users give to fit and evaluate, and cuts it into batches.
import {fail} from '../../core/errors.js';
import {keep, scoped} from '../../core/scopes.js';
import {copyIfForeign, isAnyTensor, Tensor, tensorOf} from '../../core/tensor.js';
import {mul} from '../../ops/arithmetic.js';
import {argMax} from '../../ops/reduction.js';
import {show} from '../engine/types.js';
import {countExamples, inOrder, inputsFor, shaped, type Tensors} from '../models/feeding.js';
import {isBuiltIn, isSparse} from './identifiers.js';
import {categoricalCrossentropy} from './losses.js';
import {type Examples, perOutput, type Trainer} from './trainer.js';

/** The weight of each class, by its index. */
export type ClassWeight = Record<number, number>;
export type ClassWeightMap = Record<string, ClassWeight>;
export type ClassWeights = ClassWeight | ClassWeight[] | ClassWeightMap;

function targetsFor({model, losses}: Trainer, data: Tensors): Tensor[] {
  return inOrder(data, model.outputNames, 'target').map((y, index) => {
    const {shape} = model.outputs[index];
    const label = `target for '${model.outputNames[index]}'`;
    // A loss of the user's decides for itself what a target is.
    if (!isBuiltIn(losses[index])) return y.rank === 1 && shape.length > 1 ? y.reshape([y.size, 1]) : y;
    if (isSparse(losses[index])) {
      return shaped(
        y.rank === shape.length - 1 ? y.reshape([...y.shape, 1]) : y,
        shape.with(-1, 1),
        `${label}, which holds class indices,`,
      );
    }
    if (
      (losses[index].like ?? losses[index]) === categoricalCrossentropy &&
      (y.rank === 1 || y.shape.at(-1) === 1)
    ) {
      fail(
        `The ${label} has shape ${show(y.shape)}, but categoricalCrossentropy needs one-hot vectors: use sparseCategoricalCrossentropy for class indices.`,
      );
    }
    return shaped(y, shape, label);
  });
}

function weightsByClass(y: Tensor, table: ClassWeight): Tensor {
  if (y.rank > 2) fail(`Class weights need targets of rank 1 or 2, but got ${show(y.shape)}.`);
  const classes = ((y.shape[1] ?? 1) > 1 ? argMax(y, 1) : y).dataSync();
  const weights = Float32Array.from(
    classes,
    (index, row) =>
      table[index] ?? fail(`'classWeight' has no weight for class ${index}, which row ${row} has.`),
  );
  return tensorOf(weights, [weights.length], 'float32');
}

function weightsFor(
  names: string[],
  ys: Tensor[],
  sampleWeight?: Tensors | null,
  classWeight?: ClassWeights | null,
): (Tensor | null)[] {
  const bySample = isAnyTensor(sampleWeight)
    ? names.map(() => sampleWeight)
    : perOutput('sampleWeight', sampleWeight ?? {}, names);
  const isOneTable =
    names.length === 1 && Object.values(classWeight ?? [null]).every((value) => typeof value === 'number');
  const byClass = isOneTable
    ? [classWeight as ClassWeight]
    : perOutput('classWeight', (classWeight ?? {}) as ClassWeightMap, names);
  return ys.map((y, index) => {
    const [given, table] = [copyIfForeign(bySample[index]), byClass[index]];
    if (given != null && !(given instanceof Tensor)) fail("'sampleWeight' must hold tensors.");
    const own = given && (given.rank === 2 && given.shape[1] === 1 ? given.flatten() : given).cast('float32');
    const shared = table && Object.keys(table).length > 0 ? weightsByClass(y, table) : null;
    return own && shared ? mul(own, shared) : (own ?? shared);
  });
}

export function mapExamples({xs, ys, weights}: Examples, map: (tensor: Tensor) => Tensor): Examples {
  return {xs: xs.map(map), ys: ys.map(map), weights: weights.map((tensor) => tensor && map(tensor))};
}

export function sizeOfExamples({xs}: Examples): number {
  return xs[0].shape[0];
}

/** Checked examples, as new tensors that the caller disposes. */
export function examplesFor(
  trainer: Trainer,
  x: Tensors,
  y: Tensors,
  sampleWeight?: Tensors | null,
  classWeight?: ClassWeights | null,
): Examples {
  return scoped(() => {
    const xs = inputsFor(trainer.model, x);
    const ys = targetsFor(trainer, y);
    const weights = weightsFor(trainer.model.outputNames, ys, sampleWeight, classWeight);
    if (countExamples([...xs, ...ys, ...weights.filter((tensor) => tensor != null)]) === 0)
      fail('There are no examples.');
    return mapExamples({xs, ys, weights}, (tensor) => tensor.clone());
  });
}

/** Exempts examples from a `tidy` that ends while training goes on. */
export function keepExamples(examples: Examples): Examples {
  return mapExamples(examples, keep);
}

export function disposeExamples(examples: Examples | undefined): void {
  for (const tensor of Object.values(examples ?? {}).flat() as (Tensor | null)[]) tensor?.dispose();
}

// Losses, metrics and optimizers by name.
import {fail} from '../../core/errors.js';
import * as lossOps from '../../ops/losses/losses.js';
import {adadelta, adagrad, adam, adamax, adamw, lion, nadam, rmsprop, sgd} from '../../train/constructors.js';
import type {Optimizer} from '../../train/optimizer.js';
import type {Shape} from '../engine/types.js';
import {type MeasureKind, measureNamed} from './configured.js';
import type {LossOrMetricFn} from './losses.js';
import * as losses from './losses.js';
import * as metrics from './metrics.js';

export type Measure = string | LossOrMetricFn;

function find(kind: MeasureKind, identifier: unknown): LossOrMetricFn {
  return typeof identifier === 'function'
    ? (identifier as LossOrMetricFn)
    : measureNamed(kind, String(identifier));
}

export function lossFor(identifier: unknown): LossOrMetricFn {
  return find('loss', identifier);
}

/** True of a loss whose targets are class indices. */
export function isSparse(loss: LossOrMetricFn): boolean {
  return formForLogits(loss.like ?? loss) === losses.sparseCategoricalCrossentropyFromLogits;
}

/** The form of a cross-entropy that takes logits, and nothing for any other loss or metric. */
export function formForLogits(measure: LossOrMetricFn): LossOrMetricFn | undefined {
  return (
    measure.forLogits ??
    [
      [losses.categoricalCrossentropyFromLogits, losses.categoricalCrossentropy],
      [losses.sparseCategoricalCrossentropyFromLogits, losses.sparseCategoricalCrossentropy],
      [losses.binaryCrossentropyFromLogits, losses.binaryCrossentropy],
    ].find((forms) => forms.includes(measure))?.[0]
  );
}

export function isBuiltIn(measure: LossOrMetricFn): boolean {
  return measure.saved != null || Object.values({...losses, ...metrics}).includes(measure);
}

/** A function of the user's may hold state, so it is compiled only if it says that it can be. */
export function isTraceable(measure: LossOrMetricFn): boolean {
  return measure.traceable === true || (Object.values(lossOps) as unknown[]).includes(measure);
}

/** A metric with the name that logs give it. What 'accuracy' and 'crossentropy' mean depends on the output and its loss. */
export function metricFor(identifier: unknown, shape: Shape, loss: LossOrMetricFn): [string, LossOrMetricFn] {
  const isBinary =
    shape.at(-1) === 1 || formForLogits(loss.like ?? loss) === losses.binaryCrossentropyFromLogits;
  const kind = isBinary ? 0 : isSparse(loss) ? 1 : 2;
  if (identifier === 'accuracy' || identifier === 'acc') {
    return [
      'acc',
      [metrics.binaryAccuracy, metrics.sparseCategoricalAccuracy, metrics.categoricalAccuracy][kind],
    ];
  }
  if (identifier === 'crossentropy' || identifier === 'ce') {
    return [
      'ce',
      [losses.binaryCrossentropy, losses.sparseCategoricalCrossentropy, losses.categoricalCrossentropy][kind],
    ];
  }
  const metric = find('metric', identifier);
  return [
    typeof identifier === 'string' ? identifier : String(metric.saved?.config.name ?? metric.name),
    metric,
  ];
}

export function optimizerFor(name: string): Optimizer {
  const defaults: Record<string, () => Optimizer> = {
    sgd: () => sgd(0.01),
    adam: () => adam(0.001, 0.9, 0.999, 1e-7),
    adamw,
    nadam,
    lion,
    adamax: () => adamax(0.002, 0.9, 0.999, 1e-7, 0),
    adagrad: () => adagrad(0.01),
    adadelta: () => adadelta(1, 0.95, 1e-7),
    rmsprop: () => rmsprop(0.001, 0.9, 0, 1e-7),
  };
  const key = name.toLowerCase();
  if (!Object.hasOwn(defaults, key))
    fail(`Unknown optimizer '${name}'. Give one from train, or one of ${Object.keys(defaults).join(', ')}.`);
  return defaults[key]();
}

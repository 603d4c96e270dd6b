// What `compile` was given, as files hold it.
import {fail} from '../../core/errors.js';
import {type SerializableConstructor, SerializationMap} from '../../core/serializable.js';
import type {TrainingConfig} from '../../io/types.js';
import * as classes from '../../train/classes.js';
import type {Optimizer} from '../../train/optimizer.js';
import {toCamelCase, toSnakeCase} from '../engine/names.js';
import type {Serialized} from '../engine/registry.js';
import type {Nesting} from '../engine/sublayers.js';
import {fromPythonic, toPythonic} from '../saving/case-conversion.js';
import {configured, type MeasureKind} from './configured.js';
import {isBuiltIn, type Measure} from './identifiers.js';
import type {ModelCompileArgs, Trainer} from './trainer.js';

export interface Compilable extends Nesting {
  outputNames: string[];
  trainer?: Trainer;
  compile(args: ModelCompileArgs): void;
}

/** True of a dictionary with an entry for each of some outputs. */
export function isByName(given: unknown): given is object {
  return typeof given === 'object' && given != null && !Array.isArray(given) && !('class_name' in given);
}

/** Converts each loss or metric, whether there is one, a list, or some for each output. */
export function mapMeasures(given: unknown, convert: (measure: never) => unknown): never {
  if (given == null) return undefined as never;
  if (Array.isArray(given)) return given.map((member) => mapMeasures(member, convert)) as never;
  if (!isByName(given)) return convert(given as never) as never;
  return Object.fromEntries(
    Object.entries(given).map(([output, member]) => [output, mapMeasures(member, convert)]),
  ) as never;
}

function savedMeasure(measure: Measure): unknown {
  if (typeof measure === 'string') return toSnakeCase(measure);
  if (measure.saved) return toPythonic(measure.saved);
  if (!isBuiltIn(measure))
    fail(
      `The function '${measure.name}' cannot be saved as a loss or metric: save without includeOptimizer.`,
    );
  return toSnakeCase(measure.name);
}

function readMeasures(kind: MeasureKind, given: unknown): never {
  return mapMeasures(given, (saved: unknown) => {
    if (typeof saved === 'string') return toCamelCase(saved);
    const {className, config} = fromPythonic(saved) as Serialized;
    return configured(kind, className, config);
  });
}

export function trainingConfigOf({args, optimizer, refusal}: Trainer): TrainingConfig {
  if (refusal) fail(`The model has no optimizer to save. ${refusal}`);
  const {loss, metrics, weightedMetrics, lossWeights} = args;
  return {
    loss: mapMeasures(loss, savedMeasure),
    metrics: mapMeasures(metrics, savedMeasure),
    optimizer_config: {class_name: optimizer.getClassName(), config: optimizer.getConfig()},
    ...(weightedMetrics && {weighted_metrics: mapMeasures(weightedMetrics, savedMeasure)}),
    ...(lossWeights && {loss_weights: lossWeights}),
  };
}

/** Compiles a model with an optimizer that is disposed with it. */
export function compileOwning(model: Compilable, args: ModelCompileArgs & {optimizer: Optimizer}): void {
  try {
    model.compile(args);
    model.trainer?.useOptimizer(args.optimizer, true);
  } catch (error) {
    args.optimizer.dispose();
    throw error;
  }
}

export function loadTrainingConfig(model: Compilable, saved: TrainingConfig): void {
  if (saved.sample_weight_mode) fail('Sample weight modes are not supported.');
  const {className, config} = fromPythonic(saved.optimizer_config) as Serialized;
  const registered = SerializationMap.getMap().classNameMap[className]?.[0];
  const cls = (registered ??
    Object.values(classes).find(
      (known) => known.className === className,
    )) as unknown as SerializableConstructor<Optimizer>;
  if (!cls) fail(`Unknown optimizer '${className}'.`);
  // Names of variables are data, and keep their case.
  const {excludeFromWeightDecay} = (saved.optimizer_config as Serialized).config;
  if (excludeFromWeightDecay) config.excludeFromWeightDecay = excludeFromWeightDecay;
  compileOwning(model, {
    loss: readMeasures('loss', saved.loss),
    metrics: readMeasures('metric', saved.metrics),
    weightedMetrics: readMeasures('metric', saved.weighted_metrics),
    lossWeights: saved.loss_weights,
    optimizer: cls.fromConfig(cls, config),
  });
}

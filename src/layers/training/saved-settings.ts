// What `compile` was given, as files hold it.
import {fail} from '../../core/errors.js';
import {type ConfigDict, type SerializableConstructor, SerializationMap} from '../../core/serializable.js';
import type {TrainingConfig} from '../../io/types.js';
import * as classes from '../../train/classes.js';
import {adadelta, adagrad, adam, adamax, momentum, rmsprop, sgd} from '../../train/constructors.js';
import type {Optimizer} from '../../train/optimizer.js';
import {toCamelCase, toSnakeCase} from '../engine/names.js';
import type {Serialized} from '../engine/registry.js';
import {show} from '../engine/types.js';
import {fromPythonic} from '../saving/case-conversion.js';
import {isBuiltIn} from './identifiers.js';
import type {LossOrMetricFn} from './losses.js';
import type {ModelCompileArgs, Trainer} from './trainer.js';

interface Compilable {
  outputNames: string[];
  trainer?: Trainer;
  compile(args: ModelCompileArgs): void;
}

/** Converts each loss or metric, whether there is one, a list, or some for each output. */
function mapMeasures(given: unknown, convert: (measure: unknown) => string): never {
  const isByOutput = typeof given === 'object' && given && !('class_name' in given);
  if (given == null) return undefined as never;
  if (Array.isArray(given)) return given.map((member) => mapMeasures(member, convert)) as never;
  if (!isByOutput) return convert(given) as never;
  return Object.fromEntries(
    Object.entries(given).map(([output, member]) => [output, mapMeasures(member, convert)]),
  ) as never;
}

function savedName(measure: unknown): string {
  if (typeof measure === 'string') return toSnakeCase(measure);
  const {name} = measure as LossOrMetricFn;
  if (!isBuiltIn(measure as LossOrMetricFn))
    fail(`The function '${name}' cannot be saved as a loss or metric: save without includeOptimizer.`);
  return toSnakeCase(name);
}

export function trainingConfigOf({args: {loss, metrics, lossWeights}, optimizer}: Trainer): TrainingConfig {
  return {
    loss: mapMeasures(loss, savedName),
    metrics: mapMeasures(metrics, savedName),
    optimizer_config: {class_name: optimizer.getClassName(), config: optimizer.getConfig()},
    ...(lossWeights && {loss_weights: lossWeights}),
  };
}

/** Compiles a model with an optimizer that is disposed with it. */
function compileOwning(model: Compilable, args: ModelCompileArgs & {optimizer: Optimizer}): void {
  try {
    model.compile(args);
    model.trainer?.useOptimizer(args.optimizer, true);
  } catch (error) {
    args.optimizer.dispose();
    throw error;
  }
}

export function loadTrainingConfig(model: Compilable, saved: TrainingConfig): void {
  if (saved.weighted_metrics?.length || saved.sample_weight_mode)
    fail('Weighted metrics and sample weight modes are not supported.');
  const {className, config} = fromPythonic(saved.optimizer_config) as Serialized;
  const registered = SerializationMap.getMap().classNameMap[className]?.[0];
  const cls = (registered ??
    Object.values(classes).find(
      (known) => known.className === className,
    )) as unknown as SerializableConstructor<Optimizer>;
  if (!cls) fail(`Unknown optimizer '${className}'.`);
  const [loss, metrics] = [saved.loss, saved.metrics].map((given) =>
    mapMeasures(given, (name) => toCamelCase(String(name))),
  );
  compileOwning(model, {
    loss,
    metrics,
    lossWeights: saved.loss_weights,
    optimizer: cls.fromConfig(cls, config),
  });
}

/** Refuses each setting that is not among those that are `used`, unless it is off or has its value in `harmless`. */
function checkSettings({className, config}: Serialized, used: string[], harmless: ConfigDict): void {
  for (const [key, value] of Object.entries(config)) {
    if (!value || used.includes(key) || harmless[key] === value) continue;
    fail(`Keras's ${className} with '${toSnakeCase(key)}' set to ${show(value)} is not supported.`);
  }
}

function kerasOptimizer(saved: Serialized): Optimizer {
  const c = saved.config as Record<string, number>;
  const rate = c.learningRate ?? c.lr;
  if (typeof rate !== 'number') fail("Keras's schedules of learning rates are not supported.");
  const used = [
    'name',
    'learningRate',
    'lr',
    'beta1',
    'beta2',
    'epsilon',
    'rho',
    'momentum',
    'nesterov',
    'centered',
    'initialAccumulatorValue',
  ];
  checkSettings(saved, [...used, 'emaMomentum', 'jitCompile', 'isLegacyOptimizer'], {});
  const makers: Record<string, () => Optimizer> = {
    SGD: () => (c.momentum ? momentum(rate, c.momentum, Boolean(c.nesterov)) : sgd(rate)),
    Adam: () => adam(rate, c.beta1, c.beta2, c.epsilon),
    Adamax: () => adamax(rate, c.beta1, c.beta2, c.epsilon),
    Adagrad: () => adagrad(rate, c.initialAccumulatorValue),
    Adadelta: () => adadelta(rate, c.rho, c.epsilon),
    RMSprop: () => rmsprop(rate, c.rho, c.momentum, c.epsilon, Boolean(c.centered)),
  };
  const name = saved.className.replace(/^.*>/, '');
  return Object.hasOwn(makers, name) ? makers[name]() : fail(`Keras's optimizer ${name} is not supported.`);
}

function kerasMeasure(measure: unknown): string {
  if (typeof measure === 'string') return measure;
  const saved = fromPythonic(measure) as Serialized;
  if (typeof saved.config === 'string') return saved.config;
  if (saved.config.name === 'accuracy' && saved.config.fn) return 'accuracy';
  const reduction = saved.config.reduction === 'auto' ? 'auto' : 'sumOverBatchSize';
  checkSettings(saved, ['name', 'dtype', 'fromLogits', 'fn'], {
    reduction,
    axis: -1,
    delta: 1,
    threshold: 0.5,
    k: 5,
  });
  const name = saved.className === 'MeanMetricWrapper' ? String(saved.config.fn) : saved.className;
  return name.charAt(0).toLowerCase() + name.slice(1) + (saved.config.fromLogits ? 'FromLogits' : '');
}

/** Compiles a model as Keras had. Its optimizer starts afresh. */
export function loadKerasCompileConfig(model: Compilable, saved: ConfigDict): void {
  if (saved.weighted_metrics) fail('Weighted metrics are not supported.');
  const loss: ModelCompileArgs['loss'] = mapMeasures(saved.loss, kerasMeasure);
  const metrics: unknown = mapMeasures(saved.metrics, kerasMeasure);
  const isNested = Array.isArray(metrics) && metrics.some(Array.isArray);
  const optimizer = saved.optimizer ?? saved.optimizer_config;
  const args = {
    loss,
    metrics: (isNested
      ? Object.fromEntries(model.outputNames.map((name, index) => [name, metrics[index]]))
      : metrics) as ModelCompileArgs['metrics'],
    lossWeights: saved.loss_weights as number[],
  };
  if (typeof optimizer === 'string') model.compile({...args, optimizer});
  else compileOwning(model, {...args, optimizer: kerasOptimizer(fromPythonic(optimizer) as Serialized)});
}

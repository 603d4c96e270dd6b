// What `compile` was given, and the optimizer's state, as Keras 3 reads them.
import {fail, messageOf} from '../../../core/errors.js';
import {scoped} from '../../../core/scopes.js';
import type {ConfigDict, ConfigDictValue} from '../../../core/serializable.js';
import type {Tensor} from '../../../core/tensor.js';
import {mul} from '../../../ops/arithmetic.js';
import {scalar} from '../../../ops/creation.js';
import * as classes from '../../../train/classes.js';
import {NadamOptimizer} from '../../../train/nadam.js';
import type {Optimizer} from '../../../train/optimizer.js';
import type {SlotOptimizer} from '../../../train/slot-optimizer.js';
import {toSnakeCase} from '../../engine/names.js';
import type {Serialized} from '../../engine/registry.js';
import {toPythonic} from '../../saving/case-conversion.js';
import type {KerasModel} from '../../saving/keras-file.js';
import type {MeasureKind} from '../../training/configured.js';
import {isBuiltIn} from '../../training/identifiers.js';
import type {LossOrMetricFn} from '../../training/losses.js';
import type {Trainer} from '../../training/trainer.js';
import {type LayerOrders, learningWeights} from '../folders.js';
import {slotOrder, storedScale} from '../optimizer-state.js';
import type {Entry} from '../origins.js';
import {shapedAs} from './models.js';

function object(module: string, class_name: string, config: ConfigDict): Entry {
  return {module: `keras.${module}`, class_name, config, registered_name: null};
}

const CLASSES: Record<string, string> = {
  kullbackLeiblerDivergence: 'KLDivergence',
  mse: 'MeanSquaredError',
  MSE: 'MeanSquaredError',
  mape: 'MeanAbsolutePercentageError',
  MAPE: 'MeanAbsolutePercentageError',
};

function measureOf(kind: MeasureKind, measure: LossOrMetricFn, name?: string): ConfigDictValue {
  if (name === 'acc') return 'accuracy';
  const {className, config}: Serialized = measure.saved ?? {className: measure.name, config: {}};
  const base = className.replace('FromLogits', '');
  const isSmoothedSparse = /^Sparse/.test(base) && config.labelSmoothing;
  if (!isBuiltIn(measure) || isSmoothedSparse || (base === 'cosineProximity' && kind === 'metric'))
    fail(`Keras has no ${kind} like '${className}'.`);
  const special: Record<string, string> = {
    ...CLASSES,
    cosineProximity: 'CosineSimilarity',
    logcosh: kind === 'loss' ? 'LogCosh' : 'LogCoshError',
  };
  const options = toPythonic({
    ...config,
    ...(base !== className && {fromLogits: true}),
    ...(name && {name}),
  }) as ConfigDict;
  if (config.curve) options.curve = String(config.curve).toUpperCase();
  return object(
    kind === 'loss' ? 'losses' : 'metrics',
    special[base] ?? base.replace(/^./, (letter) => letter.toUpperCase()),
    options,
  );
}

const OPTIONS: Record<string, string> = {
  beta1: 'beta_1',
  beta2: 'beta_2',
  useNesterov: 'nesterov',
  clipValue: 'clipvalue',
  clipNorm: 'clipnorm',
  globalClipNorm: 'global_clipnorm',
};

function optimizerOf(optimizer: Optimizer): Entry {
  const className = optimizer.getClassName();
  if (!Object.values(classes).some((Class) => Class === optimizer.constructor))
    fail(`Keras has no optimizer like '${className}'.`);
  const {learningRate, keras: _keras, decay, excludeFromWeightDecay, ...settings} = optimizer.getConfig();
  const schedule = typeof learningRate === 'object' && (learningRate as Serialized);
  const isOwnSchedule =
    schedule &&
    !/^(Cosine|Exponential|InverseTime|PiecewiseConstant|Polynomial)Decay(Restarts)?$/.test(
      schedule.className,
    );
  if (isOwnSchedule) fail(`Keras has no schedule like '${schedule.className}'.`);
  if (className === 'Adamax' && decay) fail("Keras's Adamax has no 'decay'.");
  if (excludeFromWeightDecay) console.warn("A Keras file does not keep 'excludeFromWeightDecay'.");
  const config = Object.fromEntries(
    Object.entries(settings).map(([name, value]) => [OPTIONS[name] ?? toSnakeCase(name), value]),
  );
  config.learning_rate = schedule
    ? object('optimizers.schedules', schedule.className, toPythonic(schedule.config) as ConfigDict)
    : learningRate;
  if (className === 'RMSProp') config.rho = decay;
  return object('optimizers', className === 'Momentum' ? 'SGD' : className.replace('Prop', 'prop'), config);
}

/** Gives nothing, with a warning, where Keras could not train the model in the same way. */
export function compileConfigOf(model: KerasModel, trainer: Trainer): ConfigDict | undefined {
  const {losses, lossWeights, metrics, optimizer, refusal} = trainer;
  const byOutput = (members: ConfigDictValue[]): ConfigDictValue => shapedAs(model, 'output_layers', members);
  const metricsOf = (isWeighted: boolean): ConfigDictValue => {
    const chosen = metrics.filter((metric) => metric.isWeighted === isWeighted);
    const written = ({metric, name}: (typeof chosen)[0]): ConfigDictValue[] => {
      try {
        return [measureOf('metric', metric, name)];
      } catch (error) {
        console.warn(`A metric is left out of the file. ${messageOf(error)}`);
        return [];
      }
    };
    return chosen.length > 0
      ? byOutput(losses.map((_, at) => chosen.filter(({output}) => output === at).flatMap(written)))
      : null;
  };
  try {
    if (refusal) fail(refusal);
    return {
      optimizer: optimizerOf(optimizer),
      loss: byOutput(losses.map((loss) => measureOf('loss', loss))),
      loss_weights: lossWeights.some((weight) => weight !== 1) ? byOutput(lossWeights) : null,
      metrics: metricsOf(false),
      weighted_metrics: metricsOf(true),
    };
  } catch (error) {
    return void console.warn(`The model is saved without its training settings. ${messageOf(error)}`);
  }
}

/** The state as new tensors, in Keras's order. */
export async function stateOf(model: KerasModel, trainer: Trainer, orders?: LayerOrders): Promise<Tensor[]> {
  const optimizer = trainer.optimizer as SlotOptimizer;
  const weights = learningWeights(model, orders);
  for (const some of [trainer.weights, weights]) optimizer.build(some.map((weight) => weight.read()));
  const [{tensor: steps}, ...slots] = await optimizer.getWeights();
  const byName = new Map(slots.map(({name, tensor}) => [name, tensor]));
  return scoped(() => [
    steps,
    ...(optimizer.schedule ? [] : [scalar(optimizer.learningRate)]),
    ...slotOrder(optimizer, weights).map(([kind, {name}]) =>
      mul(byName.get(`${name}/${kind}`) as Tensor, storedScale(optimizer)),
    ),
    ...(optimizer instanceof NadamOptimizer ? [optimizer.productOfMomenta(steps)] : []),
  ]);
}

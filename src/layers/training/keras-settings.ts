// Compiles a model as Keras had.
import {fail, messageOf} from '../../core/errors.js';
import type {ConfigDict} from '../../core/serializable.js';
import {
  adadelta,
  adagrad,
  adam,
  adamax,
  adamw,
  lion,
  momentum,
  nadam,
  rmsprop,
  sgd,
} from '../../train/constructors.js';
import type {Optimizer} from '../../train/optimizer.js';
import {inverseTimeDecay, readRate} from '../../train/schedules.js';
import type {SlotOptimizer} from '../../train/slot-optimizer.js';
import {toSnakeCase} from '../engine/names.js';
import type {Serialized} from '../engine/registry.js';
import {kerasVersionOf} from '../engine/sublayers.js';
import {show} from '../engine/types.js';
import {fromPythonic} from '../saving/case-conversion.js';
import {configured, type MeasureKind} from './configured.js';
import type {Measure} from './identifiers.js';
import {type Compilable, compileOwning, isByName, mapMeasures} from './saved-settings.js';
import type {ModelCompileArgs, Trainer} from './trainer.js';

/** Settings that change no value. */
const WITHOUT_EFFECT = [
  'name',
  'emaMomentum',
  'emaOverwriteFrequency',
  'jitCompile',
  'isLegacyOptimizer',
  'lossScaleFactor',
];

/** An optimizer with Keras's formulas. What `take` is not asked for must be off. */
function kerasOptimizer({className, config}: Serialized): Optimizer {
  const name = className.replace(/^.*>/, '');
  // Loss scaling serves float16, and changes nothing in float32.
  if (name.startsWith('LossScaleOptimizer')) return kerasOptimizer(config.innerOptimizer as Serialized);
  const left = new Map(
    Object.entries(config).filter(([key, value]) => value != null && !WITHOUT_EFFECT.includes(key)),
  );
  const take = <T = number>(key: string, otherwise?: T): T => {
    const value = left.get(key) ?? otherwise;
    left.delete(key);
    return value as T;
  };
  const given = readRate(take('learningRate', take('lr', /^sgd$/i.test(name) ? 0.01 : 0.001)));
  // The `decay` of an old Nadam is that of its momentum.
  const decayRate = typeof given === 'number' && !/^nadam$/i.test(name) ? take('decay') : 0;
  const rate = decayRate
    ? inverseTimeDecay({initialLearningRate: given as number, decaySteps: 1, decayRate})
    : given;
  const epsilon = take('epsilon', 1e-7);
  const makers: Record<string, () => SlotOptimizer> = {
    sgd(): SlotOptimizer {
      const [share, nesterov] = [take('momentum'), take<boolean>('nesterov')];
      return share ? momentum(rate, share, nesterov) : sgd(rate);
    },
    adam: () =>
      adam(rate, take('beta1'), take('beta2'), epsilon).configure({amsgrad: take<boolean>('amsgrad')}),
    adamw: () =>
      adamw(rate, take('weightDecay'), take('beta1'), take('beta2'), epsilon).configure({
        amsgrad: take<boolean>('amsgrad'),
      }),
    nadam: () => nadam(rate, take('beta1'), take('beta2'), epsilon),
    adamax: () => adamax(rate, take('beta1'), take('beta2'), epsilon),
    adagrad: () => Object.assign(adagrad(rate, take('initialAccumulatorValue')), {epsilon}),
    adadelta: () => adadelta(rate, take('rho'), epsilon),
    rmsprop: () => rmsprop(rate, take('rho'), take('momentum'), epsilon, take<boolean>('centered')),
    lion: () => lion(rate, take('beta1'), take('beta2')),
  };
  if (!Object.hasOwn(makers, name.toLowerCase())) fail(`Keras's optimizer ${name} is not supported.`);
  const optimizer = makers[name.toLowerCase()]();
  Object.assign(optimizer, {
    keras: true,
    weightDecay: take('weightDecay', optimizer.weightDecay),
    clipValue: take('clipvalue'),
    clipNorm: take('clipnorm'),
    globalClipNorm: take('globalClipnorm'),
  });
  const stray = [...left].find(([, value]) => value);
  if (!stray) return optimizer;
  optimizer.dispose();
  return fail(`Keras's ${name} with '${toSnakeCase(stray[0])}' set to ${show(stray[1])} is not supported.`);
}

/** The values of options that change nothing. */
const HARMLESS: ConfigDict = {axis: -1, summationMethod: 'interpolation'};

function kerasMeasure(kind: MeasureKind, written: unknown): Measure {
  const saved =
    typeof written === 'string' ? {className: '', config: written} : (fromPythonic(written) as Serialized);
  const {
    name,
    dtype: _dtype,
    fn,
    reduction,
    ...rest
  } = typeof saved.config === 'string' ? ({} as ConfigDict) : saved.config;
  const wrapped = /Wrapper$/.test(saved.className) && ((fn as Serialized)?.config ?? fn);
  const identifier =
    typeof saved.config === 'string' ? saved.config : wrapped ? String(wrapped) : saved.className;
  if (kind === 'metric' && /^(acc(uracy)?|ce|crossentropy)$/.test(wrapped ? String(name) : identifier))
    return wrapped ? String(name) : identifier;
  const options = Object.entries(rest).filter(
    ([key, value]) => value != null && value !== false && value !== HARMLESS[key],
  );
  if (reduction && !/^(auto|mean|sumOverBatchSize)$/.test(String(reduction)))
    options.push(['reduction', reduction]);
  const measure = configured(kind, identifier, Object.fromEntries(options));
  const {className, config} = measure.saved as Serialized;
  const isPlain =
    !measure.sums && !/Hinge$/.test(className) && Object.keys(config).every((key) => key === 'fromLogits');
  // A name is kept where it says all, so that TensorFlow.js opens the settings too.
  if (isPlain && !/Focal/.test(className))
    return (
      identifier.replace(/^.(?=[a-z])/, (letter) => letter.toLowerCase()) +
      (config.fromLogits ? 'FromLogits' : '')
    );
  if (kind === 'metric') config.name = name ?? identifier;
  return measure;
}

/** `outputKeys` are those of a dictionary of outputs, by which Keras names their losses and metrics. */
export function loadKerasCompileConfig(
  model: Compilable,
  saved: ConfigDict,
  outputKeys: string[] = [],
): void {
  const names = model.outputNames;
  const byOutput = (given: unknown): unknown =>
    isByName(given)
      ? Object.fromEntries(
          Object.entries(given).map(([key, member]) => [names[outputKeys.indexOf(key)] ?? key, member]),
        )
      : given;
  const usable = (metrics: unknown): Measure[] =>
    [metrics ?? []].flat(2).flatMap((metric) => {
      try {
        return [kerasMeasure('metric', metric)];
      } catch (error) {
        console.warn(
          `A metric of the Keras model is left out. ${messageOf(error).replace(/ Give a .*/, '')}`,
        );
        return [];
      }
    });
  const metricsOf = (given: unknown): ModelCompileArgs['metrics'] => {
    const isInOrder =
      Array.isArray(given) &&
      given.length === names.length &&
      names.length > 1 &&
      (given.some(Array.isArray) || kerasVersionOf(model) === 3);
    if (!isInOrder && !isByName(given)) return given == null ? undefined : usable(given);
    const pairs = isInOrder
      ? names.map((name, at) => [name, given[at]])
      : Object.entries(byOutput(given) as object);
    return Object.fromEntries(pairs.map(([name, metrics]) => [name, usable(metrics)])) as never;
  };
  const args = {
    loss: mapMeasures(byOutput(saved.loss), (loss) => kerasMeasure('loss', loss)),
    metrics: metricsOf(saved.metrics),
    weightedMetrics: metricsOf(saved.weighted_metrics),
    lossWeights: byOutput(
      typeof saved.loss_weights === 'number' ? [saved.loss_weights] : saved.loss_weights,
    ) as number[],
  };
  const written = saved.optimizer ?? saved.optimizer_config ?? 'rmsprop';
  let [optimizer, refusal]: [Optimizer?, string?] = [];
  try {
    optimizer = kerasOptimizer(
      typeof written === 'string' ? {className: written, config: {}} : (fromPythonic(written) as Serialized),
    );
  } catch (error) {
    refusal = `Its saved optimizer was not used: ${messageOf(error)}`;
  }
  // Without its optimizer the model can still be evaluated.
  compileOwning(model, {...args, optimizer: optimizer ?? sgd(0)});
  (model.trainer as Trainer).refusal = refusal;
}

// Losses and metrics with options, by the names of Keras's classes.
import {fail, messageOf} from '../../core/errors.js';
import type {ConfigDict, ConfigDictValue} from '../../core/serializable.js';
import type {Tensor} from '../../core/tensor.js';
import {sigmoid} from '../../ops/activation.js';
import {add, div, mul, pow, sub} from '../../ops/arithmetic.js';
import {equal, greater, logicalOr, where} from '../../ops/logic.js';
import {neg} from '../../ops/math.js';
import {all, mean, sum} from '../../ops/reduction.js';
import {expandDims} from '../../ops/shaping.js';
import {softmax} from '../../ops/softmax.js';
import {toCamelCase} from '../engine/names.js';
import {choice, fraction, refuse} from '../engine/options.js';
import {areaUnderCurve, AT_A_THRESHOLD, atThreshold, rootMeanSquaredError} from './epoch-metrics.js';
import * as losses from './losses.js';
import {expanded, type LossOrMetricFn, measure, probability} from './losses.js';
import * as metrics from './metrics.js';
import {isInTop} from './metrics.js';

export interface LossOptions {
  /** The predictions are scores from before a softmax or a sigmoid. */
  fromLogits?: boolean;
  /** The share of each target that is spread evenly over all classes. */
  labelSmoothing?: number;
  /** For class indices: steps with this target do not count. */
  ignoreClass?: number;
  /** For the focal losses: the weight of a class, and the power that mutes easy examples. */
  alpha?: number | number[];
  gamma?: number;
  applyClassBalancing?: boolean;
  /** Where `huber` turns from a square to a line. */
  delta?: number;
  reduction?: 'sumOverBatchSize' | 'sum';
}

export interface MetricOptions extends Pick<LossOptions, 'fromLogits' | 'labelSmoothing' | 'ignoreClass'> {
  /** Its name in the logs. */
  name?: string;
  /** For `binaryAccuracy`. */
  threshold?: number;
  /** For precision, recall and the counts, one. For `auc`, all, in place of `numThresholds` even ones. */
  thresholds?: number | number[];
  numThresholds?: number;
  curve?: 'ROC' | 'PR';
  classId?: number;
  /** For the top-k accuracies. */
  k?: number;
}

type Compute = (yTrue: Tensor, yPred: Tensor) => Tensor;

interface Family {
  defaults: ConfigDict;
  make(options: never): LossOrMetricFn;
}

function family<Options extends object>(
  defaults: Options,
  make: (options: Options) => LossOrMetricFn,
): Family {
  return {defaults: defaults as ConfigDict, make};
}

const SMOOTHING = {fromLogits: false, labelSmoothing: 0};

/** A cross-entropy that takes the same targets as `like`, from its forms for probabilities and for logits. */
function entropy(
  like: LossOrMetricFn,
  {fromLogits, labelSmoothing: share}: typeof SMOOTHING,
  ...forms: Compute[]
): LossOrMetricFn {
  const [plain, forLogits] = forms.map((form) =>
    measure(like.name, (yTrue, yPred) => {
      const hot = like === losses.sparseCategoricalCrossentropy ? expanded(yTrue, yPred) : yTrue;
      const classes = like === losses.binaryCrossentropy ? 2 : (yPred.shape.at(-1) as number);
      return form(share ? add(mul(hot, 1 - share), share / classes) : hot, yPred);
    }),
  );
  return Object.assign(fromLogits ? forLogits : plain, {like, forLogits});
}

const CATEGORICAL = [losses.categoricalCrossentropy, losses.categoricalCrossentropyFromLogits];

/** Keras takes targets of 0 and 1 for -1 and 1. */
function hinged(loss: LossOrMetricFn): Family {
  return family({}, () =>
    measure(loss.name, (yTrue, yPred) =>
      loss(where(all(logicalOr(equal(yTrue, 0), equal(yTrue, 1))), sub(mul(yTrue, 2), 1), yTrue), yPred),
    ),
  );
}

function sharedFamilies(): Record<string, Family> {
  return {
    BinaryCrossentropy: family(SMOOTHING, (options) =>
      entropy(
        losses.binaryCrossentropy,
        options,
        losses.binaryCrossentropy,
        losses.binaryCrossentropyFromLogits,
      ),
    ),
    CategoricalCrossentropy: family(SMOOTHING, (options) =>
      entropy(losses.categoricalCrossentropy, options, ...CATEGORICAL),
    ),
    SparseCategoricalCrossentropy: family({...SMOOTHING, ignoreClass: null as number | null}, (options) =>
      Object.assign(entropy(losses.sparseCategoricalCrossentropy, options, ...CATEGORICAL), {
        ignoreClass: options.ignoreClass,
      }),
    ),
    Hinge: hinged(losses.hinge),
    SquaredHinge: hinged(losses.squaredHinge),
  };
}

function lossFamilies(): Record<string, Family> {
  const focal = {...SMOOTHING, alpha: 0.25 as number | number[], gamma: 2};
  return {
    ...sharedFamilies(),
    BinaryFocalCrossentropy: family({...focal, applyClassBalancing: false}, (options) => {
      const form =
        (loss: LossOrMetricFn, chanceOf: (yPred: Tensor) => Tensor): Compute =>
        (yTrue, yPred) => {
          const mixed = (ofOnes: Tensor | number | number[], ofZeros: Tensor | number | number[]): Tensor =>
            add(mul(yTrue, ofOnes), mul(sub(1, yTrue), ofZeros));
          const {alpha, gamma, applyClassBalancing} = options;
          const chance = chanceOf(yPred);
          const each = mul(
            loss(expandDims(yTrue, -1), expandDims(yPred, -1)),
            pow(mixed(sub(1, chance), chance), gamma),
          );
          return mean(applyClassBalancing ? mul(each, mixed(alpha, sub(1, alpha))) : each, -1);
        };
      return entropy(
        losses.binaryCrossentropy,
        options,
        form(losses.binaryCrossentropy, (x) => x),
        form(losses.binaryCrossentropyFromLogits, sigmoid),
      );
    }),
    CategoricalFocalCrossentropy: family(focal, (options) => {
      const form: Compute = (yTrue, yPred) => {
        const chance = probability(div(yPred, sum(yPred, -1, true)));
        return losses.categoricalCrossentropy(
          mul(mul(yTrue, options.alpha), pow(sub(1, chance), options.gamma)),
          yPred,
        );
      };
      return entropy(losses.categoricalCrossentropy, options, form, (yTrue, logits) =>
        form(yTrue, softmax(logits)),
      );
    }),
    Huber: family({delta: 1}, ({delta}) =>
      measure('huber', (yTrue, yPred) => mul(losses.huber(div(yTrue, delta), div(yPred, delta)), delta ** 2)),
    ),
    CosineSimilarity: family({}, () => measure('cosineSimilarity', losses.cosineProximity)),
  };
}

function metricFamilies(): Record<string, Family> {
  const counts = Object.keys(AT_A_THRESHOLD).map((name) => [
    name,
    family({thresholds: null, classId: null}, (options) => atThreshold(name as 'Recall', options)),
  ]);
  return {
    ...sharedFamilies(),
    ...(Object.fromEntries(counts) as Record<string, Family>),
    AUC: family({curve: 'ROC', numThresholds: 200, thresholds: null, fromLogits: false}, areaUnderCurve),
    RootMeanSquaredError: family({}, rootMeanSquaredError),
    BinaryAccuracy: family({threshold: 0.5}, ({threshold}) =>
      measure('binaryAccuracy', (yTrue, yPred) => metrics.binaryAccuracy(yTrue, greater(yPred, threshold))),
    ),
    TopKCategoricalAccuracy: family({k: 5}, ({k}) =>
      measure('topKCategoricalAccuracy', (yTrue, yPred) => isInTop(k, yTrue, yPred)),
    ),
    SparseTopKCategoricalAccuracy: family({k: 5}, ({k}) =>
      measure('sparseTopKCategoricalAccuracy', (yTrue, yPred) => isInTop(k, expanded(yTrue, yPred), yPred)),
    ),
    CosineSimilarity: family({}, () =>
      measure('cosineSimilarity', (yTrue, yPred) => neg(losses.cosineProximity(yTrue, yPred))),
    ),
  };
}

export type MeasureKind = 'loss' | 'metric';

const ALIASES: Record<string, string> = {
  mse: 'meanSquaredError',
  mae: 'meanAbsoluteError',
  mape: 'meanAbsolutePercentageError',
  msle: 'meanSquaredLogarithmicError',
  kld: 'kullbackLeiblerDivergence',
  kldivergence: 'kullbackLeiblerDivergence',
  cosine: 'cosineProximity',
  logcosherror: 'logcosh',
  rmse: 'rootMeanSquaredError',
};

/** What a name stands for: a family with options, a plain function, or both. */
function find(
  kind: MeasureKind,
  identifier: string,
): {className: string; options?: Family; plain?: LossOrMetricFn} {
  const key = toCamelCase(identifier).toLowerCase();
  const wanted = (Object.hasOwn(ALIASES, key) ? ALIASES[key] : key).toLowerCase();
  const functions = Object.values(kind === 'loss' ? losses : {...losses, ...metrics}) as LossOrMetricFn[];
  const known = functions.filter(({traceable}) => traceable);
  const families = kind === 'loss' ? lossFamilies() : metricFamilies();
  const names = [...Object.keys(families), ...known.map(({name}) => name)];
  const className = names.find((name) => name.toLowerCase() === wanted);
  if (!className) {
    const all = new Set(names.map((name) => name.replace(/^(AUC|.)/, (start) => start.toLowerCase())));
    fail(`Unknown ${kind} '${identifier}'. Give a function, or one of ${[...all].join(', ')}.`);
  }
  return {
    className,
    options: families[className],
    plain: known.find(({name}) => name.toLowerCase() === wanted),
  };
}

export function configured(kind: MeasureKind, identifier: string, given: object = {}): LossOrMetricFn {
  const {className, options, plain} = find(kind, identifier);
  const config = {
    ...options?.defaults,
    ...(kind === 'loss' ? {reduction: 'sumOverBatchSize'} : {name: null}),
  } as ConfigDict;
  const changed: ConfigDict = {};
  try {
    for (const [name, value] of Object.entries(given)) {
      if (!Object.hasOwn(config, name))
        fail(`it has no option '${name}', only ${Object.keys(config).join(', ')}.`);
      const type = name === 'name' ? 'string' : typeof (config[name] ?? 0);
      if (
        value != null &&
        ![value].flat().every((one) => typeof one === type || (type === 'boolean' && one === 0))
      )
        refuse(name, `a ${type}`, value);
      if (value != null && value !== config[name]) config[name] = changed[name] = value as ConfigDictValue;
    }
    choice('sumOverBatchSize', 'sum').read(config.reduction as 'sum', 'reduction');
    fraction.read((config.labelSmoothing ?? 0) as number, 'labelSmoothing');
    const made = options?.make(config as never) ?? measure(className, plain as LossOrMetricFn);
    made.like ??= plain;
    return Object.assign(made, {saved: {className, config: changed}});
  } catch (error) {
    return fail(`The ${kind} ${className}: ${messageOf(error)}`);
  }
}

/** The function of TensorFlow.js that has a name, or else Keras's with its defaults. Precision and recall are Keras's. */
export function measureNamed(kind: MeasureKind, identifier: string): LossOrMetricFn {
  const {className, plain} = find(kind, identifier);
  return plain && !(className in AT_A_THRESHOLD) ? plain : configured(kind, identifier);
}

/** A loss with options, for `compile`, as in `loss('categoricalCrossentropy', {labelSmoothing: 0.1})`. It is the model that applies `ignoreClass` and `reduction`. */
export function loss(name: string, options?: LossOptions): LossOrMetricFn {
  return configured('loss', name, options);
}

/** A metric with options, for `compile`, as in `metric('auc', {curve: 'PR'})`. */
export function metric(name: string, options?: MetricOptions): LossOrMetricFn {
  return configured('metric', name, options);
}

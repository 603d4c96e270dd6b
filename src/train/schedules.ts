// Learning rates that follow the count of steps. They are computed from the optimizer's counter, so they compile with the step.
import {fail} from '../core/errors.js';
import {scoped} from '../core/scopes.js';
import {type ConfigDict, type ConfigDictValue, Serializable, SerializationMap} from '../core/serializable.js';
import type {Tensor} from '../core/tensor.js';
import type {Scalar} from '../core/types.js';
import {add, div, floorDiv, maximum, minimum, mul, pow, sub} from '../ops/arithmetic.js';
import {scalar} from '../ops/creation.js';
import {greater, less, where} from '../ops/logic.js';
import {ceil, cos, floor, log, reciprocal} from '../ops/math.js';

/** A learning rate as a function of the number of steps taken. A subclass supplies `at` and `getConfig`. */
export abstract class LearningRateSchedule extends Serializable {
  /** Runs ops on the count, a float32 scalar. */
  abstract at(step: Scalar): Scalar;
}

/** A rate that is the same at every step, or a schedule. */
export type LearningRate = number | LearningRateSchedule;

type Settings = Record<string, number | number[] | boolean | null | LearningRate>;

/** The default of a number that must be given. */
const NEEDED = NaN;

class Formula<Args> extends LearningRateSchedule {
  constructor(
    private readonly className: string,
    private readonly args: Args,
    private readonly formula: (step: Tensor, args: Args) => Tensor,
  ) {
    super();
  }

  override getClassName(): string {
    return this.className;
  }

  at(step: Scalar): Scalar {
    return scoped(() => this.formula(step, this.args) as Scalar);
  }

  getConfig(): ConfigDict {
    const entries = Object.entries(this.args as Settings);
    return Object.fromEntries(entries.map(([name, value]) => [name, savedRate(value as LearningRate)]));
  }
}

function schedule<Args extends object>(
  className: string,
  given: Args,
  defaults: Record<keyof Args, Settings[string]>,
  formula: (step: Tensor, args: Required<Args>) => Tensor,
): LearningRateSchedule {
  const args: Settings = {...defaults};
  for (const [name, value] of Object.entries(given ?? {}) as [string, Settings[string]][]) {
    if (!Object.hasOwn(defaults, name)) fail(`${className}: there is no option '${name}'.`);
    args[name] = value ?? args[name];
  }
  for (const [name, value] of Object.entries(args)) {
    const least = /ecaySteps$/.test(name) ? Number.MIN_VALUE : 0;
    const isValid = (one: unknown): boolean => typeof one !== 'string' && (one as number) >= least;
    if (!(value instanceof LearningRateSchedule) && ![value].flat().every(isValid))
      fail(
        `${className}: '${name}' must be a number ${least ? 'above' : 'from'} 0, but is ${Reflect.get(given ?? {}, name)}.`,
      );
  }
  return new Formula(className, args as Required<Args>, formula);
}

/** Falls from 1 to `alpha` as `share` goes from 0 to 1. */
function halfWave(share: Tensor, alpha: number, height: Tensor | number = 1): Tensor {
  return add(mul(mul(add(cos(mul(share, Math.PI)), 1), height), (1 - alpha) / 2), alpha);
}

export interface DecayArgs {
  initialLearningRate: number;
  decaySteps: number;
}

export interface CosineDecayArgs extends DecayArgs {
  /** The last rate, as a share of the highest. */
  alpha?: number;
  /** The rate to rise to, in a line over `warmupSteps`, before the decay. */
  warmupTarget?: number;
  warmupSteps?: number;
}

/** Falls along half a cosine, after a warm-up if there is a `warmupTarget`. */
export function cosineDecay(args: CosineDecayArgs): LearningRateSchedule {
  return schedule(
    'CosineDecay',
    args,
    {initialLearningRate: NEEDED, decaySteps: NEEDED, alpha: 0, warmupTarget: null, warmupSteps: 0},
    (step, {initialLearningRate: first, decaySteps, alpha, warmupTarget, warmupSteps}) => {
      const [peak, start] = warmupTarget == null ? [first, 0] : [warmupTarget, warmupSteps];
      const falling = mul(halfWave(minimum(div(sub(step, start), decaySteps), 1), alpha), peak);
      return where(less(step, start), add(mul(step, (peak - first) / (start || 1)), first), falling);
    },
  );
}

export interface CosineDecayRestartsArgs {
  initialLearningRate: number;
  firstDecaySteps: number;
  /** How many times longer, and how many times higher, each wave is than the last. */
  tMul?: number;
  mMul?: number;
  alpha?: number;
}

/** Falls along half a cosine, again and again. */
export function cosineDecayRestarts(args: CosineDecayRestartsArgs): LearningRateSchedule {
  return schedule(
    'CosineDecayRestarts',
    args,
    {initialLearningRate: NEEDED, firstDecaySteps: NEEDED, tMul: 2, mMul: 1, alpha: 0},
    (step, {initialLearningRate, firstDecaySteps, tMul, mMul, alpha}) => {
      const done = div(step, firstDecaySteps);
      const waves = floor(tMul === 1 ? done : div(log(add(mul(done, tMul - 1), 1)), Math.log(tMul)));
      const length = pow(tMul, waves);
      const start = tMul === 1 ? waves : div(sub(length, 1), tMul - 1);
      return mul(halfWave(div(sub(done, start), length), alpha, pow(mMul, waves)), initialLearningRate);
    },
  );
}

export interface RateDecayArgs extends DecayArgs {
  decayRate: number;
  /** Changes the rate only after each `decaySteps`. */
  staircase?: boolean;
}

function byPeriods(
  className: string,
  args: RateDecayArgs,
  factor: (periods: Tensor, decayRate: number) => Tensor,
): LearningRateSchedule {
  const defaults = {initialLearningRate: NEEDED, decaySteps: NEEDED, decayRate: NEEDED, staircase: false};
  return schedule(
    className,
    args,
    defaults,
    (step, {initialLearningRate, decaySteps, decayRate, staircase}) =>
      mul(factor((staircase ? floorDiv : div)(step, decaySteps), decayRate), initialLearningRate),
  );
}

/** `initialLearningRate * decayRate ** (step / decaySteps)`. */
export function exponentialDecay(args: RateDecayArgs): LearningRateSchedule {
  return byPeriods('ExponentialDecay', args, (periods, rate) => pow(rate, periods));
}

/** `initialLearningRate / (1 + decayRate * step / decaySteps)`. */
export function inverseTimeDecay(args: RateDecayArgs): LearningRateSchedule {
  return byPeriods('InverseTimeDecay', args, (periods, rate) => reciprocal(add(mul(periods, rate), 1)));
}

export interface PolynomialDecayArgs extends DecayArgs {
  endLearningRate?: number;
  power?: number;
  /** Past `decaySteps`, falls toward their next multiple. */
  cycle?: boolean;
}

/** Falls to `endLearningRate`, by default in a line. */
export function polynomialDecay(args: PolynomialDecayArgs): LearningRateSchedule {
  return schedule(
    'PolynomialDecay',
    args,
    {initialLearningRate: NEEDED, decaySteps: NEEDED, endLearningRate: 1e-4, power: 1, cycle: false},
    (step, {initialLearningRate, decaySteps, endLearningRate, power, cycle}) => {
      const done = div(step, decaySteps);
      const share = cycle ? div(done, maximum(ceil(done), 1)) : minimum(done, 1);
      return add(mul(pow(sub(1, share), power), initialLearningRate - endLearningRate), endLearningRate);
    },
  );
}

/** The first of `values` up to and at the first of `boundaries`, the second up to the second, and so on. */
export function piecewiseConstantDecay(args: {boundaries: number[]; values: number[]}): LearningRateSchedule {
  if (args?.values?.length !== args?.boundaries?.length + 1)
    fail("PiecewiseConstantDecay: it needs one more of 'values' than of 'boundaries'.");
  return schedule(
    'PiecewiseConstantDecay',
    args,
    {boundaries: NEEDED, values: NEEDED},
    (step, {boundaries, values}) =>
      boundaries.reduce<Tensor>(
        (rate, boundary, at) => where(greater(step, boundary), values[at + 1], rate),
        scalar(values[0]),
      ),
  );
}

/** Rises in a line from 0 for `warmupSteps`, and then starts on any rate or schedule. */
export function warmUp(args: {learningRate: LearningRate; warmupSteps: number}): LearningRateSchedule {
  return schedule(
    'WarmUp',
    args,
    {learningRate: NEEDED, warmupSteps: NEEDED},
    (step, {learningRate: rate, warmupSteps}) =>
      mul(
        warmupSteps > 0 ? minimum(div(step, warmupSteps), 1) : 1,
        typeof rate === 'number' ? rate : rate.at(maximum(sub(step, warmupSteps), 0)),
      ),
  );
}

/** A rate as a config holds it. */
export function savedRate(rate: LearningRate): ConfigDictValue {
  return rate instanceof LearningRateSchedule
    ? {className: rate.getClassName(), config: rate.getConfig()}
    : rate;
}

/** The rate that a config holds. A schedule of the user's must be registered. */
export function readRate(saved: ConfigDictValue): LearningRate {
  if (typeof saved !== 'object' || !saved) return saved as number;
  const {className, config} = saved as {className: string; config: ConfigDict};
  const [own] = SerializationMap.getMap().classNameMap[className] ?? [];
  if (own?.prototype instanceof LearningRateSchedule) return own.fromConfig(own, config) as LearningRate;
  const makers: Record<string, (args: never) => LearningRateSchedule> = {
    CosineDecay: cosineDecay,
    CosineDecayRestarts: cosineDecayRestarts,
    ExponentialDecay: exponentialDecay,
    InverseTimeDecay: inverseTimeDecay,
    PiecewiseConstantDecay: piecewiseConstantDecay,
    PolynomialDecay: polynomialDecay,
    WarmUp: warmUp,
  };
  if (!Object.hasOwn(makers, className))
    fail(
      `Unknown schedule '${className}'. If it is your own, register its class with serialization.registerClass.`,
    );
  const args = Object.entries(config).flatMap(([name, value]) =>
    name === 'name' ? [] : [[name, name === 'learningRate' ? readRate(value) : value]],
  );
  return makers[className](Object.fromEntries(args) as never);
}

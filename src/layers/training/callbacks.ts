import {fail} from '../../core/errors.js';
import {nextFrame} from '../../core/next-frame.js';
import {keep} from '../../core/scopes.js';
import {Tensor} from '../../core/tensor.js';
import type {Scalar} from '../../core/types.js';
import {scalar} from '../../ops/creation.js';
import type {Container} from '../models/container.js';

export type Logs = Record<string, number>;
export type UnresolvedLogs = Record<string, number | Scalar>;
export type Params = Record<string, number | string | boolean | null | number[] | string[] | boolean[]>;

/** When training lets the page or the event loop run: 'auto' is every 125 ms, and a number every so many. */
export type YieldEveryOptions = 'auto' | 'batch' | 'epoch' | 'never' | number;

/** What is told how training goes. */
export abstract class BaseCallback {
  validationData: Tensor | Tensor[] | null = null;
  declare params: Params;
  /** True if its logs hold numbers. As in TensorFlow.js, those of a user's class hold scalars. */
  declare readonly takesNumbers?: boolean;
  /** True of a registered callback in a `fit` that was given no `verbose`. */
  declare isByDefault?: boolean;

  setParams(params: Params): void {
    this.params = params;
  }

  /** Frees what it holds when training ends, also by an error. */
  close?(): void;

  setModel(_model: Container): void {}
  async onTrainBegin(_logs?: UnresolvedLogs): Promise<void> {}
  async onEpochBegin(_epoch: number, _logs?: UnresolvedLogs): Promise<void> {}
  async onBatchBegin(_batch: number, _logs?: UnresolvedLogs): Promise<void> {}
  async onBatchEnd(_batch: number, _logs?: UnresolvedLogs): Promise<void> {}
  async onEpochEnd(_epoch: number, _logs?: UnresolvedLogs): Promise<void> {}
  async onTrainEnd(_logs?: UnresolvedLogs): Promise<void> {}
}

/** The losses and metrics of each epoch. */
export class History extends BaseCallback {
  override readonly takesNumbers = true;
  epoch: number[] = [];
  history: Record<string, (number | Tensor)[]> = {};

  override async onTrainBegin(_logs?: UnresolvedLogs): Promise<void> {
    this.epoch = [];
    this.history = {};
  }

  override async onEpochEnd(epoch: number, logs: UnresolvedLogs = {}): Promise<void> {
    this.epoch.push(epoch);
    for (const [name, value] of Object.entries(logs)) (this.history[name] ??= []).push(value);
  }

  /** Turns the scalars that it holds into numbers. */
  async syncData(): Promise<void> {
    for (const values of Object.values(this.history)) await resolveScalars(values);
  }
}

/** Turns scalars into numbers, in place, and disposes them. */
async function resolveScalars(values: object): Promise<void> {
  for (const [key, value] of Object.entries(values)) {
    if (!(value instanceof Tensor)) continue;
    Reflect.set(values, key, (await value.data())[0]);
    value.dispose();
  }
}

type Handler<Args extends unknown[]> = (...args: Args) => unknown;

export interface CustomCallbackArgs {
  onTrainBegin?: Handler<[logs: Logs]>;
  onTrainEnd?: Handler<[logs: Logs]>;
  onEpochBegin?: Handler<[epoch: number, logs: Logs]>;
  onEpochEnd?: Handler<[epoch: number, logs: Logs]>;
  onBatchBegin?: Handler<[batch: number, logs: Logs]>;
  onBatchEnd?: Handler<[batch: number, logs: Logs]>;
  /** Called whenever training yields by the clock. */
  onYield?: Handler<[epoch: number, batch: number, logs: Logs]>;
  nowFunc?: () => number;
  nextFrameFunc?: () => unknown;
}

/** A callback made of functions. It also yields to the page. */
export class CustomCallback extends BaseCallback {
  override readonly takesNumbers = true;
  private readonly handlers: CustomCallbackArgs;
  private readonly yieldEvery: Exclude<YieldEveryOptions, 'auto'>;
  private lastYield: number;
  private currentEpoch = 0;

  constructor(args: CustomCallbackArgs = {}, yieldEvery: YieldEveryOptions = 'auto') {
    super();
    this.handlers = {nowFunc: () => performance.now(), nextFrameFunc: nextFrame, ...args};
    for (const name of [
      'onTrainBegin',
      'onTrainEnd',
      'onEpochBegin',
      'onEpochEnd',
      'onBatchBegin',
      'onBatchEnd',
      'onYield',
    ] as const) {
      // They may be methods of a class.
      Reflect.set(this.handlers, name, args[name]?.bind(args));
    }
    this.yieldEvery = yieldEvery === 'auto' ? 125 : yieldEvery;
    if (yieldEvery === 'never' && args.onYield)
      fail("'onYield' would never be called, since 'yieldEvery' is 'never'.");
    this.lastYield = this.now();
  }

  private now(): number {
    return this.handlers.nowFunc?.() ?? 0;
  }

  override async onTrainBegin(logs: UnresolvedLogs = {}): Promise<void> {
    await this.handlers.onTrainBegin?.(logs as Logs);
  }

  override async onEpochBegin(epoch: number, logs: UnresolvedLogs = {}): Promise<void> {
    this.currentEpoch = epoch;
    await this.handlers.onEpochBegin?.(epoch, logs as Logs);
  }

  override async onBatchBegin(batch: number, logs: UnresolvedLogs = {}): Promise<void> {
    await this.handlers.onBatchBegin?.(batch, logs as Logs);
  }

  override async onBatchEnd(batch: number, logs: UnresolvedLogs = {}): Promise<void> {
    const {handlers, yieldEvery} = this;
    await handlers.onBatchEnd?.(batch, logs as Logs);
    const isDue = typeof yieldEvery === 'number' && this.now() - this.lastYield >= yieldEvery;
    if (isDue) {
      this.lastYield = this.now();
      await handlers.onYield?.(this.currentEpoch, batch, logs as Logs);
    }
    if (isDue || yieldEvery === 'batch') await handlers.nextFrameFunc?.();
  }

  override async onEpochEnd(epoch: number, logs: UnresolvedLogs = {}): Promise<void> {
    await this.handlers.onEpochEnd?.(epoch, logs as Logs);
    if (this.yieldEvery === 'epoch') await this.handlers.nextFrameFunc?.();
  }

  override async onTrainEnd(logs: UnresolvedLogs = {}): Promise<void> {
    await this.handlers.onTrainEnd?.(logs as Logs);
  }
}

/** Lends a callback the logs' measures as scalars, which also count as their numbers in arithmetic. */
async function withScalars(logs: UnresolvedLogs, call: () => Promise<void>): Promise<void> {
  const lent = Object.entries(logs).flatMap(([name, value]) => {
    if (typeof value !== 'number' || name === 'batch' || name === 'size') return [];
    logs[name] = Object.assign(keep(scalar(value)), {
      valueOf: () => value,
      toFixed: (digits?: number) => value.toFixed(digits),
    });
    return [{name, value, tensor: logs[name] as Scalar}];
  });
  try {
    await call();
  } finally {
    for (const {name, value, tensor} of lent) {
      if (logs[name] === tensor) logs[name] = value;
      tensor.dispose();
    }
  }
}

/** Several callbacks, called in order. */
export class CallbackList {
  constructor(
    public callbacks: BaseCallback[] = [],
    public queueLength = 10,
  ) {}

  append(callback: BaseCallback): void {
    this.callbacks.push(callback);
  }

  setParams(params: Params): void {
    for (const callback of this.callbacks) callback.setParams(params);
  }

  setModel(model: Container): void {
    for (const callback of this.callbacks) callback.setModel(model);
  }

  private async tell(logs: UnresolvedLogs, call: (callback: BaseCallback) => Promise<void>): Promise<void> {
    // In TensorFlow.js a callback made of functions turns the logs into numbers for those after it too.
    let areNumbers = false;
    for (const callback of this.callbacks) {
      await (areNumbers || callback.takesNumbers ? call(callback) : withScalars(logs, () => call(callback)));
      areNumbers ||= callback instanceof CustomCallback;
    }
  }

  onTrainBegin(logs: UnresolvedLogs = {}): Promise<void> {
    return this.tell(logs, (callback) => callback.onTrainBegin(logs));
  }

  onEpochBegin(epoch: number, logs: UnresolvedLogs = {}): Promise<void> {
    return this.tell(logs, (callback) => callback.onEpochBegin(epoch, logs));
  }

  onBatchBegin(batch: number, logs: UnresolvedLogs = {}): Promise<void> {
    return this.tell(logs, (callback) => callback.onBatchBegin(batch, logs));
  }

  onBatchEnd(batch: number, logs: UnresolvedLogs = {}): Promise<void> {
    return this.tell(logs, (callback) => callback.onBatchEnd(batch, logs));
  }

  onEpochEnd(epoch: number, logs: UnresolvedLogs = {}): Promise<void> {
    return this.tell(logs, (callback) => callback.onEpochEnd(epoch, logs));
  }

  onTrainEnd(logs: UnresolvedLogs = {}): Promise<void> {
    return this.tell(logs, (callback) => callback.onTrainEnd(logs));
  }
}

export type BaseCallbackConstructor = new () => BaseCallback;

const byVerbosity = new Map<BaseCallbackConstructor, number>();

/** Has every `fit` whose `verbose` is at least this level make a callback of this class. */
export function registerCallbackConstructor(
  verbosityLevel: number,
  constructor: BaseCallbackConstructor,
): void {
  if (!Number.isInteger(verbosityLevel) || verbosityLevel < 0)
    fail(`A verbosity level is a whole number, but got ${verbosityLevel}.`);
  if (byVerbosity.has(constructor)) fail(`The callback ${constructor.name} is registered already.`);
  byVerbosity.set(constructor, verbosityLevel);
}

export function registeredCallbacks(verbosity: number): BaseCallback[] {
  return [...byVerbosity].flatMap(([Class, level]) => (verbosity >= level ? [new Class()] : []));
}

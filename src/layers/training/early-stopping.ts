import {fail} from '../../core/errors.js';
import {dispose, keep} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import type {LayerVariable} from '../engine/variable.js';
import {assignWeights} from '../saving/weight-names.js';
import type {UnresolvedLogs} from './callbacks.js';
import {Callback} from './model-callback.js';

export interface EarlyStoppingCallbackArgs {
  /** The name in the logs. By default 'val_loss'. */
  monitor?: string;
  /** The least change that counts as better. */
  minDelta?: number;
  /** After how many epochs that are no better training stops. */
  patience?: number;
  verbose?: number;
  /** Whether lower or higher is better. With 'auto', higher is for names that hold 'acc'. */
  mode?: 'auto' | 'min' | 'max';
  /** The value to beat from the start. */
  baseline?: number;
  /** Ends with the weights of the best epoch. */
  restoreBestWeights?: boolean;
}

/** Ends training once a loss or a metric has stopped getting better. */
export class EarlyStopping extends Callback {
  override readonly takesNumbers = true;
  protected readonly monitor: string;
  protected readonly minDelta: number;
  protected readonly patience: number;
  protected readonly baseline?: number;
  protected readonly verbose: number;
  protected readonly mode: 'auto' | 'min' | 'max';
  private readonly restoreBestWeights: boolean;
  /** 1 where higher is better, and -1 where lower is. */
  private readonly sign: number;
  private best = 0;
  private wait = 0;
  private bestWeights?: Map<LayerVariable, Tensor>;
  /** The epoch after which it ended training, or 0. */
  stoppedEpoch = 0;

  constructor(args: EarlyStoppingCallbackArgs = {}) {
    super();
    const {monitor = 'val_loss', mode = 'auto'} = args;
    if (!['auto', 'min', 'max'].includes(mode))
      fail(`earlyStopping: 'mode' must be 'auto', 'min' or 'max', but is '${mode}'.`);
    this.monitor = monitor;
    this.minDelta = Math.abs(args.minDelta ?? 0);
    this.patience = args.patience ?? 0;
    this.baseline = args.baseline;
    this.verbose = args.verbose ?? 0;
    this.mode = mode;
    this.restoreBestWeights = args.restoreBestWeights ?? false;
    this.sign = mode === 'max' || (mode === 'auto' && /acc/i.test(monitor)) ? 1 : -1;
  }

  override async onTrainBegin(_logs?: UnresolvedLogs): Promise<void> {
    this.wait = this.stoppedEpoch = 0;
    this.best = this.baseline ?? -this.sign * Infinity;
    this.close();
  }

  override async onEpochEnd(epoch: number, logs: UnresolvedLogs = {}): Promise<void> {
    const {minDelta, patience, restoreBestWeights} = this;
    if (logs[this.monitor] == null) {
      console.warn(
        `earlyStopping: the logs have no '${this.monitor}', only ${Object.keys(logs).join(', ')}.`,
      );
      return;
    }
    const current = Number(logs[this.monitor]);
    if (this.sign * (current - this.best) > minDelta) {
      this.best = current;
      this.wait = 0;
      this.close();
      if (restoreBestWeights)
        this.bestWeights = new Map(this.model.weights.map((weight) => [weight, keep(weight.read().clone())]));
    } else if (++this.wait >= patience) {
      this.stoppedEpoch = epoch;
      this.model.stopTraining = true;
    }
  }

  override async onTrainEnd(_logs?: UnresolvedLogs): Promise<void> {
    if (this.stoppedEpoch > 0 && this.verbose) console.log(`Epoch ${this.stoppedEpoch}: early stopping.`);
    if (this.bestWeights) assignWeights(this.bestWeights);
    this.close();
  }

  override close(): void {
    dispose([...(this.bestWeights?.values() ?? [])]);
    this.bestWeights = undefined;
  }
}

/** A callback that ends training once a loss or a metric has stopped getting better. */
export function earlyStopping(args?: EarlyStoppingCallbackArgs): EarlyStopping {
  return new EarlyStopping(args);
}

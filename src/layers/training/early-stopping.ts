import {dispose, keep} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import type {LayerVariable} from '../engine/variable.js';
import {assignWeights} from '../saving/weight-names.js';
import type {UnresolvedLogs} from './callbacks.js';
import {Monitoring, type MonitoringArgs} from './monitoring.js';

export interface EarlyStoppingCallbackArgs extends MonitoringArgs {
  /** The least change that counts as better. */
  minDelta?: number;
  /** After how many epochs that are no better training stops. */
  patience?: number;
  /** The value to beat from the start. */
  baseline?: number;
  /** Ends with the weights of the best epoch. */
  restoreBestWeights?: boolean;
}

/** Ends training once a loss or a metric has stopped getting better. */
export class EarlyStopping extends Monitoring {
  protected readonly minDelta: number;
  protected readonly patience: number;
  protected readonly baseline?: number;
  private readonly restoreBestWeights: boolean;
  private wait = 0;
  private bestWeights?: Map<LayerVariable, Tensor>;
  /** The epoch after which it ended training, or 0. */
  stoppedEpoch = 0;

  constructor(args: EarlyStoppingCallbackArgs = {}) {
    super('earlyStopping', args);
    this.minDelta = Math.abs(args.minDelta ?? 0);
    this.patience = args.patience ?? 0;
    this.baseline = args.baseline;
    this.restoreBestWeights = args.restoreBestWeights ?? false;
  }

  override async onTrainBegin(_logs?: UnresolvedLogs): Promise<void> {
    this.wait = this.stoppedEpoch = 0;
    this.best = this.baseline;
    this.close();
  }

  override async onEpochEnd(epoch: number, logs: UnresolvedLogs = {}): Promise<void> {
    const {minDelta, patience, restoreBestWeights} = this;
    const isBetter = this.improves(logs, minDelta);
    if (isBetter == null) return;
    if (isBetter) {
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

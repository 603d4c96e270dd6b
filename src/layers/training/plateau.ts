import {fail} from '../../core/errors.js';
import type {SlotOptimizer} from '../../train/slot-optimizer.js';
import type {UnresolvedLogs} from './callbacks.js';
import {Monitoring, type MonitoringArgs} from './monitoring.js';

export interface ReduceLROnPlateauArgs extends MonitoringArgs {
  /** What the rate is multiplied by. By default 0.1. */
  factor?: number;
  /** After how many epochs that are no better it is lowered. By default 10. */
  patience?: number;
  /** The least change that counts as better. By default 1e-4. */
  minDelta?: number;
  /** How many epochs after a change do not count. */
  cooldown?: number;
  /** The lowest rate. */
  minLr?: number;
}

/** Lowers the learning rate once a loss or a metric has stopped getting better. It logs `learning_rate`. */
export class ReduceLROnPlateau extends Monitoring {
  private wait = 0;
  private cooling = 0;

  constructor(private readonly args: ReduceLROnPlateauArgs = {}) {
    super('reduceLROnPlateau', args);
    const {factor = 0.1} = args;
    if (!(factor >= 0 && factor < 1))
      fail(`reduceLROnPlateau: 'factor' must be from 0 to below 1, but is ${factor}.`);
  }

  private get optimizer(): SlotOptimizer {
    const optimizer = this.model.optimizer as SlotOptimizer;
    return optimizer.schedule || typeof optimizer.learningRate !== 'number'
      ? fail("reduceLROnPlateau: the optimizer's learningRate must be a number, not a schedule.")
      : optimizer;
  }

  override async onTrainBegin(_logs?: UnresolvedLogs): Promise<void> {
    void this.optimizer;
    this.wait = this.cooling = 0;
    this.best = undefined;
  }

  override async onEpochEnd(epoch: number, logs: UnresolvedLogs = {}): Promise<void> {
    const {factor = 0.1, patience = 10, minDelta = 1e-4, cooldown = 0, minLr = 0} = this.args;
    const {optimizer} = this;
    logs.learning_rate = optimizer.learningRate;
    const isBetter = this.improves(logs, minDelta);
    if (isBetter == null) return;
    if (isBetter || this.cooling > 0) this.wait = 0;
    this.cooling = Math.max(0, this.cooling - 1);
    if (isBetter || this.cooling > 0 || ++this.wait < patience || optimizer.learningRate <= minLr) return;
    optimizer.learningRate = Math.max(optimizer.learningRate * factor, minLr);
    [this.wait, this.cooling] = [0, cooldown];
    if (this.verbose) console.log(`Epoch ${epoch + 1}: the learning rate is now ${optimizer.learningRate}.`);
  }
}

/** A callback that lowers the learning rate once a loss or a metric has stopped getting better. */
export function reduceLROnPlateau(args?: ReduceLROnPlateauArgs): ReduceLROnPlateau {
  return new ReduceLROnPlateau(args);
}

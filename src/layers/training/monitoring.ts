import {fail} from '../../core/errors.js';
import type {UnresolvedLogs} from './callbacks.js';
import {Callback} from './model-callback.js';

export interface MonitoringArgs {
  /** The name in the logs. By default 'val_loss'. */
  monitor?: string;
  /** Whether lower or higher is better. With 'auto', higher is for accuracy, AUC, precision and recall. */
  mode?: 'auto' | 'min' | 'max';
  verbose?: number;
}

/** A callback that watches whether a loss or a metric gets better from epoch to epoch. */
export abstract class Monitoring extends Callback {
  override readonly takesNumbers = true;
  protected readonly monitor: string;
  protected readonly verbose: number;
  protected readonly mode: 'auto' | 'min' | 'max';
  /** 1 where higher is better, and -1 where lower is. */
  private readonly sign: number;
  protected best?: number;

  constructor(
    private readonly label: string,
    {monitor = 'val_loss', mode = 'auto', verbose = 0}: MonitoringArgs,
  ) {
    super();
    if (!['auto', 'min', 'max'].includes(mode))
      fail(`${label}: 'mode' must be 'auto', 'min' or 'max', but is '${mode}'.`);
    this.monitor = monitor;
    this.verbose = verbose;
    this.mode = mode;
    const rises = /acc|(auc|precision|recall)(_\d+)?$/i.test(monitor);
    this.sign = mode === 'max' || (mode === 'auto' && rises) ? 1 : -1;
  }

  /** Says whether an epoch is the best so far by more than `minDelta`, and nothing if its logs cannot tell. */
  protected improves(logs: UnresolvedLogs, minDelta = 0): boolean | undefined {
    if (logs[this.monitor] == null)
      return void console.warn(
        `${this.label}: the logs have no '${this.monitor}', only ${Object.keys(logs).join(', ')}.`,
      );
    const current = Number(logs[this.monitor]);
    const isBetter = this.sign * (current - (this.best ?? -this.sign * Infinity)) > minDelta;
    if (isBetter) this.best = current;
    return isBetter;
  }
}

import {fail} from '../../core/errors.js';
import {text} from '../engine/options.js';
import type {UnresolvedLogs} from './callbacks.js';
import {Monitoring, type MonitoringArgs} from './monitoring.js';

export interface ModelCheckpointArgs extends MonitoringArgs {
  /** Where `model.save` writes. `{epoch}`, from 1, and names in the logs are filled in, as in `{val_loss:.2f}` or `{epoch:02d}`. */
  filepath: string;
  /** Saves only after an epoch that is the best so far. */
  saveBestOnly?: boolean;
  /** The value to beat from the start. */
  initialValueThreshold?: number;
  /** Whether training can go on from the checkpoint, as it can by default. */
  includeOptimizer?: boolean;
}

/** Saves the model after each epoch, or after the best ones. */
export class ModelCheckpoint extends Monitoring {
  constructor(private readonly args: ModelCheckpointArgs) {
    super('modelCheckpoint', args ?? {});
    text.read(args?.filepath, 'filepath');
    this.best = args.initialValueThreshold;
  }

  override async onEpochEnd(epoch: number, logs: UnresolvedLogs = {}): Promise<void> {
    const {filepath, saveBestOnly, includeOptimizer = true} = this.args;
    if (saveBestOnly && this.improves(logs) === false) return;
    const values: UnresolvedLogs = {...logs, epoch: epoch + 1};
    const path = filepath.replace(
      /\{(\w+)(?::(\d*)(?:\.(\d+))?[df])?\}/g,
      (_, name: string, width = 0, digits?: string) => {
        const value = Number(
          values[name] ??
            fail(`modelCheckpoint: the logs have no '${name}', only ${Object.keys(values).join(', ')}.`),
        );
        return (digits ? value.toFixed(Number(digits)) : `${value}`).padStart(Number(width), '0');
      },
    );
    await this.model.save(path, {includeOptimizer});
    if (this.verbose) console.log(`Epoch ${epoch + 1}: saved ${path}.`);
  }
}

/** A callback that saves the model after each epoch, or after the best ones. */
export function modelCheckpoint(args: ModelCheckpointArgs): ModelCheckpoint {
  return new ModelCheckpoint(args);
}

import {join} from 'node:path';
import {fail} from '../../core/errors.js';
import type {LayersModel} from '../../layers/models/layers-model.js';
import {CustomCallback, type Logs, type UnresolvedLogs} from '../../layers/training/callbacks.js';
import {summaryFileWriter} from './writer.js';

export interface TensorBoardCallbackArgs {
  /** Whether losses and metrics are written after each epoch alone, or after each batch too. */
  updateFreq?: 'batch' | 'epoch';
  /** Writes histograms of the weights every so many epochs, or with 0 never. */
  histogramFreq?: number;
}

/** Writes the course of training under `train` and `val` in a folder. */
export class TensorBoardCallback extends CustomCallback {
  private readonly args: Required<TensorBoardCallbackArgs>;
  private model?: LayersModel;
  private batchesSeen = 0;

  constructor(
    readonly logdir: string,
    {updateFreq = 'epoch', histogramFreq = 0}: TensorBoardCallbackArgs,
  ) {
    super({}, 'never');
    if (updateFreq !== 'batch' && updateFreq !== 'epoch') {
      fail(`tensorBoard: updateFreq must be 'batch' or 'epoch', but is '${updateFreq}'.`);
    }
    if (!Number.isInteger(histogramFreq) || histogramFreq < 0) {
      fail(`tensorBoard: histogramFreq must be a whole number, but is ${histogramFreq}.`);
    }
    this.args = {updateFreq, histogramFreq};
  }

  override setModel(model: LayersModel): void {
    this.model = model;
  }

  override async onBatchEnd(_batch: number, logs: UnresolvedLogs = {}): Promise<void> {
    this.batchesSeen++;
    if (this.args.updateFreq === 'batch') this.writeLogs('batch', logs as Logs, this.batchesSeen);
  }

  override async onEpochEnd(epoch: number, logs: UnresolvedLogs = {}): Promise<void> {
    this.writeLogs('epoch', logs as Logs, epoch + 1);
    const {histogramFreq} = this.args;
    if (histogramFreq === 0 || epoch % histogramFreq !== 0) return;
    const writer = summaryFileWriter(join(this.logdir, 'train'));
    for (const weight of this.model?.weights ?? []) writer.histogram(weight.name, weight.read(), epoch);
  }

  private writeLogs(period: string, logs: Logs, step: number): void {
    for (const [key, value] of Object.entries(logs)) {
      if (key === 'batch' || key === 'size' || key === 'num_steps') continue;
      const name = key.replace(/^val_/, '');
      summaryFileWriter(join(this.logdir, name === key ? 'train' : 'val')).scalar(
        `${period}_${name}`,
        value,
        step,
      );
    }
  }
}

/** A callback for `fit` that writes summaries for TensorBoard. */
export function tensorBoard(logdir = './logs', args: TensorBoardCallbackArgs = {}): TensorBoardCallback {
  return new TensorBoardCallback(logdir, args);
}

import type {SingleBar} from 'cli-progress';
import {BaseCallback, type UnresolvedLogs} from '../layers/training/callbacks.js';
import {dependency} from './dependency.js';

function describe(logs: UnresolvedLogs): string {
  return Object.keys(logs)
    .filter((name) => name !== 'batch' && name !== 'size')
    .sort((a, b) => Number(a.startsWith('val_')) - Number(b.startsWith('val_')))
    .map((name) => `${name}=${Number(logs[name]).toPrecision(4)}`)
    .join(' ');
}

/**
 * Shows how `fit` goes. In a terminal that is a bar during each epoch and a line after it. Elsewhere it is the lines
 * that TensorFlow.js logs, and only if `verbose` was given.
 */
export class ProgressBar extends BaseCallback {
  override readonly takesNumbers = true;
  private bar?: SingleBar;
  private started = 0;
  /** How many batches the last epoch had, for a dataset that does not say. */
  private batches = 0;

  private title(epoch: number): string {
    return `Epoch ${epoch + 1}/${this.params.epochs}`;
  }

  override async onEpochBegin(epoch: number): Promise<void> {
    const {steps, samples, batchSize, verbose} = this.params;
    this.started = performance.now();
    if (!process.stderr.isTTY && !this.isByDefault) console.log(`Epoch ${epoch + 1} / ${this.params.epochs}`);
    if (!process.stderr.isTTY || Number(verbose) !== 1) return;
    const total = Number(steps ?? Math.ceil(Number(samples) / Number(batchSize))) || this.batches;
    const format = `${this.title(epoch)} ${total ? '[{bar}] {value}/{total} {eta}s left' : '{value}'} {measures}`;
    const options = {format, barsize: 20, clearOnComplete: true, linewrap: true, gracefulExit: false};
    this.bar = new (dependency<typeof import('cli-progress')>('cli-progress').SingleBar)(options);
    this.bar.start(total || Infinity, 0, {measures: ''});
  }

  override async onBatchEnd(batch: number, logs: UnresolvedLogs = {}): Promise<void> {
    this.batches = batch + 1;
    this.bar?.update(batch + 1, {measures: describe(logs)});
  }

  override async onEpochEnd(epoch: number, logs: UnresolvedLogs = {}): Promise<void> {
    this.close();
    const elapsed = performance.now() - this.started;
    const seconds = (elapsed / 1000).toFixed(1);
    const perStep = (1000 * elapsed) / (Number(this.params.samples) || this.batches || 1);
    if (process.stderr.isTTY) process.stderr.write(`${this.title(epoch)} ${seconds}s ${describe(logs)}\n`);
    else if (!this.isByDefault)
      console.log(`${elapsed.toFixed(0)}ms ${perStep.toFixed(0)}us/step - ${describe(logs)}`);
  }

  override close(): void {
    this.bar?.stop();
    this.bar = undefined;
  }
}

import {appendFileSync, existsSync, mkdirSync} from 'node:fs';
import {hostname} from 'node:os';
import {dirname, resolve} from 'node:path';
import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import type {Scalar} from '../../core/types.js';
import {histogramValue, scalarValue, summaryRecord, versionRecord} from './events.js';

/** Writes one event file. Each summary is written at once, so a program that crashes loses none. */
export class SummaryFileWriter {
  constructor(private readonly path: string) {
    this.start();
  }

  /** Records a number at a step. */
  scalar(name: string, value: Scalar | number, step: number, description?: string): void {
    if (typeof value !== 'number' && value?.size !== 1) fail(`scalar: '${name}' must be one number.`);
    this.append(
      name,
      step,
      description,
      scalarValue(typeof value === 'number' ? value : value.dataSync()[0]),
    );
  }

  /** Records the distribution of a tensor's finite values at a step. */
  histogram(name: string, data: Tensor, step: number, buckets = 30, description?: string): void {
    if (!Number.isInteger(buckets) || buckets < 1)
      fail(`histogram: '${name}' cannot have ${buckets} buckets.`);
    this.append(name, step, description, histogramValue(data.dataSync(), buckets));
  }

  flush(): void {
    // Nothing is ever waiting.
  }

  private start(): void {
    if (existsSync(this.path)) return;
    mkdirSync(dirname(this.path), {recursive: true});
    appendFileSync(this.path, versionRecord());
  }

  private append(...summary: Parameters<typeof summaryRecord>): void {
    const [name, step] = summary;
    if (!Number.isSafeInteger(step))
      fail(`The step of the summary '${name}' must be a whole number, but is ${step}.`);
    this.start();
    appendFileSync(this.path, summaryRecord(...summary));
  }
}

const writers = new Map<string, SummaryFileWriter>();

/** The writer of summaries for TensorBoard in a folder. `maxQueue` and `flushMillis` have no effect. */
export function summaryFileWriter(
  logdir: string,
  _maxQueue = 10,
  _flushMillis = 120_000,
  filenameSuffix = '.v2',
): SummaryFileWriter {
  if (typeof logdir !== 'string' || !logdir)
    fail('summaryFileWriter: the folder must be a string, and not empty.');
  const name = `events.out.tfevents.${Math.floor(Date.now() / 1000)}.${hostname()}.${process.pid}${filenameSuffix}`;
  const writer = writers.get(resolve(logdir)) ?? new SummaryFileWriter(resolve(logdir, name));
  writers.set(resolve(logdir), writer);
  return writer;
}

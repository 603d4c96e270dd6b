// Keras is the oracle. `TENON_KERAS` is a conda prefix with TensorFlow, Keras 3 and tf-keras, and with older
// versions of Keras 3 in its folder `versions`. `.ci/run` shows how to make it.
import {execFile} from 'node:child_process';
import {createHash} from 'node:crypto';
import {existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {promisify} from 'node:util';
import * as tf from 'tenonjs';
import {expect} from 'vitest';
import {expectClose} from '../support/closeness.js';

const {TENON_KERAS, CI} = process.env;
export const lacksKeras = !TENON_KERAS && !CI;

const pathOf = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** `version` is 3 for the newest, 2 for tf-keras, or one in the folder `versions`. */
async function python(script: string, version: string, ...args: string[]) {
  const env = {
    ...process.env,
    KERAS: version,
    PYTHONPATH: join(TENON_KERAS, 'versions', version),
    // Only some processors get oneDNN by default, and without it convolutions refuse channels first.
    TF_ENABLE_ONEDNN_OPTS: '1',
    PYTHONDONTWRITEBYTECODE: '1',
  };
  const {stdout} = await promisify(execFile)(join(TENON_KERAS, 'bin/python'), [pathOf(script), ...args], {
    env,
    maxBuffer: 2 ** 28,
  });
  return stdout;
}

export interface Case extends Record<string, any> {
  name: string;
  title: string;
  file: string;
}

/** The cases that a script writes. They are kept until it changes, with a list of those that Keras could not make. */
export async function casesOf(script: string, version = '3', ...names: string[]): Promise<Case[]> {
  if (lacksKeras) return [];
  const source = [script, 'python/common.py'].map((path) => readFileSync(pathOf(path))).join();
  const folder = pathOf(
    `../../.cache/keras-cases/${createHash('sha1')
      .update(source + version + names)
      .digest('hex')}`,
  );
  if (!existsSync(join(folder, 'left-out.txt'))) {
    mkdirSync(folder, {recursive: true});
    writeFileSync(join(folder, 'left-out.txt'), await python(script, version, folder, ...names));
  }
  return readdirSync(folder).flatMap((file) => {
    const [, name] = /^(\w+)(\.io)?\.json$/.exec(file) ?? [];
    if (!name) return [];
    const facts = JSON.parse(readFileSync(join(folder, file), 'utf8'));
    return [{name, title: name, folder, file: join(folder, `${name}.${facts.suffix ?? 'keras'}`), ...facts}];
  });
}

export function tensorsOf(described: any[]) {
  return described.map(({values, shape, dtype}) =>
    tf.tensor(dtype === 'string' ? values : values.map(Number), shape, dtype),
  );
}

function describeTensor(tensor: tf.Tensor) {
  return {shape: tensor.shape, dtype: tensor.dtype, values: [...tensor.dataSync()]};
}

export function outputsOf(model: tf.LayersModel, inputs: any[]): any[] {
  return tf.tidy(() => [model.predict(tensorsOf(inputs))].flat().map(describeTensor) as any);
}

export function expectSame(actual: any[], expected: any[], tolerance = 1e-4) {
  expect(actual.map(({shape}) => shape)).toEqual(expected.map(({shape}) => shape));
  actual.forEach(({values, dtype}, at) =>
    dtype === 'string'
      ? expect(values).toEqual(expected[at].values)
      : expectClose(values.map(Number), expected[at].values.map(Number), tolerance),
  );
}

/** Collects what Tenon saves, so that one run of Python opens it all. */
export class HandBack {
  readonly folder = mkdtempSync(join(tmpdir(), 'tenon-keras-'));
  private readonly expected = new Map<string, any>();

  /** Saves a model, which must also open here again. With `targets`, both train on for three steps. */
  async add(title: string, model: tf.LayersModel, {inputs, targets}: any, options?: object) {
    const name = join(this.folder, `model${this.expected.size}`);
    await model.save(`${name}.keras`);
    const outputs = outputsOf(model, inputs);
    const again = await tf.loadLayersModel(`${name}.keras`, options);
    expectSame(outputsOf(again, inputs), outputs);
    const [x, y] = [inputs, targets ?? []].map(tensorsOf);
    const fit = async (one: tf.LayersModel) =>
      (await one.fit(x, y, {epochs: 3, batchSize: 64, shuffle: false})).history.loss as number[];
    const losses = targets && (await fit(again));
    // The saved file is one of Keras 3, which steps the row of a repeated token otherwise than Keras 2.
    const changesRule =
      title.startsWith('2:') && model.layers.some((layer) => layer.getClassName() === 'Embedding');
    if (targets && !changesRule) expectClose(await fit(model), losses, 1e-4);
    tf.dispose([x, y]);
    again.dispose();
    writeFileSync(`${name}.json`, JSON.stringify({inputs, targets}));
    this.expected.set(name, {title, outputs, losses});
  }

  /** Saves the weights alone, for Keras to load into the model of a file. */
  async addWeights(title: string, model: tf.LayersModel, {inputs, file}: any) {
    const name = join(this.folder, `model${this.expected.size}`);
    await model.save(`${name}.weights.h5`);
    writeFileSync(`${name}.json`, JSON.stringify({inputs, model: file}));
    this.expected.set(name, {title, outputs: outputsOf(model, inputs)});
  }

  /** What went wrong in Keras, by title. */
  async faults(least: number) {
    expect(this.expected.size).toBeGreaterThanOrEqual(least);
    await python('python/reopen.py', '3', this.folder);
    const faults: Record<string, string> = {};
    for (const [name, {title, outputs, losses}] of this.expected) {
      const result = JSON.parse(readFileSync(`${name}.result.json`, 'utf8'));
      try {
        if (result.error) throw new Error(result.error);
        expectSame(result.outputs, outputs);
        if (losses) expectClose(result.losses, losses, 1e-4);
      } catch (error) {
        faults[title] = error.message;
      }
    }
    rmSync(this.folder, {recursive: true});
    return faults;
  }
}

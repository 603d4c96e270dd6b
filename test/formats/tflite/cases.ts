import {readFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import {gunzipSync} from 'node:zlib';
import {peerPath} from '../../../peers/index.mjs';
import type {Case, Value} from './comparing.js';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** What `oracle/make.py` has written. */
export const CASES: Case[] = JSON.parse(gunzipSync(readFileSync(here('cases.json.gz'))).toString());

/** From 0 to 1, as the outputs in `models/expected.json` were made from. */
function noise(count: number): number[] {
  let seed = 11;
  return Array.from({length: count}, () => (seed = (seed * 48271) % 2147483647) / 2147483647);
}

interface Row {
  file?: string;
  package?: string;
  input: Omit<Value, 'values'>;
  outputs: Value[];
}

/** Whole networks: small ones from `models/`, and published ones from npm. */
export const MODELS = (JSON.parse(readFileSync(here('models/expected.json'), 'utf8')) as Row[]).map((row) => {
  const {file, input, outputs} = row;
  const name = (file ?? row.package) as string;
  const load = (): Omit<Case, 'file'> => {
    const values = noise(input.shape.reduce((size, length) => size * length));
    const inputs = {
      0: {
        ...input,
        values: input.dtype === 'int32' ? values.map((value) => Math.floor(256 * value)) : values,
      },
    };
    const runs = [{inputs, outputs: outputs.map((output) => ({...output, dtype: input.dtype}))}];
    return {name, runs, tolerance: name.includes('int8-weights') ? 0.03 : 1e-3, steps: 1};
  };
  return {name, path: file ? here(`models/${file}`) : peerPath(name), isSmall: Boolean(file), load};
});

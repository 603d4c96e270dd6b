// Writes a model's outputs as .json, .npy or .npz.
import {rename, rm, writeFile} from 'node:fs/promises';
import {extname} from 'node:path';
import type {DataValues} from '../core/dtypes.js';
import {fail, messageOf} from '../core/errors.js';
import type {Spec} from '../core/types.js';
import {toJSON} from './report.js';

export interface Output extends Spec {
  name: string;
  data: DataValues;
}

/** Outputs in a form that JSON can hold. */
export function plainOutputs(outputs: Output[]): object[] {
  return outputs.map((output) => ({...output, data: Array.from<number | string>(output.data)}));
}

/** Refuses a file whose kind cannot hold the outputs. */
export function checkOutputFile(file: string, count: number): void {
  if (!/^\.(json|npy|npz)$/i.test(extname(file))) fail(`--output ${file} must end in .json, .npy or .npz.`);
  if (/\.npy$/i.test(file) && count !== 1)
    fail(`${file} can hold one tensor, but the model gives ${count}: use .npz or .json.`);
}

async function encode(file: string, outputs: Output[]): Promise<string | Uint8Array> {
  if (/\.json$/i.test(file)) return `${toJSON({outputs: plainOutputs(outputs)})}\n`;
  const {dump} = await import('npyjs');
  const npy = ({data, shape, dtype}: Output): Uint8Array =>
    new Uint8Array(
      dump(dtype === 'complex64' || dtype === 'bool' ? Array.from(data as Float32Array) : data, shape, {
        dtype: dtype === 'complex64' ? 'c8' : dtype === 'bool' ? 'b1' : undefined,
      }),
    );
  if (/\.npy$/i.test(file)) return npy(outputs[0]);
  const {zipSync} = await import('fflate');
  // A name must not be a path, or unzipping could write outside its folder.
  const entries = outputs.map((output) => [`${output.name.replace(/[/\\]/g, '_')}.npy`, npy(output)]);
  return zipSync(Object.fromEntries(entries), {level: 0});
}

/** Writes the file whole or not at all. */
export async function writeOutputs(file: string, outputs: Output[]): Promise<void> {
  const draft = `${file}.${process.pid}.tmp`;
  try {
    await writeFile(draft, await encode(file, outputs));
    await rename(draft, file);
  } catch (error) {
    await rm(draft, {force: true}).catch(() => undefined);
    fail(`cannot write ${file}: ${(error as NodeJS.ErrnoException).code ?? messageOf(error)}`);
  }
}

// Writes a model's outputs as .json, .npy or .npz.
import {rename, rm, writeFile} from 'node:fs/promises';
import {extname} from 'node:path';
import type {DataValues} from '../core/dtypes.js';
import {fail, messageOf} from '../core/errors.js';
import type {Spec} from '../core/types.js';
import {writeNpy} from './npy.js';
import {printable, toJSON} from './report.js';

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

/** A distinct key for each output. It must not be a path, or unzipping could write outside its folder. */
function archiveKeys(outputs: Output[]): string[] {
  const names = outputs.map(({name}) => name);
  const keys: string[] = [];
  for (const name of names) {
    const plain = name.replace(/[/\\]/g, '_');
    const isTaken = (key: string): boolean => keys.includes(key) || (key !== name && names.includes(key));
    let key = plain;
    for (let count = 2; isTaken(key); count++) key = `${plain}_${count}`;
    if (key !== plain)
      console.error(printable(`The output ${name} is stored as ${key}, since ${plain} is taken.`));
    keys.push(key);
  }
  return keys;
}

async function encode(file: string, outputs: Output[]): Promise<string | Uint8Array> {
  if (/\.json$/i.test(file)) return `${toJSON({outputs: plainOutputs(outputs)})}\n`;
  if (/\.npy$/i.test(file)) return writeNpy(outputs[0]);
  const {zipSync} = await import('fflate');
  const entries = archiveKeys(outputs).map((key, index) => [`${key}.npy`, writeNpy(outputs[index])]);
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

import {cpSync, mkdirSync, mkdtempSync, symlinkSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {ROOT} from '../support/built.js';

export const PACKAGES = [
  '',
  '-core',
  '-converter',
  '-layers',
  '-data',
  '-node',
  '-tflite',
  '-backend-cpu',
  '-backend-wasm',
  '-backend-webgl',
].map((suffix) => `@tensorflow/tfjs${suffix}`);

/** A new folder that has `tenonjs` installed, and a copy of `tenonjs-compat` under each alias, as npm leaves them. */
export function makeProject(aliases: string[] = []) {
  const folder = mkdtempSync(join(tmpdir(), 'tenon-swap-'));
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/tenonjs'), 'junction');
  for (const name of aliases)
    cpSync(join(ROOT, 'compat'), join(folder, 'node_modules', name), {recursive: true});
  return folder;
}

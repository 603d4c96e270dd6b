// Sends imports of TensorFlow.js to Tenon.
import {existsSync} from 'node:fs';
import {createRequire} from 'node:module';
import {join, resolve} from 'node:path';
import {fail} from '../../core/errors.js';
import {lookUpSwap, SWAP_TABLE} from '../../node/swap-table.js';
import {installed, pathOf} from '../installation.js';

/** A page has no files, so this entry stands in for the Node.js packages too. */
export const COMPAT = 'tenonjs/compat';

export function isSwapped(specifier: string): boolean {
  return lookUpSwap(SWAP_TABLE, specifier)?.entry !== undefined;
}

/** The imports that are swapped. */
export function swappedPatterns(): RegExp[] {
  return SWAP_TABLE.flatMap(([pattern, swap]) => ('entry' in swap ? [new RegExp(pattern)] : []));
}

function isInstalled(specifier: string, importer = 'index.js'): boolean {
  const name = specifier.split('/').slice(0, 2).join('/');
  const folders = createRequire(resolve(importer.replaceAll('\0', ''))).resolve.paths(name) ?? [];
  return folders.some((folder) => existsSync(join(folder, name)));
}

/** The path to load in place of an import, if any. A path of TensorFlow.js with no counterpart is an error. */
export function swap(specifier: string, importer?: string): string | undefined {
  const {entry, error, unlessInstalled} = lookUpSwap(SWAP_TABLE, specifier) ?? {};
  if (error && !(unlessInstalled && isInstalled(specifier, importer))) fail(error);
  return entry && pathOf(installed().entries[COMPAT]);
}

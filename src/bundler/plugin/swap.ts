// Sends imports of TensorFlow.js, and on request those of ONNX Runtime, to Tenon.
import {existsSync} from 'node:fs';
import {createRequire} from 'node:module';
import {join, resolve} from 'node:path';
import {fail} from '../../core/errors.js';
import {lookUpSwap, ONNX_RUNTIME_SWAPS, SWAP_TABLE, type SwapTable} from '../../node/swap-table.js';
import {installed, pathOf} from '../installation.js';

export interface SwapOptions {
  /** Sends `onnxruntime-web`, `onnxruntime-node` and `onnxruntime-common` to `tenonjs/onnxruntime`. */
  onnxruntime?: boolean;
}

function tableFor({onnxruntime}: SwapOptions): SwapTable {
  return onnxruntime ? [...SWAP_TABLE, ...ONNX_RUNTIME_SWAPS] : SWAP_TABLE;
}

/** A page has no files, so its entry stands in for the Node.js packages too. */
function forPages(entry: string): string {
  return entry.replace(/\/node$/, '');
}

/** The import path of the entry that stands in for an import, if one does. */
export function swappedEntry(specifier: string, options: SwapOptions): string | undefined {
  const entry = lookUpSwap(tableFor(options), specifier)?.entry;
  return entry && forPages(entry);
}

/** The imports that are swapped, each with its entry. */
export function swappedPatterns(options: SwapOptions): {find: RegExp; replacement: string}[] {
  return tableFor(options).flatMap(([pattern, swap]) =>
    'entry' in swap ? [{find: new RegExp(pattern), replacement: forPages(swap.entry)}] : [],
  );
}

function isInstalled(specifier: string, importer = 'index.js'): boolean {
  const name = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  const folders = createRequire(resolve(importer.replaceAll('\0', ''))).resolve.paths(name) ?? [];
  return folders.some((folder) => existsSync(join(folder, name)));
}

/** The path to load in place of an import, if any. A path of a swapped package with no counterpart is an error. */
export function swap(
  specifier: string,
  importer: string | undefined,
  options: SwapOptions,
): string | undefined {
  const {entry, error, unlessInstalled} = lookUpSwap(tableFor(options), specifier) ?? {};
  if (error && !(unlessInstalled && isInstalled(specifier, importer))) fail(error);
  return entry && pathOf(installed().entries[forPages(entry)]);
}

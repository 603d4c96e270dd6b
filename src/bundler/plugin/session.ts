import {fileAt, installed} from '../installation.js';
import {outlineModels} from '../models.js';
import {select, type Selection} from '../selection.js';
import {Usage} from '../usage.js';
import {COMPAT, isSwapped} from './swap.js';

export const PLUGIN_NAME = 'tenon';

export interface PluginOptions {
  /** The models that the program loads: each a `model.json`, its folder or its URL. Without any, all ops are kept. */
  models?: string[];
  /** Some of `cpu`, `wasm`, `webgl` and `webgpu`. The default is wasm and those that the program names. */
  backends?: string[];
  /** Kernels to keep although the code does not show them. */
  kernels?: string[];
  /** Keeps the gradients although the code takes none. */
  gradients?: boolean;
}

/** The entry that an import names, by package or by path. */
export function entryOf(specifier: string): string | undefined {
  const {entries} = installed();
  const name = isSwapped(specifier) ? COMPAT : specifier;
  const file = Object.hasOwn(entries, name) ? entries[name] : fileAt(specifier);
  return Object.values(entries).find((entry) => entry === file);
}

/** The selection for a program, from the code of its modules. */
export async function selectFor(sources: Iterable<string>, options: PluginOptions): Promise<Selection> {
  const usage = new Usage(entryOf);
  for (const code of sources) usage.scan(code);
  return select(usage, {...options, models: await outlineModels(options.models)});
}

import {fileAt, installed} from '../installation.js';
import {outlineModels} from '../models.js';
import {select, type Selection} from '../selection.js';
import {Usage} from '../usage.js';
import {type SwapOptions, swappedEntry} from './swap.js';

export const PLUGIN_NAME = 'tenon';

export interface PluginOptions extends SwapOptions {
  /** The models that the program loads: each a file, the folder of a `model.json`, or a URL. Without any, all ops are kept. */
  models?: string[];
  /** Some of `cpu`, `wasm`, `webgl` and `webgpu`. The default is wasm and those that the program names. */
  backends?: string[];
  /** Kernels to keep although the code does not show them. */
  kernels?: string[];
  /** Keeps the gradients although the code takes none. */
  gradients?: boolean;
}

/** The entry that an import names, by package or by path. */
export function entryOf(specifier: string, options: SwapOptions = {}): string | undefined {
  const {entries} = installed();
  const name = swappedEntry(specifier, options) ?? specifier;
  const file = Object.hasOwn(entries, name) ? entries[name] : fileAt(specifier);
  return Object.values(entries).find((entry) => entry === file);
}

/** The selection for a program, from the code of its modules. */
export async function selectFor(
  sources: Iterable<string>,
  options: PluginOptions,
  isOneFile = false,
): Promise<Selection> {
  const usage = new Usage((specifier) => entryOf(specifier, options));
  for (const code of sources) usage.scan(code);
  return select(usage, {...options, isOneFile, models: await outlineModels(options.models)});
}

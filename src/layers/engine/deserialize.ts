import {fail} from '../../core/errors.js';
import type {ConfigDict} from '../../core/serializable.js';
import {blaming} from './blame.js';
import {BuiltIn} from './built-in.js';
import {Layer} from './layer.js';
import {findClass, type Serialized} from './registry.js';

let skipsInitializers = false;
/** The layers that stand in several places of the file that is being read. */
let shared: Map<unknown, Layer> | undefined;

/** Runs a function that reads one file. Its layers start with zeros for weights, if `skips` is true. */
export function readingFile<T>(skips: boolean, action: () => T): T {
  const outer = [skipsInitializers, shared] as const;
  [skipsInitializers, shared] = [skips, new Map()];
  try {
    return action();
  } finally {
    [skipsInitializers, shared] = outer;
  }
}

/** Makes a layer or a model from its class's name and its config. */
export function deserializeLayer(serialized: Serialized | ConfigDict): Layer {
  const {className, config} = (serialized ?? {}) as Serialized;
  if (typeof className !== 'string' || typeof config !== 'object' || !config) {
    fail("A layer in a model's config needs a class name and a config.");
  }
  const name = String(config.name ?? className);
  const {sharedObjectId: id} = serialized;
  const known = id != null && className !== 'InputLayer' && shared?.get(id);
  if (known) return known;
  const cls = blaming(name, () => findClass('layer', Layer, className));
  const layer = cls.fromConfig(cls, config);
  shared?.set(id, layer);
  // A user's subclass has options of its own.
  if (layer instanceof BuiltIn && !layer.isUserDefined) {
    const [unknown] = layer.unknownOptions(config);
    if (unknown) blaming(name, () => fail(`a ${className} has no option '${unknown}'.`));
  }
  if (config.keras === 2 || config.keras === 3) layer.keras ??= config.keras;
  layer.setFastWeightInitDuringBuild(skipsInitializers);
  return layer;
}

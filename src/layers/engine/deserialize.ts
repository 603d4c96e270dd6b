import {fail} from '../../core/errors.js';
import type {ConfigDict} from '../../core/serializable.js';
import {blaming} from './blame.js';
import {BuiltIn} from './built-in.js';
import {Layer} from './layer.js';
import {findClass, type Serialized} from './registry.js';

let skipsInitializers = false;

/** Runs a function during which the layers that are read start with zeros for weights, if `skips` is true. */
export function withFastWeightInit<T>(skips: boolean, action: () => T): T {
  const outer = skipsInitializers;
  skipsInitializers = skips;
  try {
    return action();
  } finally {
    skipsInitializers = outer;
  }
}

/** Makes a layer or a model from its class's name and its config. */
export function deserializeLayer(serialized: Serialized | ConfigDict): Layer {
  const {className, config} = (serialized ?? {}) as Serialized;
  if (typeof className !== 'string' || typeof config !== 'object' || !config) {
    fail("A layer in a model's config needs a class name and a config.");
  }
  const name = String(config.name ?? className);
  const cls = blaming(name, () => {
    if (className !== 'Lambda') return findClass('layer', Layer, className);
    try {
      return findClass('layer', Layer, className);
    } catch {
      return fail(
        'a Lambda holds Python code, which cannot run here. Write it with built-in layers or keras.ops.',
      );
    }
  });
  const layer = cls.fromConfig(cls, config);
  // A user's subclass has options of its own.
  if (layer instanceof BuiltIn && !layer.isUserDefined) {
    const [unknown] = layer.unknownOptions(config);
    if (unknown) blaming(name, () => fail(`a ${className} has no option '${unknown}'.`));
  }
  if (config.keras === 2 || config.keras === 3) layer.keras ??= config.keras;
  layer.setFastWeightInitDuringBuild(skipsInitializers);
  return layer;
}

import {fail} from '../../core/errors.js';
import {
  type ConfigDict,
  type Serializable,
  type SerializableConstructor,
  SerializationMap,
} from '../../core/serializable.js';
import {CLASS_NAMES} from './all.js';

/** An object as a config holds it. */
export interface Serialized extends ConfigDict {
  className: string;
  config: ConfigDict;
}

/** Classes by name, which go before the registered ones. */
export type CustomObjects = Record<string, unknown>;

let customObjects: CustomObjects = {};

/** Runs a function during which `findClass` also knows these classes. */
export function withCustomObjects<T>(objects: CustomObjects | undefined, action: () => T): T {
  const outer = customObjects;
  customObjects = {...outer, ...objects};
  try {
    return action();
  } finally {
    customObjects = outer;
  }
}

/** The key of the option `lambdas` among the custom objects. */
export const LAMBDAS = ' lambdas';

export function customObject(name: string): unknown {
  return Object.hasOwn(customObjects, name) ? customObjects[name] : undefined;
}

/** The class of the first of the names that is registered as a subclass of `base`. */
export function findClass<T extends Serializable>(
  kind: string,
  base: abstract new (...args: never[]) => T,
  ...names: string[]
): SerializableConstructor<T> {
  const {classNameMap} = SerializationMap.getMap();
  for (const name of names) {
    const given = [customObject(name)].flat()[0];
    const found = (given ?? classNameMap[name]?.[0]) as SerializableConstructor<T> | undefined;
    // The bases of activations and the like are not public, so a user's class can only look like one.
    if (
      found?.prototype instanceof base ||
      (kind !== 'layer' && found?.prototype.apply && !found.prototype.build)
    ) {
      return found as SerializableConstructor<T>;
    }
  }
  return fail(`Unknown ${kind} '${names[0]}'. ${adviceFor(names)}`);
}

/** What to do about a class that is not registered. */
export function adviceFor(names: string[]): string {
  return names.some((name) => CLASS_NAMES.split(' ').includes(name.toLowerCase()))
    ? "This bundle was made without it: pass the model to `tenon bundle`, or import 'tenonjs/layers'."
    : 'Tenon does not have it. If it is your own, register its class with serialization.registerClass.';
}

export function serialize(object: Serializable): Serialized {
  return {className: object.getClassName(), config: object.getConfig()};
}

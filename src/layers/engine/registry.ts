import {fail} from '../../core/errors.js';
import {
  type ConfigDict,
  type Serializable,
  type SerializableConstructor,
  SerializationMap,
} from '../../core/serializable.js';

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

/** The class of the first of the names that is registered as a subclass of `base`. */
export function findClass<T extends Serializable>(
  kind: string,
  base: abstract new (...args: never[]) => T,
  ...names: string[]
): SerializableConstructor<T> {
  const {classNameMap} = SerializationMap.getMap();
  for (const name of names) {
    const given = Object.hasOwn(customObjects, name) ? [customObjects[name]].flat()[0] : undefined;
    const found = (given ?? classNameMap[name]?.[0]) as SerializableConstructor<T> | undefined;
    // The bases of activations and the like are not public, so a user's class can only look like one.
    if (
      found?.prototype instanceof base ||
      (kind !== 'layer' && found?.prototype.apply && !found.prototype.build)
    ) {
      return found as SerializableConstructor<T>;
    }
  }
  return fail(
    `Unknown ${kind} '${names[0]}'. If it is your own, register its class with serialization.registerClass. ` +
      "If it is built in and this bundle was made without it, pass the model to `tenon bundle`, or import 'tenonjs/layers'.",
  );
}

export function serialize(object: Serializable): Serialized {
  return {className: object.getClassName(), config: object.getConfig()};
}

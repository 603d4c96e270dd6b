// Options that hold an initializer, regularizer, constraint or activation: as an object, a name or a config.
import {fail} from '../../core/errors.js';
import {type ConfigDict, type ConfigDictValue, Serializable} from '../../core/serializable.js';
import {toCamelCase} from '../engine/names.js';
import {type Defaulted, refuse} from '../engine/options.js';
import {findClass, serialize, type Serialized} from '../engine/registry.js';

/** A function of tensors whose config is its public fields. */
export abstract class Configurable extends Serializable {
  /** True of the built-in classes, whose `apply` may be compiled. */
  get traceable(): boolean {
    return true;
  }

  getConfig(): ConfigDict {
    return {...(this as object)};
  }
}

/** The names under which the class that an identifier such as 'heNormal' or 'he_normal' means may be registered. */
export function classNamesFor(identifier: string): string[] {
  const camel = toCamelCase(identifier);
  const capital = camel.charAt(0).toUpperCase() + camel.slice(1);
  // Keras 3.0 to 3.6 wrote 'OrthogonalInitializer'.
  return [
    identifier,
    camel,
    capital
      .replace(/Initializer$/, '')
      .replace('Lecun', 'LeCun')
      .replace(/^L1l2$/, 'L1L2'),
  ];
}

/** An option that holds an object of a kind, or `otherwise`. */
export function objectOption<T extends Serializable, Default extends T | null>(
  kind: string,
  base: abstract new (...args: never[]) => T,
  otherwise: () => Default,
): Defaulted<T | string | ConfigDict, T | Default> {
  return {
    read(value, name): T | Default {
      if (value == null) return otherwise();
      if (typeof (value as {apply?: unknown}).apply === 'function' && typeof value === 'object')
        return value as T;
      const {className, config = {}} = (typeof value === 'string' ? {className: value} : value) as Serialized;
      if (typeof className !== 'string')
        refuse(name, 'a name, a config or an object with an apply method', value);
      const cls = findClass(kind, base, ...classNamesFor(className));
      const object =
        typeof value === 'string' && cls.prototype instanceof Configurable
          ? new cls()
          : cls.fromConfig(cls, config);
      const known = object instanceof Configurable ? object.getConfig() : config;
      const unknown = Object.keys(config).find(
        (key) => config[key] != null && key !== 'dtype' && !(key in known),
      );
      return unknown ? fail(`the ${kind} ${className} has no option '${unknown}'.`) : object;
    },
    write: (object): ConfigDictValue => object && serialize(object),
  };
}

import {fail} from './errors.js';

export type ConfigDictValue = boolean | number | string | null | ConfigDictArray | ConfigDict;

export interface ConfigDict {
  [key: string]: ConfigDictValue;
}

// eslint-disable-next-line @typescript-eslint/no-empty-object-type
export interface ConfigDictArray extends Array<ConfigDictValue> {}

export interface SerializableConstructor<T extends Serializable> {
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  new (...args: any[]): T;
  className: string;
  fromConfig: FromConfigMethod<T>;
}

export type FromConfigMethod<T extends Serializable> = (
  cls: SerializableConstructor<T>,
  config: ConfigDict,
) => T;

/** An object that can be saved as its class's name and a config, and made again from those. */
export abstract class Serializable {
  /** The static `className`, under which the class is saved. */
  getClassName(): string {
    return (this.constructor as SerializableConstructor<Serializable>).className;
  }

  /** What `fromConfig` needs to make an equal object. */
  abstract getConfig(): ConfigDict;

  static fromConfig<T extends Serializable>(cls: SerializableConstructor<T>, config: ConfigDict): T {
    return new cls(config);
  }
}

type ClassEntry = [SerializableConstructor<Serializable>, FromConfigMethod<Serializable>];

let classes: SerializationMap | undefined;
const registeredNames = new WeakMap<object, string>();

/** The classes that saved models may name. */
export class SerializationMap {
  classNameMap = Object.create(null) as Record<string, ClassEntry>;

  static getMap(): SerializationMap {
    return (classes ??= new SerializationMap());
  }

  static register<T extends Serializable>(cls: SerializableConstructor<T>): void {
    SerializationMap.getMap().classNameMap[cls.className] = [cls, cls.fromConfig] as unknown as ClassEntry;
  }
}

/** Lets saved models name a class, by its static `className` and as Keras does, by `package>name`. */
export function registerClass<T extends Serializable>(
  cls: SerializableConstructor<T>,
  pkg = 'Custom',
  name = cls.className,
): SerializableConstructor<T> {
  if (typeof cls.className !== 'string' || cls.className === '') {
    fail(
      `registerClass: the class ${cls.name} needs a static className that is text, but has '${cls.className}'.`,
    );
  }
  SerializationMap.register(cls);
  const {classNameMap} = SerializationMap.getMap();
  classNameMap[`${pkg}>${name}`] = classNameMap[cls.className];
  registeredNames.set(cls, `${pkg}>${name}`);
  return cls;
}

/** The `package>name` of a registered class, or the `className` of any other. */
export function getRegisteredName<T extends Serializable>(cls: SerializableConstructor<T>): string {
  return registeredNames.get(cls) ?? cls.className;
}

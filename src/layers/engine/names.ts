import {fail} from '../../core/errors.js';
import {registeredVariables} from '../../core/tensor.js';

const counts = new Map<string, number>();
const uses = new Map<string, number>();
let scope = '';

/** `LeakyReLU` as `leaky_re_lu`: the form that Keras gives to names. */
export function toSnakeCase(name: string): string {
  return name
    .replace(/(.)([A-Z][a-z0-9]+)/g, '$1_$2')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase();
}

export function toCamelCase(name: string): string {
  return name.replace(/_+(\w|$)/g, (_, letter: string) => letter.toUpperCase());
}

/** The prefix and the next number that it has not had, from 1. */
export function numbered(prefix: string): string {
  const count = (counts.get(prefix) ?? 0) + 1;
  counts.set(prefix, count);
  return `${prefix}${count}`;
}

/** Runs a function during which the names of weights and tensors start with `name/`. */
export function inNameScope<T>(name: string, action: () => T): T {
  const outer = scope;
  scope += `${name}/`;
  try {
    return action();
  } finally {
    scope = outer;
  }
}

export function scopedName(name: string): string {
  if (typeof name !== 'string' || name === '') fail(`A name must be text, but got '${name}'.`);
  return scope + name;
}

/** The name itself the first time, and `name_1`, `name_2` and so on afterwards. */
export function uniqueName(name: string): string {
  let count = uses.get(name) ?? 1;
  let unique = name;
  while (uses.has(unique) || unique in registeredVariables) unique = `${name}_${count++}`;
  uses.set(unique, 1).set(name, count);
  return unique;
}

// A file holds only the name of a function. Whoever opens it gives the function, in the option `lambdas`.
import {fail} from '../../core/errors.js';
import {toCamelCase} from './names.js';
import {customObject, LAMBDAS} from './registry.js';
import {show} from './types.js';

let names: WeakMap<object, string> | undefined;

/** The function of the first of some names. `need` says why there must be one. */
export function givenFunction<F extends object>(need: string, ...wanted: string[]): F {
  const given = (customObject(LAMBDAS) ?? {}) as Record<string, F>;
  const bare = wanted.map((name) => toCamelCase(name.replace(/^.*>/, '')));
  const [key] = bare.flatMap((name) => Object.keys(given).filter((one) => toCamelCase(one) === name));
  if (typeof given[key] !== 'function')
    fail(
      `${need}. Give a function for it, as in loadLayersModel(file, {lambdas: {${show(wanted[0].replace(/^.*>/, ''))}: …}}).`,
    );
  (names ??= new WeakMap()).set(given[key], key);
  return given[key];
}

/** The name under which a function is saved. */
export function nameOfFunction(given: {name: string}): string {
  return names?.get(given) ?? given.name;
}

// How a built-in layer reads each of its options and writes it to its config.
import {fail} from '../../core/errors.js';
import type {ConfigDictValue} from '../../core/serializable.js';
import {listOf, show} from './types.js';

export interface Option<In, Out> {
  read(value: In, name: string): Out;
  write?(value: Out): ConfigDictValue;
  /** TensorFlow.js does not write it, so a config holds it only where it is not the default. */
  isExtra?: boolean;
}

export type OptionTable = Record<string, Option<never, unknown>>;

type InOf<O> = O extends {read(value: infer In, name: string): unknown} ? In : never;

/** The arguments that a table accepts. */
export type ArgsOf<T> = {[K in keyof T as undefined extends InOf<T[K]> ? never : K]: InOf<T[K]>} & {
  [K in keyof T as undefined extends InOf<T[K]> ? K : never]?: InOf<T[K]>;
};

/** The fields that a table gives a layer. */
export type SettingsOf<T> = {[K in keyof T]: T[K] extends {read(...args: never[]): infer Out} ? Out : never};

/** An option that may be left out. */
export type Defaulted<In, Out = In> = Option<In | null | undefined, Out>;

export function refuse(name: string, need: string, value: unknown): never {
  return fail(`'${name}' must be ${need}, but is ${show(value)}.`);
}

/** A required option that is kept as it is given. */
export function checked<T>(need: string, isValid: (value: T) => boolean): Option<T, T> {
  return {read: (value, name) => (value != null && isValid(value) ? value : refuse(name, need, value))};
}

/** Gives an option a default. */
export function or<In, Out>(option: Option<In, Out>, otherwise: NoInfer<In>): Defaulted<In, Out> {
  return {...option, read: (value, name) => option.read(value ?? otherwise, name)};
}

/** An option that stays null or undefined unless it is given. */
export function maybe<In, Out>(option: Option<In, Out>): Defaulted<In, Out | null | undefined> {
  return {
    read: (value, name) => (value == null ? (value as null | undefined) : option.read(value, name)),
    write: (value) => (value != null && option.write ? option.write(value) : (value as ConfigDictValue)),
  };
}

export function extra<In, Out>(option: Option<In, Out>): Option<In, Out> {
  return {...option, isExtra: true};
}

export const real = checked<number>('a number', (value) => typeof value === 'number' && !Number.isNaN(value));
export const whole = checked<number>('a whole number', Number.isInteger);
export const positive = checked<number>(
  'a whole number above 0',
  (value) => Number.isInteger(value) && value > 0,
);
export const fraction = checked<number>(
  'a number from 0 to 1',
  (value) => typeof value === 'number' && value >= 0 && value <= 1,
);
export const text = checked<string>('text', (value) => typeof value === 'string');
export const seed = maybe(real);

export function flag(otherwise: boolean): Defaulted<boolean> {
  return {read: (value) => Boolean(value ?? otherwise)};
}

/** One of some words, by default the first. */
export function choice<const T extends string>(...words: T[]): Defaulted<T> {
  const need = `one of ${words.map((word) => `'${word}'`).join(', ')}`;
  return or(
    checked<T>(need, (value) => words.includes(value)),
    words[0],
  );
}

/** One value or a list of them, kept as it is given. */
export function oneOrMore<T>(member: Option<T, T>): Option<T | T[], T | T[]> {
  return {
    read: (value, name) =>
      Array.isArray(value) ? value.map((one) => member.read(one, name)) : member.read(value, name),
  };
}

/** One value or a list of them, kept as a list. */
export function list<T>(member: Option<T, T>): Option<T | T[], T[]> {
  return {read: (value, name) => listOf(value).map((one) => member.read(one, name))};
}

/** One number for each of `rank` axes, or one for all. */
export function perAxis(rank: number, member = positive): Option<number | number[], number[]> {
  return {
    read(value, name): number[] {
      const values = Array.isArray(value) ? value : new Array<number>(rank).fill(value);
      if (values.length !== rank) refuse(name, `a number or a list of ${rank}`, value);
      return values.map((one) => member.read(one, name));
    },
  };
}

/** An option of Keras that can only be left at a value that changes nothing. */
export function neutral<T>(...values: T[]): Defaulted<T> {
  return extra({
    read: (value, name) =>
      value == null || values.includes(value)
        ? values[0]
        : fail(`the option '${name}' set to ${show(value)} is not supported.`),
  });
}

export const dataFormat = choice('channelsLast', 'channelsFirst');

// Finds what a decomposed graph spells out in several calls. Patterns name kernels and import none, so they add none to a bundle.
import type {Call, Program, Value} from '../core/program.js';
import {sizeOf} from '../core/shapes.js';
import {operandsOf, ownKernelOf, peek} from './calls.js';
import type {Editor} from './rewrite.js';

/** The values that a match has named, each as the first call to meet it reads it. */
export type Found = Record<string, Value>;

/** Gives each way in which a value fits, with the names that it adds. */
export type Pattern = (value: Value, found: Found, editor: Editor) => Found[];

/** Says whether a program calls any of some kernels, and the backend has another that is more than its parts. */
export function canGain({calls}: Program, parts: string[], whole: {name: string}): boolean {
  return (
    'body' in (ownKernelOf(whole.name) ?? {}) && calls.some(({kernelName}) => parts.includes(kernelName))
  );
}

/** The call that makes a value or what it is a view of, if it is of one of these kernels. */
export function madeBy(value: Value, editor: Editor, ...kernelNames: string[]): Call | undefined {
  const producer = editor.producerOf(editor.viewedBy(value));
  return producer && kernelNames.includes(producer.kernelName) ? producer : undefined;
}

/** The one number of a constant. */
export function numberOf({constant}: Value): number | undefined {
  return constant?.size === 1 ? peek(constant)[0] : undefined;
}

/** A value that passes a test, and fits a pattern if one is given. */
export function such(test: (value: Value, found: Found) => boolean, pattern?: Pattern): Pattern {
  return (value, found, editor) => (test(value, found) ? (pattern?.(value, found, editor) ?? [found]) : []);
}

/** Names a value. Wherever the name comes again, it is the same value or a view of it. */
export function named(name: string, pattern?: Pattern): Pattern {
  return (value, found, editor) => {
    if (found[name]) return editor.viewedBy(found[name]) === editor.viewedBy(value) ? [found] : [];
    const more = {...found, [name]: value};
    return pattern?.(value, more, editor) ?? [more];
  };
}

/** A constant that is this number, to float32's precision. */
export function near(expected: number): Pattern {
  return such((value) => Math.abs((numberOf(value) ?? NaN) / expected - 1) < 2e-7);
}

export function either(...patterns: Pattern[]): Pattern {
  return (value, found, editor) => patterns.flatMap((pattern) => pattern(value, found, editor));
}

/** The result of a kernel, or a view of it, whose operands fit in order. */
export function call(kernelName: string, ...operands: Pattern[]): Pattern {
  return (value, found, editor) => {
    const producer = madeBy(value, editor, kernelName);
    const given = producer && operandsOf(producer);
    if (given?.length !== operands.length) return [];
    return operands.reduce(
      (ways, pattern, at) => ways.flatMap((way) => pattern(given[at], way, editor)),
      [found],
    );
  };
}

export function sum(a: Pattern, b: Pattern): Pattern {
  return either(call('Add', a, b), call('Add', b, a));
}

export function product(a: Pattern, b: Pattern): Pattern {
  return either(call('Multiply', a, b), call('Multiply', b, a));
}

/** Says whether a value has as many elements as another, in rows as long. */
export function hasRowsOf({shape}: Value, other: Value): boolean {
  return shape.at(-1) === other.shape.at(-1) && sizeOf(shape) === sizeOf(other.shape);
}

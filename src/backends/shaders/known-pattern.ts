// Privacy modes add noise to what a page reads from the GPU, and some drivers are just wrong. A known pattern shows both.
import {bitXor, mulAdd} from '../../formulas/expression.js';
import {asBits} from './code/nodes.js';
import {perElement} from './dispatch.js';
import {bitsOf, type Operand, table} from './operand.js';

export const PATTERN_SIZE = 1024;

function wordAt(at: number): number {
  return Math.imul(at, 0x9e3779b1);
}

/** It needs all 32 bits of an int, and all 24 of a float. */
export function computePattern(out: Operand): void {
  const words = table(Int32Array.from({length: PATTERN_SIZE}, (_, at) => wordAt(at)));
  perElement(out, {name: 'pattern'}, words, (_, at, words) =>
    bitXor(words.element(at), asBits(mulAdd(at, 0.25, 2 ** 21))),
  );
}

export function isPattern(words: Int32Array): boolean {
  return words.every((word, at) => word === (wordAt(at) ^ bitsOf(at / 4 + 2 ** 21)));
}

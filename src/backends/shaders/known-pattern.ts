// Privacy modes add noise to what a page reads from the GPU, and some drivers are just wrong. A known pattern shows both.
import {bitsOf, type Operand, perElement, table} from './dispatch.js';

export const PATTERN_SIZE = 1024;

/** It needs all 32 bits of an int, and all 24 of a float. */
const SOURCE = `int element(int at) {
  return wordsInt(at) ^ intOf(float(at) * 0.25 + 2097152.0);
}`;

function wordAt(at: number): number {
  return Math.imul(at, 0x9e3779b1);
}

export function computePattern(out: Operand): void {
  perElement(SOURCE, {words: table(Int32Array.from({length: PATTERN_SIZE}, (_, at) => wordAt(at)))}, {}, out);
}

export function isPattern(words: Int32Array): boolean {
  return words.every((word, at) => word === (wordAt(at) ^ bitsOf(at / 4 + 2 ** 21)));
}

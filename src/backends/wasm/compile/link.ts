// Gives recorded launches their functions and their arguments, and their constants a place.
import type {Code} from '../../../codegen/wasm/encoder.js';
import type {Launch, Place} from '../launch.js';
import {describeLaunch, generate, type Word} from '../runtime/arguments.js';
import {blockSize} from '../runtime/heap.js';
import {type FixedPlace, isFixed} from './record.js';

/** A launch as a call of one of a module's functions. */
export interface Linked {
  launch: Launch;
  functionIndex: number;
  /** Where its arguments start among all the words. */
  firstWord: number;
}

export class Linker {
  readonly functions: Code[] = [];
  /** The arguments of all launches, one after another. */
  readonly words: Word[] = [];
  /** The constants, tables and packed weights that they refer to. */
  readonly fixed = new Set<FixedPlace>();
  private readonly indices = new Map<Launch['routine'], Map<string, number>>();

  /** Launches that differ only in their addresses share a function. */
  link(launch: Launch, specialize = true): Linked {
    const {words} = this;
    const firstWord = words.length;
    const key = `${specialize} ${describeLaunch(launch, words, specialize)}`;
    for (const word of words.slice(firstWord))
      if (typeof word === 'object' && 'place' in word) this.keep(word.place);
    const known = this.indices.get(launch.routine) ?? new Map<string, number>();
    this.indices.set(launch.routine, known);
    if (!known.has(key)) known.set(key, this.functions.push(generate(launch, specialize)) - 1);
    return {launch, functionIndex: known.get(key) as number, firstWord};
  }

  keep(place: Place): void {
    if (isFixed(place)) this.fixed.add(place);
  }

  /** Lays out the words at `start` and the fixed places after them. Returns the end. */
  layOut(start: number): number {
    let end = start + blockSize(4 * this.words.length);
    for (const place of this.fixed) {
      place.address = end;
      end += blockSize(4 * place.elements);
    }
    return end;
  }
}

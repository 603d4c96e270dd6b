// The block of memory through which a routine gets its arguments.
import type {Code} from '../../../codegen/wasm/encoder.js';
import {FunctionBuilder} from '../../../codegen/function-builder.js';
import {Pointer} from '../../../codegen/pointer.js';
import type {Address, Argument, Float, Launch} from '../launch.js';

/** One word of the block. */
export type Word = number | Address | Float;

function isWord(argument: Argument): argument is Word {
  return (
    typeof argument === 'number' ||
    (argument as Address).place !== undefined ||
    (argument as Float).float !== undefined
  );
}

/** Lists the words of the block, and returns what else the code depends on. Specialized numbers take no word. */
function collect(argument: Argument, words: Word[], specialize: boolean): string {
  if (argument === undefined) return '-';
  if (specialize && typeof argument === 'number') return `${argument},`;
  if (isWord(argument))
    return words.push(argument) && typeof argument === 'object' && 'float' in argument ? 'f' : '.';
  let key = '';
  if (Array.isArray(argument)) {
    key += argument.length;
    for (let index = 0; index < argument.length; index++) key += collect(argument[index], words, specialize);
    return `${key};`;
  }
  for (const name in argument)
    key += name + collect((argument as Record<string, Argument>)[name], words, specialize);
  return key;
}

/** Adds a launch's words to `words`, and returns the key of its code among those of its routine. */
export function describeLaunch({target, variant, args}: Launch, words: Word[], specialize: boolean): string {
  return (
    target.name +
    collect(args, words, specialize) +
    ((variant as {key?: string} | undefined)?.key ?? JSON.stringify(variant))
  );
}

/** The function that does a launch. */
export function generate({routine, target, variant, args}: Launch, specialize: boolean): Code {
  const fn = new FunctionBuilder(target);
  let words = 0;
  const see = (argument: Argument): unknown => {
    if (argument === undefined || (specialize && typeof argument === 'number')) return argument;
    if (Array.isArray(argument)) return argument.map(see);
    if (!isWord(argument)) {
      const seen: Record<string, unknown> = {};
      for (const name in argument) seen[name] = see((argument as Record<string, Argument>)[name]);
      return seen;
    }
    const word = fn.args.at(words++);
    if (typeof argument === 'number') return fn.let(word.loadInt());
    return 'place' in argument ? new Pointer(fn, fn.let(word.loadInt())) : fn.let(word.loadSplat());
  };
  routine(fn, see(args) as never, variant as never);
  return target.print(fn.finish());
}

/** Writes a word at an index into memory. */
export function writeWord(word: Word, index: number, views: {ints: Int32Array; floats: Float32Array}): void {
  if (typeof word === 'number') views.ints[index] = word;
  else if ('place' in word) views.ints[index] = word.place.address + 4 * word.offset;
  else views.floats[index] = word.float;
}

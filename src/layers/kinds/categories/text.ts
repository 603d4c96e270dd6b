import {fail} from '../../../core/errors.js';
import {checkLimit} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {type ArgsFor, factory, withOptions} from '../../engine/built-in.js';
import {givenFunction, nameOfFunction} from '../../engine/given-functions.js';
import {toCamelCase} from '../../engine/names.js';
import {maybe, neutral, oneOrMore, type Option, positive} from '../../engine/options.js';
import type {Serialized} from '../../engine/registry.js';
import {axesFrom, type Shape, show} from '../../engine/types.js';
import {tokensIn, word} from './encoding.js';
import {stringToken, utf8, Vocabulary, type VocabularyArgs} from './vocabulary.js';

/** One of some words, by default the first; null for nothing; or a function, which a file holds by its name. */
function step<const Word extends string, Result>(
  ...words: Word[]
): Option<Word | ((text: string) => Result) | null | undefined, Word | ((text: string) => Result) | null> {
  return {
    read(value, name): Word | ((text: string) => Result) | null {
      if (value === null || typeof value === 'function') return value;
      const saved = value as Serialized | string | undefined;
      if (typeof saved === 'object')
        return givenFunction<(text: string) => Result>(
          `its '${name}' is Python or JavaScript code`,
          String(saved.config),
        );
      return value && !words.includes(toCamelCase(value) as Word)
        ? givenFunction<(text: string) => Result>(
            `its '${name}' is '${value}', which is none of ${show(words)}`,
            value,
          )
        : word(...words).read(value, name);
    },
    write: (value) =>
      typeof value === 'function' ? {className: 'function', config: nameOfFunction(value)} : value,
  };
}

const TextOptions = withOptions(Vocabulary, () => ({
  /** As in Keras, only the letters and the punctuation of ASCII change. */
  standardize: step<'lowerAndStripPunctuation' | 'lower' | 'stripPunctuation', string>(
    'lowerAndStripPunctuation',
    'lower',
    'stripPunctuation',
  ),
  split: step<'whitespace' | 'character', string[]>('whitespace', 'character'),
  /** The longest run of words that counts as a token, or a list of such lengths. */
  ngrams: maybe(oneOrMore(positive)),
  /** Cuts or pads indices to this many. By default they are padded to the longest text of the batch. */
  outputSequenceLength: maybe(positive),
  ragged: neutral(false),
  encoding: utf8,
}));

/** Cuts texts into tokens, and turns those into indices or counts. */
export class TextVectorization extends TextOptions {
  static override className = 'TextVectorization';
  protected readonly mask = '';
  protected readonly unknowns = ['[UNK]'];

  constructor(args: ArgsFor<typeof TextOptions> & VocabularyArgs<string> = {}) {
    super(args);
    this.dtype = 'string';
    this.start(args);
  }

  protected checkToken(token: unknown): string {
    return stringToken(token);
  }

  private tokensOf(given: string): string[] {
    const {standardize, split, ngrams} = this;
    let text = typeof standardize === 'function' ? stringToken(standardize(given)) : given;
    const steps = typeof standardize === 'string' ? standardize : '';
    if (steps.startsWith('lower')) text = text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());
    if (steps.endsWith('Punctuation')) text = text.replace(/[!-/:-@[-`{-~]/g, '');
    const words =
      typeof split === 'function'
        ? split(text)
        : split === 'character'
          ? [...text]
          : split
            ? (text.match(/[^\t-\r ]+/g) ?? [])
            : [text];
    if (ngrams == null) return words;
    const widths = Array.isArray(ngrams) ? ngrams : axesFrom(1, Math.min(ngrams, words.length) + 1);
    return widths.flatMap((width) =>
      words.slice(width - 1).map((_, at) => words.slice(at, at + width).join(' ')),
    );
  }

  protected documentsIn(x: Tensor): string[][] {
    return tokensIn(x).map((text) => this.tokensOf(stringToken(text)));
  }

  /** The shape of the tokens of texts that have `length` each. */
  private tokenShape(shape: Shape, length: number | null): Shape {
    if (!this.split) return shape;
    if (shape.length > 1 && (shape.at(-1) ?? 1) !== 1)
      fail(`each text must be alone on the last axis, but the shape is ${show(shape)}.`);
    return [...(shape.length > 1 ? shape.slice(0, -1) : shape), length];
  }

  protected override outputShapeFor(shape: Shape, longest: number | null = null): Shape {
    if (this.outputSequenceLength && (this.outputMode !== 'int' || !this.split))
      fail("'outputSequenceLength' needs a 'split' and the output mode 'int'.");
    return super.outputShapeFor(this.tokenShape(shape, this.outputSequenceLength ?? longest));
  }

  protected override forward(x: Tensor): Tensor {
    const documents = this.documentsIn(x);
    const length =
      this.outputSequenceLength ?? documents.reduce((most, tokens) => Math.max(most, tokens.length), 0);
    const shape = this.outputShapeFor(x.shape, length);
    checkLimit(documents.length * length, 'tokens');
    return this.lookedUp(
      documents.flatMap((tokens) => Array.from({length}, (_, at) => tokens[at])),
      shape,
    );
  }
}

/** Cuts texts into tokens, and turns those into indices or counts by a vocabulary, which `adapt` can make. */
export const textVectorization = factory(TextVectorization);

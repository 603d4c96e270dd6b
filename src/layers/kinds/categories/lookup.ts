import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {tensor} from '../../../ops/creation.js';
import {type ArgsFor, factory, withOptions} from '../../engine/built-in.js';
import {checked, choice, extra, flag, maybe, neutral, or, text, whole} from '../../engine/options.js';
import {axesFrom, show} from '../../engine/types.js';
import {tokensIn} from './encoding.js';
import {binOf, salt} from './hashing.js';
import {stringToken, type Token, utf8, Vocabulary, type VocabularyArgs} from './vocabulary.js';

const LookupOptions = withOptions(Vocabulary, () => ({
  /** How many indices unknown values are spread over. With 0, one is an error. */
  numOovIndices: or(
    checked<number>('from 0 to 2^20', (count) => Number.isInteger(count) && count >= 0 && count <= 2 ** 20),
    1,
  ),
  /** Turns indices back into tokens. */
  invert: flag(false),
  oovMethod: extra(choice('floormod', 'farmhash')),
  salt: extra(salt),
}));

abstract class Lookup extends LookupOptions {
  declare maskToken?: Token | null;
  declare oovToken: Token;

  protected get mask(): Token | null | undefined {
    return this.maskToken;
  }

  protected get unknowns(): Token[] {
    return new Array<Token>(this.numOovIndices).fill(this.oovToken);
  }

  protected documentsIn(x: Tensor): Token[][] {
    const [tokens, width] = [
      tokensIn(x).map((token) => this.checkToken(token)),
      x.rank > 1 ? x.size / x.shape[0] : 1,
    ];
    return axesFrom(0, x.size / width).map((row) => tokens.slice(row * width, (row + 1) * width));
  }

  protected override unknownIndex(token: Token): number {
    const count = this.numOovIndices;
    return typeof token === 'number' && this.oovMethod === 'floormod'
      ? ((token % count) + count) % count
      : binOf(token, count, this.salt);
  }

  protected override forward(x: Tensor): Tensor {
    const given = tokensIn(x);
    if (!this.invert)
      return this.lookedUp(
        given.map((token) => this.checkToken(token)),
        this.outputShapeFor(x.shape),
      );
    if (this.outputMode !== 'int' || x.dtype === 'string')
      fail("'invert' needs the output mode 'int', and indices as the input.");
    const {tokens, oovToken} = this;
    const found = given.map((index) => tokens[index as number] ?? oovToken);
    return tensor(found as string[], x.shape, typeof oovToken === 'string' ? 'string' : 'int32');
  }
}

const StringOptions = withOptions(Lookup, () => ({
  maskToken: maybe(text),
  oovToken: or(text, '[UNK]'),
  encoding: utf8,
}));

/** Turns strings into their indices in a vocabulary. */
export class StringLookup extends StringOptions {
  static override className = 'StringLookup';

  constructor(args: ArgsFor<typeof StringOptions> & VocabularyArgs<string> = {}) {
    super(args);
    if (!this.invert) this.dtype = 'string';
    this.start(args);
  }

  protected checkToken(token: unknown): string {
    return stringToken(token);
  }
}

const IntegerOptions = withOptions(Lookup, () => ({
  maskToken: maybe(whole),
  oovToken: or(whole, -1),
  vocabularyDtype: neutral('int64'),
}));

/** Turns whole numbers into their indices in a vocabulary. */
export class IntegerLookup extends IntegerOptions {
  static override className = 'IntegerLookup';

  constructor(args: ArgsFor<typeof IntegerOptions> & VocabularyArgs<number> = {}) {
    super(args);
    this.dtype = 'int32';
    this.start(args);
  }

  protected checkToken(token: unknown): number {
    return token === ((token as number) | 0)
      ? (token as number) | 0
      : fail(`its tokens must be whole numbers that fit in 32 bits, but one is ${show(token)}.`);
  }

  protected override fromLine(line: string): number {
    return Number(line);
  }
}

/** Turns strings into their indices in a vocabulary, which `adapt` can make. */
export const stringLookup = factory(StringLookup);
/** Turns whole numbers into their indices in a vocabulary, which `adapt` can make. */
export const integerLookup = factory(IntegerLookup);

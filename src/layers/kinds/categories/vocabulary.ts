import {fail} from '../../../core/errors.js';
import type {ConfigDict} from '../../../core/serializable.js';
import type {Tensor} from '../../../core/tensor.js';
import {type AdaptBatch, type AdaptDataset, type Adapted, adapting} from '../../engine/adapting.js';
import {blaming} from '../../engine/blame.js';
import {withOptions} from '../../engine/built-in.js';
import {flag, maybe, neutral, positive, refuse} from '../../engine/options.js';
import {type Shape, show, type Stored} from '../../engine/types.js';
import {Categorical, NO_CATEGORY, type OutputMode, word} from './encoding.js';

export type Token = string | number;

export interface VocabularyArgs<T> {
  /** The tokens, with or without those for masked and unknown values in front. */
  vocabulary?: T[];
  /** For the output mode 'tfIdf': a weight for each token. */
  idfWeights?: number[];
}

/** Orders strings as their UTF-8 does, and numbers by size. */
function compare(a: Token, b: Token): number {
  if (typeof a === 'number') return a - (b as number);
  const [first, second] = [[...a], [...(b as string)]].map((letters) =>
    letters.map((one) => one.codePointAt(0) as number),
  );
  const at = first.findIndex((point, index) => point !== second[index]);
  return at < 0 ? first.length - second.length : first[at] - (second[at] ?? -1);
}

function average(values: number[]): number {
  return values.reduce((a, b) => a + b, 0) / (values.length || 1);
}

const VocabularyOptions = withOptions(Categorical, () => ({
  /** The most tokens, with those for masked and unknown values. */
  maxTokens: maybe(positive),
  outputMode: word<OutputMode>('int', 'oneHot', 'multiHot', 'count', 'tfIdf'),
  /** Makes vectors `maxTokens` long, however many tokens there are. */
  padToMaxTokens: flag(false),
}));

/** The part of a layer that numbers tokens: first the mask, then the indices for unknown values, then the vocabulary. */
export abstract class Vocabulary extends VocabularyOptions {
  /** They are private, so that a model does not look through them at each call. */
  #tokens?: Token[];
  #indices = new Map<Token, number>();
  #weights?: number[];
  /** What a file says of a vocabulary that it gives later. */
  #statedSize?: number;

  protected abstract get mask(): Token | null | undefined;
  /** The token that stands for unknown values, once for each of their indices. */
  protected abstract get unknowns(): Token[];

  /** Subclasses call it once their options are read. */
  protected start(args: VocabularyArgs<Token> & {vocabularySize?: number}): void {
    this.#statedSize = args.vocabularySize;
    // Keras keeps the path of a vocabulary's file, and puts its lines in the archive.
    if (args.vocabulary != null && !(this.keras && typeof args.vocabulary === 'string'))
      this.setVocabulary(args.vocabulary, args.idfWeights);
  }

  private get special(): Token[] {
    return [...(this.mask != null && this.outputMode === 'int' ? [this.mask] : []), ...this.unknowns];
  }

  protected get tokens(): Token[] {
    return (
      this.#tokens ?? fail("it has no vocabulary: give it 'vocabulary', or call adapt() or setVocabulary().")
    );
  }

  /** The tokens in the order of their indices. */
  getVocabulary(includeSpecialTokens = true): Token[] {
    return (this.#tokens ?? this.special).slice(includeSpecialTokens ? 0 : this.special.length);
  }

  vocabularySize(): number {
    return this.#tokens?.length ?? this.#statedSize ?? this.special.length;
  }

  protected get depth(): number {
    if (this.padToMaxTokens) return this.maxTokens ?? fail("'padToMaxTokens' needs 'maxTokens'.");
    return this.#tokens?.length ?? this.#statedSize ?? this.tokens.length;
  }

  protected abstract checkToken(token: unknown): Token;

  /** Replaces the vocabulary. In a model, the length of the layer's vectors must stay the same. */
  setVocabulary(vocabulary: Token[], idfWeights?: number[] | null): void {
    blaming(this.name, () => {
      if (!Array.isArray(vocabulary)) refuse('vocabulary', 'a list', vocabulary);
      const {special, mask, unknowns} = this;
      const isWhole = special.every((token, at) => vocabulary[at] === token);
      const own = vocabulary.slice(isWhole ? special.length : 0).map((token) => this.checkToken(token));
      const indices = new Map<Token, number>();
      for (const token of own) {
        if (indices.has(token)) fail(`its vocabulary has ${show(token)} twice.`);
        if (token === mask)
          fail(`its vocabulary has the mask, ${show(token)}, in another place than the first.`);
        indices.set(token, special.length + indices.size);
      }
      const size = special.length + own.length;
      if (size > (this.maxTokens ?? size))
        fail(`its vocabulary has ${size} tokens, but 'maxTokens' is ${this.maxTokens}.`);
      if (
        this.inboundNodes.length > 0 &&
        this.outputMode !== 'int' &&
        !this.padToMaxTokens &&
        size !== this.depth
      )
        fail(`it is in a model that expects ${this.depth} tokens, not ${size}.`);
      if (this.outputMode === 'tfIdf' ? !idfWeights || idfWeights.length < vocabulary.length : idfWeights)
        fail(
          "it needs one of 'idfWeights' for each token if its output mode is 'tfIdf', and otherwise none.",
        );
      this.#weights = idfWeights
        ? [...(isWhole ? [] : unknowns.map(() => average(idfWeights))), ...idfWeights].slice(0, size)
        : undefined;
      this.#tokens = [...special, ...own];
      this.#indices = indices;
    });
  }

  /** The tokens of each example of a batch. */
  protected abstract documentsIn(x: Tensor): Token[][];

  /** Makes the vocabulary from some data, with the commonest tokens first. */
  adapt<Data extends AdaptBatch | AdaptDataset>(data: Data): Adapted<Data> {
    const seen = new Map<Token, {count: number; documents: number; last: number}>();
    let documents = 0;
    const take = (x: Tensor): void => {
      for (const tokens of this.documentsIn(x)) {
        documents++;
        for (const token of tokens) {
          const tally = seen.get(token) ?? {count: 0, documents: 0, last: 0};
          seen.set(token, {
            count: tally.count + 1,
            documents: tally.documents + Number(tally.last < documents),
            last: documents,
          });
        }
      }
    };
    return adapting(this.name, data, take, () => {
      for (const token of [this.mask, ...this.unknowns]) seen.delete(token as Token);
      const kept = [...seen]
        .sort(([a, first], [b, second]) => second.count - first.count || compare(b, a))
        .slice(0, Math.max(0, (this.maxTokens ?? Infinity) - this.special.length));
      const weights = kept.map(([, tally]) => Math.log(1 + documents / (1 + tally.documents)));
      this.setVocabulary(
        kept.map(([token]) => token),
        this.outputMode === 'tfIdf' ? weights : undefined,
      );
    });
  }

  protected fromLine(line: string): Token {
    return line as Token;
  }

  /** Takes what Keras stores beside the config of a layer that it has adapted. */
  restore({text, arrays}: Stored): void {
    const lines = text()?.split(/\r?\n/);
    const weights = arrays.idf_weights && [...arrays.idf_weights()];
    // A line's end is itself a token of a vocabulary of characters.
    const gap = lines?.length === this.vocabularySize() + 1 ? lines.indexOf('', this.special.length) : -1;
    if (gap > 0 && lines?.[gap + 1] === '') lines.splice(gap, 2, '\n');
    const tokens = lines?.map((line) => this.fromLine(line)) ?? this.#tokens;
    if (!tokens)
      fail('the file holds no vocabulary for it. Keras keeps an adapted one only in a .keras file.');
    if (lines && lines.length !== (this.#statedSize ?? lines.length))
      fail(`its vocabulary has ${this.#statedSize} tokens, but the file has ${lines.length} lines for it.`);
    this.setVocabulary(tokens, weights ?? this.#weights);
  }

  protected unknownIndex(_token: Token): number {
    return 0;
  }

  /** The output of a shape for some tokens. Where one is missing, it is padding. */
  protected lookedUp(tokens: (Token | undefined)[], shape: Shape): Tensor {
    const {mask, unknowns, outputMode} = this;
    void this.tokens;
    const first = this.special.length - unknowns.length;
    const indices = tokens.map((token) => {
      if (token === undefined || token === mask) return outputMode === 'int' ? 0 : NO_CATEGORY;
      const index = this.#indices.get(token);
      if (index == null && unknowns.length === 0)
        fail(`${show(token)} is not in its vocabulary, and 'numOovIndices' is 0.`);
      return index ?? first + (unknowns.length > 1 ? this.unknownIndex(token) : 0);
    });
    return this.encoded(indices, shape, this.#weights);
  }

  override unknownOptions(args: object): string[] {
    return super
      .unknownOptions(args)
      .filter((name) => !['vocabulary', 'idfWeights', 'vocabularySize'].includes(name));
  }

  override getConfig(): ConfigDict {
    return {
      ...super.getConfig(),
      vocabulary: this.#tokens?.slice() ?? null,
      idfWeights: this.#weights?.slice() ?? null,
    };
  }
}

export const utf8 = neutral('utf-8', 'utf8', 'UTF-8');

/** Takes a string, and refuses anything else. */
export function stringToken(token: unknown): string {
  return typeof token === 'string' ? token : fail(`its tokens must be strings, but one is ${show(token)}.`);
}

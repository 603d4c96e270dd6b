import {dynamic, kernel, like, multiKernel, type Traits} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import {fail} from '../core/errors.js';
import {checkLimit, MAX_SIZE, showShape} from '../core/shapes.js';
import type {TensorInfo} from '../core/types.js';
import {requireDataType, requireRank} from './checks.js';

const ON_STRINGS: Traits = {accepts: ['string']};

/** The work for each row grows with the square of its padding. */
const MAX_PADS = 256;

export type NGramAttributes = {
  separator: string;
  nGramWidths: number[];
  leftPad: string;
  rightPad: string;
  padWidth: number;
  preserveShortSequences: boolean;
};

export const StringNGrams = multiKernel<{data: TensorInfo; dataSplits: TensorInfo}, NGramAttributes>(
  'StringNGrams',
  ({data, dataSplits}, {nGramWidths, padWidth, preserveShortSequences}) => {
    requireDataType('string', {data});
    requireDataType('int32', {dataSplits});
    requireRank(data, 1, 'data');
    requireRank(dataSplits, 1, 'dataSplits');
    if (!nGramWidths.every((width) => Number.isInteger(width) && width > 0) || !Number.isInteger(padWidth)) {
      fail(
        `the widths ${showShape(nGramWidths)} must be whole and above 0, and the pad width ${padWidth} whole.`,
      );
    }
    const widest = nGramWidths.reduce((most, width) => Math.max(most, width - 1), 0);
    const padding = padWidth < 0 ? widest : preserveShortSequences ? padWidth : Math.min(padWidth, widest);
    checkLimit(padding, 'pads on each side', MAX_PADS);
    return dynamic;
  },
  ON_STRINGS,
);

export const StringSplit = multiKernel<{input: TensorInfo; delimiter: TensorInfo}, {skipEmpty: boolean}>(
  'StringSplit',
  ({input, delimiter}) => {
    requireDataType('string', {input, delimiter});
    requireRank(input, 1, 'input');
    requireRank(delimiter, 0, 'delimiter');
    return dynamic;
  },
  ON_STRINGS,
);

export const StringToHashBucketFast = kernel<{input: TensorInfo}, {numBuckets: number}>(
  'StringToHashBucketFast',
  ({input}, {numBuckets}) => {
    requireDataType('string', {input});
    if (!(Number.isInteger(numBuckets) && numBuckets > 0 && numBuckets <= MAX_SIZE + 1)) {
      fail(`the number of buckets must be whole and from 1 to ${MAX_SIZE + 1}, but is ${numBuckets}.`);
    }
    return like(input, 'int32');
  },
  ON_STRINGS,
);

export const StaticRegexReplace = kernel<
  UnaryInputs,
  {pattern: string; rewrite: string; replaceGlobal: boolean; isRe2?: boolean}
>(
  'StaticRegexReplace',
  ({x}) => {
    requireDataType('string', {x});
    return like(x);
  },
  ON_STRINGS,
);

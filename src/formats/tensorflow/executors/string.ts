import type {Scalar, Tensor1D} from '../../../core/types.js';
import {
  staticRegexReplace,
  stringNGrams,
  stringSplit,
  stringToHashBucketFast,
} from '../../../ops/string/string.js';
import {eager} from '../executor.js';

export const StaticRegexReplace = eager([], ([x], {pattern = '', rewrite = '', replace_global = true}) =>
  staticRegexReplace(x, pattern, rewrite, replace_global, true),
);

export const StringNGrams = eager([1], ([data, splits], attrs) => {
  const {
    separator = '',
    ngram_widths,
    left_pad = '',
    right_pad = '',
    pad_width = 0,
    preserve_short_sequences = false,
  } = attrs;
  const {nGrams, nGramsSplits} = stringNGrams(
    data as Tensor1D,
    splits,
    separator,
    ngram_widths,
    left_pad,
    right_pad,
    pad_width,
    preserve_short_sequences,
  );
  return [nGrams, nGramsSplits];
});

export const StringSplit = eager([], ([x, delimiter], {skip_empty = true}) => {
  const {indices, values, shape} = stringSplit(x as Tensor1D, delimiter as Scalar, skip_empty);
  return [indices, values, shape];
});

export const StringToHashBucketFast = eager([], ([x], {num_buckets}) =>
  stringToHashBucketFast(x, num_buckets),
);

import type {Scalar, Tensor1D} from '../../core/types.js';
import {
  staticRegexReplace,
  stringNGrams,
  stringSplit,
  stringToHashBucketFast,
} from '../../ops/string/string.js';
import type {Executor} from '../executor.js';
import {runsEagerly} from '../values.js';

export const StaticRegexReplace: Executor = ([x], {pattern, rewrite = '', replace_global = true}) => {
  runsEagerly();
  // TensorFlow writes a group as \1, and gives $ no meaning.
  const replacement = rewrite.replace(/\\([\d\\])|\$/g, (_, escaped?: string) =>
    escaped === undefined ? '$$' : escaped === '0' ? '$&' : escaped === '\\' ? '\\' : `$0${escaped}`,
  );
  return staticRegexReplace(x, pattern, replacement, replace_global);
};

export const StringNGrams: Executor = ([data, splits], attrs) => {
  runsEagerly(splits);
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
};

export const StringSplit: Executor = ([x, delimiter], {skip_empty = true}) => {
  runsEagerly();
  const {indices, values, shape} = stringSplit(x as Tensor1D, delimiter as Scalar, skip_empty);
  return [indices, values, shape];
};

export const StringToHashBucketFast: Executor = ([x], {num_buckets}) => {
  runsEagerly();
  return stringToHashBucketFast(x, num_buckets);
};

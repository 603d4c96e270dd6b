import {fail} from '../../../core/errors.js';
import {broadcastShapes, parseAxes, showShape, sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Scalar, Tensor1D} from '../../../core/types.js';
import {number, numbers} from '../../../graph/values.js';
import {tensor, tensor1d} from '../../../ops/creation.js';
import {broadcastTo, transpose} from '../../../ops/movement.js';
import {
  staticRegexReplace,
  stringNGrams,
  stringSplit,
  stringToHashBucketFast,
} from '../../../ops/string/string.js';
import type {Attributes} from '../attributes.js';
import {eager} from '../executor.js';
import {rowsBySegment, rowsOf} from '../segments.js';
import {decoded, encoded, mapStrings, stringsIn, stringTensor} from '../text.js';

export const StaticRegexReplace = eager([], ([x], {pattern = '', rewrite = '', replace_global = true}) =>
  staticRegexReplace(x, pattern, rewrite, replace_global, true),
);

export const RegexReplace = eager([1, 2], ([x, pattern, rewrite], {replace_global = true}) =>
  staticRegexReplace(x, `${number(pattern)}`, `${number(rewrite)}`, replace_global, true),
);

/** A match is given a mark at its end, so the strings that grow are those that match. */
function matchesWhole(x: Tensor, pattern: string): Tensor {
  const marked = stringsIn(staticRegexReplace(x, `\\A(?:${pattern})\\z`, '\\0.', false, true));
  return tensor(
    stringsIn(x).map((bytes, at) => marked[at].length > bytes.length),
    x.shape,
    'bool',
  );
}

export const StaticRegexFullMatch = eager([], ([x], {pattern = ''}) => matchesWhole(x, pattern));
export const RegexFullMatch = eager([1], ([x, pattern]) => matchesWhole(x, `${number(pattern)}`));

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

/** Cuts at a whole separator or, without one, at runs of white space. After `cuts` cuts, the rest is one token. */
function splitAt(bytes: string, separator: string, cuts: number): string[] {
  if (cuts === 0) return [bytes];
  const tokens = separator ? bytes.split(separator) : [...(bytes.match(/[^\t-\r ]+[\t-\r ]*/g) ?? [])];
  const hasRest = cuts > 0 && tokens.length >= (separator ? cuts + 1 : cuts);
  const rest = hasRest ? [tokens.splice(cuts).join(separator)] : [];
  return [...(separator ? tokens : tokens.map(stripped)), ...rest];
}

export const StringSplitV2 = eager([], ([x, separator], {maxsplit = -1}) => {
  if (x.rank !== 1) fail(`the input must be a vector, but its shape is ${showShape(x.shape)}.`);
  const [gap] = stringsIn(separator);
  const rows = stringsIn(x).map((bytes) => splitAt(bytes, gap, maxsplit));
  const indices = rows.flatMap((tokens, row) => tokens.flatMap((_, column) => [row, column]));
  const longest = rows.reduce((most, {length}) => Math.max(most, length), 0);
  return [
    tensor(indices, [indices.length / 2, 2], 'int32'),
    stringTensor(rows.flat()),
    tensor1d([rows.length, longest], 'int32'),
  ];
});

function stripped(bytes: string): string {
  return /[^\t-\r ](.*[^\t-\r ])?/s.exec(bytes)?.[0] ?? '';
}

export const StringStrip = eager([], ([x]) => mapStrings(x, stripped));

/** Without an encoding, only the letters of ASCII change. */
function changeCase(x: Tensor, {encoding = ''}: Attributes, change: (text: string) => string): Tensor {
  if (encoding && encoding !== 'utf-8') fail(`its attribute encoding=${encoding} is not supported.`);
  return mapStrings(x, (bytes) =>
    encoding ? encoded(change(decoded(bytes))) : bytes.replace(/[a-z]+/gi, change),
  );
}

export const StringLower = eager([], ([x], attrs) => changeCase(x, attrs, (text) => text.toLowerCase()));
export const StringUpper = eager([], ([x], attrs) => changeCase(x, attrs, (text) => text.toUpperCase()));

/** What cuts a string into bytes, or into characters of UTF-8. */
function unitOf({unit = 'BYTE'}: Attributes): RegExp {
  if (!/^(BYTE|UTF8_CHAR)$/.test(unit)) fail(`its attribute unit=${unit} is not supported.`);
  return unit === 'BYTE' ? /./gs : /.[\x80-\xbf]*/gs;
}

export const StringLength = eager([], ([x], attrs) => {
  const unit = unitOf(attrs);
  return tensor(
    stringsIn(x).map((bytes) => bytes.match(unit)?.length ?? 0),
    x.shape,
    'int32',
  );
});

export const Substr = eager([1, 2], ([x, start, length], attrs) => {
  const [unit, shape] = [unitOf(attrs), broadcastShapes(x.shape, start.shape)];
  const [starts, lengths] = [start, length].map((each) => numbers(broadcastTo(each, shape)));
  const parts = stringsIn(broadcastTo(x, shape)).map((bytes, at) => {
    const units = bytes.match(unit) ?? [];
    if (Math.abs(starts[at]) > units.length)
      fail(`the position ${starts[at]} is outside the string '${decoded(bytes)}'.`);
    return units
      .slice(starts[at])
      .slice(0, lengths[at] < 0 ? undefined : lengths[at])
      .join('');
  });
  return stringTensor(parts, shape);
});

export const StringJoin = eager([], (inputs, {separator = ''}) => {
  const [gap, shape] = [encoded(separator), inputs.find(({rank}) => rank > 0)?.shape ?? []];
  const parts = inputs.map((x) => stringsIn(broadcastTo(x, shape)));
  return stringTensor(
    parts[0].map((_, at) => parts.map((part) => part[at]).join(gap)),
    shape,
  );
});

/** The axis that is named first changes fastest within a result. */
export const ReduceJoin = eager([1], ([x, indices], {separator = '', keep_dims}) => {
  const axes = numbers(indices).flatMap((axis) => parseAxes(axis, x.rank));
  const kept = [...x.shape.keys()].filter((axis) => !axes.includes(axis));
  const shape = x.shape.flatMap((length, axis) => (kept.includes(axis) ? [length] : keep_dims ? [1] : []));
  const [gap, strings] = [encoded(separator), stringsIn(transpose(x, [...kept, ...axes.toReversed()]))];
  const width = strings.length / sizeOf(shape);
  return stringTensor(
    Array.from({length: sizeOf(shape)}, (_, at) => strings.slice(at * width, (at + 1) * width).join(gap)),
    shape,
  );
});

export const UnsortedSegmentJoin = eager([1, 2], ([x, ids, count], {separator = ''}) => {
  const rows = rowsOf(x, ids);
  const [gap, strings, shape] = [encoded(separator), stringsIn(rows), rows.shape.slice(1)];
  const width = sizeOf(shape);
  const joined = rowsBySegment(numbers(ids), number(count)).flatMap((members) =>
    Array.from({length: width}, (_, at) => members.map((row) => strings[row * width + at]).join(gap)),
  );
  return stringTensor(joined, [number(count), ...shape]);
});

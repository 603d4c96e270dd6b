import {decodeText, encodeText} from '../../../core/dtypes.js';
import {fingerprint} from '../../../core/fingerprint.js';
import {type HostResult, stringsOf} from '../../../core/kernel-forms.js';
import * as contracts from '../../../contracts/strings.js';
import {implementHost} from '../forms.js';
import {checkSplits, integerTensor} from '../loops/host-lists.js';
import {compileRe2, replaceAsRe2} from '../loops/re2.js';

function textVector(values: Uint8Array[]): HostResult {
  return {shape: [values.length], dtype: 'string', values};
}

function joinBytes(parts: Uint8Array[], separator: Uint8Array): Uint8Array {
  const pieces = parts.flatMap((part) => [separator, part]).slice(1);
  const joined = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let end = 0;
  for (const piece of pieces) joined.set(piece, (end += piece.length) - piece.length);
  return joined;
}

export const stringNGramsKernel = implementHost(contracts.StringNGrams, ({data, dataSplits}, attrs) => {
  const {nGramWidths, padWidth, preserveShortSequences} = attrs;
  const [separator, left, right] = [attrs.separator, attrs.leftPad, attrs.rightPad].map(encodeText);
  const splits = dataSplits.values;
  if (splits.length > 0) checkSplits(splits, data.shape[0], 'dataSplits');
  const nGrams: Uint8Array[] = [];
  const addNGrams = (tokens: Uint8Array[], width: number): void => {
    const padding = padWidth < 0 ? width - 1 : Math.min(padWidth, width - 1);
    for (let start = -padding; start + width <= tokens.length + padding; start++) {
      const window = Array.from(
        {length: width},
        (_, at) => tokens[start + at] ?? (start + at < 0 ? left : right),
      );
      nGrams.push(joinBytes(window, separator));
    }
  };
  const ends = Array.from(splits, (end, row) => {
    if (row === 0 || data.shape[0] === 0) return 0;
    const tokens = stringsOf(data).slice(splits[row - 1], end);
    const before = nGrams.length;
    for (const width of nGramWidths) addNGrams(tokens, width);
    if (preserveShortSequences && nGrams.length === before && tokens.length > 0) {
      addNGrams(tokens, tokens.length + 2 * Math.max(padWidth, 0));
    }
    return nGrams.length;
  });
  return [textVector(nGrams), integerTensor(ends)];
});

/** Cuts at each byte that is a delimiter or, with none, between all bytes. */
function splitBytes(text: Uint8Array, delimiters: Uint8Array): Uint8Array[] {
  if (delimiters.length === 0 || text.length === 0)
    return Array.from(text, (_, at) => text.subarray(at, at + 1));
  const tokens: Uint8Array[] = [];
  for (let start = 0, end = 0; end <= text.length; end++) {
    if (end < text.length && !delimiters.includes(text[end])) continue;
    tokens.push(text.subarray(start, end));
    start = end + 1;
  }
  return tokens;
}

export const stringSplitKernel = implementHost(contracts.StringSplit, ({input, delimiter}, {skipEmpty}) => {
  const rows = stringsOf(input).map((text) =>
    splitBytes(text, stringsOf(delimiter)[0]).filter((token) => token.length > 0 || !skipEmpty),
  );
  const indices = rows.flatMap((tokens, row) => tokens.flatMap((_, column) => [row, column]));
  const longest = rows.reduce((most, tokens) => Math.max(most, tokens.length), 0);
  return [
    integerTensor(indices, [indices.length / 2, 2]),
    textVector(rows.flat()),
    integerTensor([rows.length, longest]),
  ];
});

export const stringToHashBucketFastKernel = implementHost(
  contracts.StringToHashBucketFast,
  ({input}, {numBuckets}) =>
    integerTensor(
      stringsOf(input).map((text) => Number(fingerprint(text) % BigInt(numBuckets))),
      input.shape,
    ),
);

/** RE2's syntax that JavaScript would take for plain characters. */
const RE2_ONLY = /^(\\.|[^\\])*?(\[:\^?[a-z]{4,}:\].*\]|\\([AQz]|[pP][A-Z]|x\{))/s;

/** A JavaScript pattern, which may start with flags such as `(?i)` and hold `\p{…}` classes, or else one of RE2. */
function compilePattern(pattern: string, isGlobal: boolean): RegExp {
  if (RE2_ONLY.test(pattern)) return compileRe2(pattern, isGlobal);
  const [prefix, flags] = /^\(\?([ims]+)\)/.exec(pattern) ?? ['', ''];
  try {
    return new RegExp(
      pattern.slice(prefix.length),
      `${flags}${isGlobal ? 'g' : ''}${/\\p\{/i.test(pattern) ? 'u' : ''}`,
    );
  } catch {
    return compileRe2(pattern, isGlobal);
  }
}

export const staticRegexReplaceKernel = implementHost(
  contracts.StaticRegexReplace,
  ({x}, {pattern, rewrite, replaceGlobal, isRe2}) => {
    const regex = (isRe2 ? compileRe2 : compilePattern)(pattern, replaceGlobal);
    // TensorFlow writes a group as \1 where JavaScript writes $1.
    const replacement = rewrite.replace(/\\(\d)/g, (_, group: string) =>
      group === '0' ? '$&' : `$0${group}`,
    );
    const values = stringsOf(x).map((bytes) => {
      const text = decodeText(bytes);
      const replaced = isRe2 ? replaceAsRe2(text, regex, rewrite) : text.replace(regex, replacement);
      return replaced === text ? bytes : encodeText(replaced);
    });
    return {shape: x.shape, dtype: 'string', values};
  },
);

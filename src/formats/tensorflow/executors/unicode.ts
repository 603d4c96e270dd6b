import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {tensor1d} from '../../../ops/creation.js';
import {numbers} from '../../../graph/values.js';
import type {Attributes} from '../attributes.js';
import {eager} from '../executor.js';
import {decoded, encoded, stringsIn, stringTensor} from '../text.js';

/** A character of UTF-8, or as much of one as there is. */
const CHARACTER =
  /[\xc2-\xdf][\x80-\xbf]|(\xe0[\xa0-\xbf]|\xed[\x80-\x9f]|[\xe1-\xec\xee\xef][\x80-\xbf])[\x80-\xbf]?|(\xf0[\x90-\xbf]|\xf4[\x80-\x8f]|[\xf1-\xf3][\x80-\xbf])[\x80-\xbf]{0,2}|./gs;

function checkEncoding(encoding: string): void {
  if (!/^utf-?8$/i.test(encoding)) fail(`the encoding ${encoding} is not supported, only UTF-8.`);
}

/** What stands in place of something that is not a character. */
function replacementOf({errors = 'replace', replacement_char = 0xfffd}: Attributes): () => number[] {
  return () =>
    errors === 'strict'
      ? fail('the input is not valid Unicode.')
      : errors === 'ignore'
        ? []
        : [replacement_char];
}

/** The splits of the rows, the code points, and the byte at which each starts. */
function decode(x: Tensor, attrs: Attributes): Tensor[] {
  checkEncoding(attrs.input_encoding);
  const [replacement, lowest] = [replacementOf(attrs), attrs.replace_control_characters ? 0x20 : 0];
  const [splits, points, offsets]: number[][] = [[0], [], []];
  for (const bytes of stringsIn(x)) {
    for (const {0: character, index} of bytes.matchAll(CHARACTER)) {
      const point = decoded(character).codePointAt(0) as number;
      const isValid = point >= lowest && (point !== 0xfffd || character === '\xef\xbf\xbd');
      for (const each of isValid ? [point] : replacement()) offsets[points.push(each) - 1] = index;
    }
    splits.push(points.length);
  }
  return [splits, points, offsets].map((values) => tensor1d(values, 'int32'));
}

export const UnicodeDecode = eager([], ([x], attrs) => decode(x, attrs).slice(0, 2));
export const UnicodeDecodeWithOffsets = eager([], ([x], attrs) => decode(x, attrs));

export const UnicodeEncode = eager([0, 1], ([values, splits], attrs) => {
  checkEncoding(attrs.output_encoding);
  const [points, ends, replacement] = [numbers(values), numbers(splits), replacementOf(attrs)];
  if (ends[0] !== 0 || ends.at(-1) !== points.length || ends.some((end, row) => end < ends[row - 1]))
    fail(`the splits must rise from 0 to ${points.length}.`);
  const isValid = (point: number): boolean => point >= 0 && point <= 0x10ffff && point >> 11 !== 0x1b;
  const textOf = (row: number[]): string =>
    row
      .flatMap((point) => (isValid(point) ? [point] : replacement()))
      .map((point) => String.fromCodePoint(point))
      .join('');
  return stringTensor(ends.slice(1).map((end, row) => encoded(textOf(points.slice(ends[row], end)))));
});

import {toTensor} from '../../core/conversion.js';
import {op} from '../../core/operation.js';
import {run, type Tensor} from '../../core/tensor.js';
import type {NamedTensorMap, TensorLike} from '../../core/types.js';
import * as contracts from '../../contracts/strings.js';

type Operand = Tensor | TensorLike;

/**
 * Joins runs of neighbouring tokens in each row of a ragged tensor. Rows are padded by `padWidth` on each side, or
 * with -1 by as much as each width allows.
 */
export const stringNGrams = op(
  'stringNGrams',
  (
    data: Operand,
    dataSplits: Operand,
    separator: string,
    nGramWidths: number[],
    leftPad: string,
    rightPad: string,
    padWidth: number,
    preserveShortSequences: boolean,
  ): NamedTensorMap => {
    const [nGrams, nGramsSplits] = run(
      contracts.StringNGrams,
      {data: toTensor(data, 'data', 'string'), dataSplits: toTensor(dataSplits, 'dataSplits', 'int32')},
      {separator, nGramWidths, leftPad, rightPad, padWidth, preserveShortSequences},
    );
    return {nGrams, nGramsSplits};
  },
);

/** Splits strings at any byte of `delimiter`, or into bytes if it is empty, and gives a sparse tensor. */
export const stringSplit = op(
  'stringSplit',
  (input: Operand, delimiter: Operand, skipEmpty: boolean = true): NamedTensorMap => {
    const [indices, values, shape] = run(
      contracts.StringSplit,
      {input: toTensor(input, 'input', 'string'), delimiter: toTensor(delimiter, 'delimiter', 'string')},
      {skipEmpty},
    );
    return {indices, values, shape};
  },
);

/** Each string's hash modulo `numBuckets`, as TensorFlow gives it. */
export const stringToHashBucketFast = op(
  'stringToHashBucketFast',
  (input: Operand, numBuckets: number): Tensor =>
    run(contracts.StringToHashBucketFast, {input: toTensor(input, 'input', 'string')}, {numBuckets}),
);

/**
 * Replaces every match of a regular expression, or only the first. `rewrite` names a group as `$1` or `\1`. What
 * JavaScript and RE2 read differently, such as `\s` and `$1`, is JavaScript's unless `isRe2` is set.
 */
export const staticRegexReplace = op(
  'staticRegexReplace',
  (
    input: Operand,
    pattern: string,
    rewrite: string,
    replaceGlobal: boolean = true,
    isRe2?: boolean,
  ): Tensor =>
    run(
      contracts.StaticRegexReplace,
      {x: toTensor(input, 'input', 'string')},
      {pattern, rewrite, replaceGlobal, isRe2},
    ),
);

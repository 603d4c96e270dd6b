import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';

export type DecimalSeparator = '.' | ',';

/** A number in any country's spelling: a sign, whole digits that may be in groups, a fraction and an exponent. */
const SPELLINGS = {
  '.': /^[+-]?(\d+|[1-9]\d{0,2}([,'’ \xa0\u202f]\d{3})+)(\.\d+)?(e[+-]?\d+)?$/i,
  ',': /^[+-]?(\d+|[1-9]\d{0,2}([.'’ \xa0\u202f]\d{3})+)(,\d+)?(e[+-]?\d+)?$/i,
};

/** Says whether a cell is a number in some spelling. */
export function looksNumeric(cell: string): boolean {
  return (
    cell !== '' && (!Number.isNaN(Number(cell)) || SPELLINGS['.'].test(cell) || SPELLINGS[','].test(cell))
  );
}

/** The decimal separator that a cell proves: `1,5` proves the comma, while `1,500` and `15` prove nothing. */
export function decimalSeparatorOf(cell: string): DecimalSeparator | undefined {
  const [point, comma] = [SPELLINGS['.'].test(cell), SPELLINGS[','].test(cell)];
  return point === comma ? undefined : point ? '.' : ',';
}

/** How the numbers of a file are to be read. */
export interface NumberStyle {
  decimalSeparator: DecimalSeparator | undefined;
  /** Commas delimit the cells, and nothing was said of the decimal separator. */
  isPlain: boolean;
}

/** A cell with ASCII digits and minus. If it must be a number, also a bookkeeper's `(5)` and `5-` become `-5`. */
function standardized(cell: string, isNumber: boolean): string {
  const ascii = cell
    .trim()
    .replace(/[\uff0b-\uff19]/g, (wide) => wide.normalize('NFKC'))
    .replace(/^\u2212/, '-');
  return isNumber ? ascii.replace(/^\((.+)\)$|^(.+)-$/, '-$1$2') : ascii;
}

function readSpelled(cell: string, known: DecimalSeparator | undefined): number {
  const separator = decimalSeparatorOf(cell) ?? known;
  if (!SPELLINGS[separator ?? '.'].test(cell)) return Number(cell);
  if (!separator && cell.includes(',')) {
    fail(`'${cell}' may have a decimal comma or a thousands separator. Set decimalSeparator to ',' or '.'.`);
  }
  return Number(
    separator === ',' ? cell.replace(/[^\d,e+-]/gi, '').replace(',', '.') : cell.replace(/[^\d.e+-]/gi, ''),
  );
}

/** The value of a cell that is not empty. Without a dtype it is a number if it reads as one, and otherwise text. */
export function readCell(
  cell: string,
  dtype: DataType | undefined,
  {decimalSeparator, isPlain}: NumberStyle,
): number | string {
  if (dtype === 'string') return cell;
  if (dtype === 'bool') {
    if (/^(1(\.0+)?|t(rue)?|y(es)?)$/i.test(cell)) return 1;
    return /^(0(\.0+)?|f(alse)?|no?)$/i.test(cell) ? 0 : fail(`'${cell}' is neither true nor false.`);
  }
  let value = cell.trim() === '' ? NaN : Number(cell);
  if (Number.isNaN(value) || (decimalSeparator === ',' && !isPlain)) {
    const spelled = standardized(cell, dtype !== undefined);
    // Among commas that delimit, `1,5` may well be a list, but `1,250.5` is not.
    const mayBeList = isPlain && !dtype && !spelled.includes('.');
    value = spelled === '' ? NaN : mayBeList ? Number(spelled) : readSpelled(spelled, decimalSeparator);
  }
  if (!Number.isNaN(value)) return dtype === 'int32' ? Math.floor(value) : value;
  if (!dtype) return cell;
  return dtype === 'float32' && /^nan$/i.test(cell) ? NaN : fail(`'${cell}' is not a number.`);
}

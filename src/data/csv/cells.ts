import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {looksNumeric, SPELLINGS} from './spellings.js';

export type DecimalSeparator = '.' | ',';

/** The decimal separator that a cell proves: `1,5` proves the comma, while `1,500` and `15` prove nothing. */
function decimalSeparatorOf(cell: string): DecimalSeparator | undefined {
  const [point, comma] = [SPELLINGS['.'].test(cell), SPELLINGS[','].test(cell)];
  return point === comma ? undefined : point ? '.' : ',';
}

/** How the cells of a column are to be read. */
export interface NumberStyle {
  decimalSeparator: DecimalSeparator | undefined;
  /** No cell overrules the separator. */
  isFixed: boolean;
  /** Cells such as `1,5` and `1.200.300` may well be lists or versions, and are text. */
  isPlain: boolean;
  /** Most of the cells are numbers. */
  isNumeric: boolean;
  /** All of them are, beyond doubt. */
  isAllNumbers: boolean;
}

const IP_ADDRESS = /^((1?\d?\d|2[0-5]\d)(\.|$)){4}$/;

/** The style of each column, from some of its cells. */
export function detectStyles(
  columns: string[][],
  delimiter: string,
  given?: DecimalSeparator,
): NumberStyle[] {
  const isCode = (cell: string): boolean =>
    IP_ADDRESS.test(cell) || (/^\d[\d.,]+\d$/.test(cell) && !looksNumeric(cell));
  const holdsCodes = columns.map((cells) => cells.some(isCode));
  // Grouped digits alone prove a decimal comma only among semicolons, which those countries write.
  const proofs = columns.flatMap((cells, at) =>
    holdsCodes[at] ? [] : cells.filter((cell) => delimiter === ';' || !/^[^,]*\.[^,]*\.[^,]*$/.test(cell)),
  );
  const shown = new Set(proofs.map(decimalSeparatorOf).filter(Boolean));
  // Among tabs or bars, a file with decimal points has no decimal commas.
  const fixed = given ?? (![',', ';'].includes(delimiter) && shown.has('.') ? '.' : undefined);
  return columns.map((cells, at) => ({
    decimalSeparator: fixed ?? (shown.size === 1 ? [...shown][0] : undefined),
    isFixed: fixed !== undefined,
    isPlain: !given && (delimiter === ',' || holdsCodes[at]),
    isNumeric: 2 * cells.filter(looksNumeric).length > cells.length,
    isAllNumbers: cells.length > 0 && cells.every((cell) => !Number.isNaN(Number(cell.replace(',', '.')))),
  }));
}

/** A cell with ASCII digits and minus. If it must be a number, also a bookkeeper's `(5)` and `5-` become `-5`. */
function standardized(cell: string, isNumber: boolean): string {
  const ascii = cell
    .trim()
    .replace(/[\uff0b-\uff19]/g, (wide) => wide.normalize('NFKC'))
    .replace(/^\u2212/, '-');
  return isNumber ? ascii.replace(/^\((.+)\)$|^(.+)-$/, '-$1$2') : ascii;
}

/** Says whether a cell that need not be a number is better left as it is written. */
function mayBeText(cell: string, {decimalSeparator, isPlain}: NumberStyle): boolean {
  const hasOnlyPoints = /^[^,'’\s]*$/.test(cell);
  // `1,250.5` is a number anywhere.
  return hasOnlyPoints ? isPlain || decimalSeparator !== ',' : isPlain && !cell.includes('.');
}

function readSpelled(cell: string, {decimalSeparator, isFixed}: NumberStyle): number {
  const separator = (isFixed ? undefined : decimalSeparatorOf(cell)) ?? decimalSeparator;
  if (!SPELLINGS[separator ?? '.'].test(cell)) return Number(cell);
  if (!separator && cell.includes(',')) {
    fail(`'${cell}' may have a decimal comma or a thousands separator. Set decimalSeparator to ',' or '.'.`);
  }
  return Number(
    separator === ',' ? cell.replace(/[^\d,e+-]/gi, '').replace(',', '.') : cell.replace(/[^\d.e+-]/gi, ''),
  );
}

/** The value of a cell that is not empty. Without a dtype it is a number if it reads as one, and otherwise text. */
export function readCell(cell: string, dtype: DataType | undefined, style: NumberStyle): number | string {
  if (dtype === 'string') return cell;
  if (dtype === 'bool') {
    if (/^(1(\.0+)?|t(rue)?|y(es)?)$/i.test(cell)) return 1;
    return /^(0(\.0+)?|f(alse)?|no?)$/i.test(cell) ? 0 : fail(`'${cell}' is neither true nor false.`);
  }
  let value = cell.trim() === '' ? NaN : Number(cell);
  if (Number.isNaN(value) || (style.decimalSeparator === ',' && !style.isPlain)) {
    const spelled = standardized(cell, dtype !== undefined);
    if (spelled !== '')
      value = !dtype && mayBeText(spelled, style) ? Number(spelled) : readSpelled(spelled, style);
  }
  if (!Number.isNaN(value)) return dtype === 'int32' ? Math.floor(value) : value;
  if (!dtype) return cell;
  return dtype === 'float32' && /^nan$/i.test(cell) ? NaN : fail(`'${cell}' is not a number.`);
}

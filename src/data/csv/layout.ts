// Works out from the start of a file how its table is written.
import {decimalSeparatorOf, looksNumeric} from './cells.js';
import {type Row, RowReader} from './rows.js';

export interface Layout {
  delimiter: string;
  /** The first row of the table, which is its header if it has one. */
  first: Row | undefined;
  decimalSeparator: '.' | ',' | undefined;
  /** For each column, whether most of its cells are numbers. */
  isNumeric: boolean[];
}

/** What the caller has said of the table. */
export interface Hints {
  delimiter?: string;
  width?: number;
  /** Names that the header holds. */
  names: string[];
}

const DELIMITERS = [',', ';', '\t', '|'];

/** The most common number of cells, the larger of equals. */
function usualWidth(rows: Row[]): number {
  const counts: number[] = [];
  for (const {cells} of rows) counts[cells.length] = (counts[cells.length] ?? 0) + 1;
  return counts.reduce((best, count, width) => (count >= (counts[best] ?? 0) ? width : best), 0);
}

function filledCount({cells}: Row): number {
  return cells.filter(Boolean).length;
}

/** Passes over a title and notes, but only where they cannot be a header that does not match its rows. */
function findFirstRow(rows: Row[], width: number, hints: Hints, hasHeader: boolean): number {
  const named = rows.findIndex(({cells}) => hints.names.every((name) => cells.includes(name.trim())));
  if (hints.names.length > 0 && named >= 0) return named;
  const isInTable = (row: Row): boolean =>
    row.cells.length >= width && (filledCount(row) > 1 || row.cells[0] === '');
  if (!hasHeader)
    return Math.max(
      0,
      rows.findIndex(({cells}) => cells.length >= width || cells.some(looksNumeric)),
    );
  const first = rows.findIndex(isInTable);
  if (first <= 0 || width < 2) return 0;
  const [header, next] = [rows[first], rows.at(first + 1)];
  const isAboveNumbers = !header.cells.some(looksNumeric) && next?.cells.some(looksNumeric);
  const isUnderTitle =
    rows.slice(0, first).every((row) => filledCount(row) === 1) || header.line > rows[first - 1].line + 1;
  const hasNames = header.cells.some((cell) => cell !== '' && !looksNumeric(cell));
  return isAboveNumbers || (isUnderTitle && hasNames) ? first : 0;
}

/** The layout under which most of the lines are rows of one table. Of equals, the comma wins. */
export function detectLayout(lines: string[], hints: Hints, hasHeader: boolean): Layout {
  // Excel may name the delimiter in a line of its own.
  const declared = /^"?sep=(.)"?$/i.exec(lines[0] ?? '')?.[1];
  const given = hints.delimiter ?? declared;
  const readings = (given === undefined ? DELIMITERS : [given]).map((delimiter) => {
    const rows = new RowReader(delimiter).read(lines).slice(declared ? 1 : 0);
    const width = hints.width ?? usualWidth(rows);
    const table = rows.slice(findFirstRow(rows, width, hints, hasHeader));
    const isTable = width > 1 && table[0]?.cells.length > 1;
    return {
      delimiter,
      table,
      score: isTable ? 1 + table.filter(({cells}) => cells.length === table[0].cells.length).length : 0,
    };
  });
  const {delimiter, table} = readings.reduce((best, reading) =>
    reading.score > best.score ? reading : best,
  );
  const body = table.slice(hasHeader ? 1 : 0);
  const isNumeric = (table[0]?.cells ?? []).map(
    (_, at) => 2 * body.filter(({cells}) => looksNumeric(cells[at] ?? '')).length > body.length,
  );
  const separators = new Set(body.flatMap(({cells}) => cells.map(decimalSeparatorOf)));
  separators.delete(undefined);
  return {
    delimiter,
    first: table[0],
    isNumeric,
    decimalSeparator: separators.size === 1 ? [...separators][0] : undefined,
  };
}

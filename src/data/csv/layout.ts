// Works out from the start of a file how its table is written. A guess applies only where the file does not read
// cleanly as TensorFlow.js reads it: with commas, and with the header first.
import {type Row, RowReader} from './rows.js';
import {looksNumeric} from './spellings.js';

export {RowReader};

export interface Layout {
  delimiter: string;
  /** The rows of the table, from its header if it has one. */
  table: Row[];
  /** How the file is read, if it could also be read otherwise. */
  doubt?: string;
}

/** What the caller has said of the table. */
export interface Hints {
  delimiter?: string;
  hasHeader: boolean;
  width?: number;
  /** Names that the header holds. */
  names: string[];
}

interface Reading extends Layout {
  /** The rows above the table. */
  notes: Row[];
  /** How many rows are as wide as the first, if there are several columns. */
  score: number;
}

const DELIMITERS = [',', ';', '\t', '|'];

/** The most common number of cells, the larger of equals. */
function usualWidth(rows: Row[]): number {
  const counts: number[] = [];
  for (const {cells} of rows) counts[cells.length] = (counts[cells.length] ?? 0) + 1;
  return counts.reduce((best, count, width) => (count >= (counts[best] ?? 0) ? width : best), 0);
}

function countEven(table: Row[]): number {
  return table.filter(({cells}) => cells.length === table[0].cells.length).length;
}

function filledCount({cells}: Row): number {
  return cells.filter(Boolean).length;
}

/** Passes over a title and notes, but only where they cannot be a header that does not match its rows. */
function findFirstRow(rows: Row[], width: number, {names, hasHeader}: Hints): number {
  const named = rows.findIndex(({cells}) => names.every((name) => cells.includes(name.trim())));
  if (names.length > 0 && named >= 0) return named;
  if (!hasHeader)
    return Math.max(
      0,
      rows.findIndex(({cells}) => cells.length >= width || cells.some(looksNumeric)),
    );
  const first = rows.findIndex(
    (row) => row.cells.length >= width && (filledCount(row) > 1 || row.cells[0] === ''),
  );
  if (first <= 0 || width < 2) return 0;
  const [header, next] = [rows[first], rows.at(first + 1)];
  const isAboveNumbers = !header.cells.some(looksNumeric) && next?.cells.some(looksNumeric);
  const isUnderTitle =
    rows.slice(0, first).every((row) => filledCount(row) === 1) || header.line > rows[first - 1].line + 1;
  const hasNames = header.cells.some((cell) => cell !== '' && !looksNumeric(cell));
  return isAboveNumbers || (isUnderTitle && hasNames) ? first : 0;
}

function readWith(delimiter: string, rows: Row[], hints: Hints): Reading {
  const width = hints.width ?? usualWidth(rows);
  const first = findFirstRow(rows, width, hints);
  const table = rows.slice(first);
  const score = width > 1 && table[0]?.cells.length > 1 ? countEven(table) : 0;
  return {delimiter, table, notes: rows.slice(0, first), score};
}

/** Says whether a table stands out from its title: an empty line sets it off, or it has a name above numbers. */
function standsOut({notes, table}: Reading): boolean {
  const [header, ...body] = table;
  const isSetOff = header.line > notes[notes.length - 1].line + 1 && body[0]?.line === header.line + 1;
  const isAboveNumbers = (name: string, at: number): boolean =>
    !looksNumeric(name) && 2 * body.filter(({cells}) => looksNumeric(cells[at] ?? '')).length > body.length;
  return countEven(table) === table.length && (isSetOff || header.cells.some(isAboveNumbers));
}

/** The layout as written or, failing that, the one under which most lines are rows of one table. */
export function detectLayout(lines: string[], hints: Hints): Layout {
  // Excel may name the delimiter in a line of its own.
  const declared = /^"?sep=(.)"?$/i.exec(lines[0] ?? '')?.[1];
  const given = hints.delimiter ?? declared;
  const readings = (given === undefined ? DELIMITERS : [given]).map((delimiter) => {
    const rows = new RowReader(delimiter).read(lines).slice(declared ? 1 : 0);
    return readWith(delimiter, rows.filter(filledCount), hints);
  });
  const [written] = readings;
  const isClean = written.notes.length === 0 && countEven(written.table) === written.table.length;
  const isNamed = hints.names.length > 0;
  if (isClean && (written.score > 0 || (isNamed && written.table[0]?.cells[0] === hints.names[0])))
    return written;

  const best = readings.reduce((best, reading) => (reading.score > best.score ? reading : best));
  if (best.notes.length === 0 || isNamed) return best;
  const other = `${best.table[0].cells.length} columns from line ${best.table[0].line}, under a title`;
  const wayOut = 'Name a column in columnConfigs to say which line is the header.';
  // One column whose cells hold a delimiter is written just like a table under a title.
  if (isClean && !standsOut(best))
    return {...written, doubt: `it is read as one column, but may be ${other}. ${wayOut}`};
  const isSure = !isClean && best.notes.every((row) => filledCount(row) === 1);
  return isSure ? best : {...best, doubt: `it is read as ${other}. ${wayOut}`};
}

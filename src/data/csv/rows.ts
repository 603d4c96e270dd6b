import {parse} from 'csv-parse/browser/esm/sync';

/** The cells of one record, its text, and the line, from 1, on which it starts. */
export interface Row {
  cells: string[];
  text: string;
  line: number;
}

function countOf(character: string, text: string): number {
  return text.split(character).length - 1;
}

/** Puts lines together into records, since a quoted cell may span several, and leaves out blank ones. */
export class RowReader {
  /** The text of a record with an open quote, and where it starts. */
  unfinished: {text: string; line: number} | undefined;
  private lineCount = 0;

  /** An empty `delimiter` stands for any run of spaces and tabs. `width` is the table's, once it is known. */
  constructor(
    private readonly delimiter: string,
    private readonly width?: number,
  ) {}

  /** The records of a text, or undefined if the library refuses its quotes. */
  private parse(text: string, trim: boolean): string[][] | undefined {
    const {delimiter} = this;
    try {
      const records: (string | null)[][] = parse(text, {
        delimiter: delimiter || [' ', '\t'],
        record_delimiter: '\n',
        relax_column_count: true,
        relax_quotes: true,
        trim,
        cast: !delimiter && ((cell, {quoting}): string | null => (cell || quoting ? cell : null)),
      });
      return records.map((cells) => cells.filter((cell) => cell !== null));
    } catch {
      return undefined;
    }
  }

  /** The cells of a record, without quotes or the spaces outside them. Gives undefined if a quote is still open. */
  split(text: string): string[] | undefined {
    const trimmed = (cells?: string[]): string[] | undefined => cells?.map((cell) => cell.trim());
    // Most rows have no quote, and the library takes ten times as long over them.
    if (!text.includes('"'))
      return trimmed(this.delimiter ? text.split(this.delimiter) : text.trim().split(/\s+/));
    // It cannot trim a cell that only starts with a quotation, as in `"Yes", she said`.
    return this.parse(text, true)?.[0] ?? trimmed(this.parse(text, false)?.[0]);
  }

  /** A lone CR is part of a cell, unless the row is too long and its parts are rows. */
  private recut(row: Row): Row[] {
    if (!(row.cells.length > (this.width ?? Infinity))) return [row];
    const parts = row.text.split('\r').map((text) => ({...row, text, cells: this.split(text) ?? []}));
    return parts.every(({cells}) => cells.length === this.width) ? parts : [row];
  }

  /** The records with quotes, by their first line. One call of the library for all is far faster than one for each. */
  private splitAhead(lines: string[]): Map<number, {cells: string[]; text: string; end: number}> {
    const spans: {start: number; end: number; text: string}[] = [];
    let [start, isOpen] = [-1, this.unfinished !== undefined];
    lines.forEach((line, at) => {
      if (!line.includes('"')) return;
      if (!isOpen) start = at;
      if (countOf('"', line) % 2 === 1) isOpen = !isOpen;
      if (!isOpen && start >= 0)
        spans.push({start, end: at + 1, text: lines.slice(start, at + 1).join('\n')});
    });
    const records = this.parse(spans.map(({text}) => text).join('\n'), true) ?? [];
    // A quote inside a cell, as in `5" disk`, upsets the count.
    const agrees = spans.every(
      ({start, end}, at) => records[at] && countOf('\n', records[at].join()) === end - start - 1,
    );
    return new Map(agrees ? spans.map((span, at) => [span.start, {...span, cells: records[at]}]) : []);
  }

  read(lines: string[]): Row[] {
    const ahead = this.splitAhead(lines);
    const rows: Row[] = [];
    for (let at = 0; at < lines.length;) {
      const {unfinished} = this;
      const known = unfinished ? undefined : ahead.get(at);
      const text = known?.text ?? (unfinished ? `${unfinished.text}\n${lines[at]}` : lines[at]);
      const line = unfinished?.line ?? this.lineCount + at + 1;
      const staysOpen = unfinished && !lines[at].replaceAll('""', '').includes('"');
      const cells = known?.cells ?? (staysOpen ? undefined : this.split(text));
      this.unfinished = cells ? undefined : {text, line};
      // Old Windows tools end a file with the character 26.
      if (cells && (cells.length > 1 || text.trim() !== '') && text !== '\x1a')
        rows.push(...this.recut({cells, text, line}));
      at = known?.end ?? at + 1;
    }
    this.lineCount += lines.length;
    return rows;
  }
}

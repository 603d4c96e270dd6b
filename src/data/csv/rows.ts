/** The cells of one record, and the line, from 1, on which it starts. */
export interface Row {
  cells: string[];
  line: number;
}

/** The delimiter that stands for any run of spaces and tabs. */
export const WHITESPACE = '';

/** The cells of a record, without quotes or the spaces outside them. Gives undefined if a quote is still open. */
export function splitCells(text: string, delimiter: string): string[] | undefined {
  if (delimiter === WHITESPACE) text = text.trim();
  if (!text.includes('"')) return text.split(delimiter || /\s+/).map((cell) => cell.trim());
  const gap = new RegExp(delimiter.replace(/\W/g, '\\$&') || '\\s+', 'g');
  const opening = delimiter === ' ' ? /"/y : / *"/y;
  const cells: string[] = [];
  for (let at = 0; ; at = gap.lastIndex) {
    let quoted = '';
    opening.lastIndex = at;
    if (opening.test(text)) {
      let close = text.indexOf('"', opening.lastIndex);
      while (close >= 0 && text[close + 1] === '"') close = text.indexOf('"', close + 2);
      if (close < 0) return undefined;
      quoted = text.slice(opening.lastIndex, close).replaceAll('""', '"');
      at = close + 1;
    }
    gap.lastIndex = at;
    const end = gap.exec(text)?.index;
    cells.push(quoted + text.slice(at, end).trim());
    if (end === undefined) return cells;
  }
}

/** Puts lines together into records, since a quoted cell may span several, and leaves out empty ones. */
export class RowReader {
  /** The text of a record with an open quote, and where it starts. */
  unfinished: {text: string; line: number} | undefined;
  private lineCount = 0;

  constructor(private readonly delimiter: string) {}

  read(lines: string[]): Row[] {
    const rows: Row[] = [];
    for (const next of lines) {
      this.lineCount++;
      const {unfinished} = this;
      const text = unfinished ? `${unfinished.text}\n${next}` : next;
      const line = unfinished?.line ?? this.lineCount;
      const cells = unfinished && !next.includes('"') ? undefined : splitCells(text, this.delimiter);
      this.unfinished = cells ? undefined : {text, line};
      // Old Windows tools end a file with the character 26.
      if (cells?.some(Boolean) && text !== '\x1a') rows.push({cells, line});
    }
    return rows;
  }
}

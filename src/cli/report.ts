// How the commands show things.
import type {PortInfo} from '../graph/graph.js';

/** Text from a model, with the characters that would steer a terminal escaped. */
export function printable(text: string): string {
  return text.replace(
    /\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`,
  );
}

/** Prints rows under a title, with each column as wide as its longest cell. */
export function printTable(title: string, rows: string[][], alignedRight: number[] = []): void {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells)
    row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, cell.length)));
  const pad = (cell: string, column: number): string =>
    cell[alignedRight.includes(column) ? 'padStart' : 'padEnd'](widths[column]);
  console.log([printable(title), ...cells.map((row) => `  ${row.map(pad).join('  ')}`.trimEnd())].join('\n'));
}

/** JSON has no NaN or infinity, so those are written as text. */
export function toJSON(value: unknown): string {
  return JSON.stringify(value, (_, member) =>
    typeof member === 'number' && !Number.isFinite(member) ? `${member}` : member,
  );
}

export function showSpec({shape, dtype, declaredType = dtype, axisNames}: Omit<PortInfo, 'name'>): string {
  const lengths = shape?.map((length, axis) => (length < 0 ? axisNames?.[axis] || '?' : length));
  return `${declaredType ?? ''} ${lengths ? `[${lengths}]` : ''}`.trim();
}

export function showBytes(bytes: number): string {
  return bytes < 1e3
    ? `${bytes} B`
    : bytes < 1e6
      ? `${(bytes / 1e3).toFixed(1)} kB`
      : `${(bytes / 1e6).toFixed(1)} MB`;
}

export function showTime(milliseconds: number): string {
  return `${milliseconds.toFixed(milliseconds < 1 ? 3 : milliseconds < 100 ? 2 : 0)} ms`;
}

/** Each name with how often it occurs, most frequent first. */
export function countEach(names: string[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const name of names) counts.set(name, (counts.get(name) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]));
}

// Draws docs/speed.svg from the first table of docs/performance.md.
import {readFileSync, writeFileSync} from 'node:fs';

const [LEFT, TOP, ROW, UNIT] = [150, 44, 36, 46];
const COLOURS = ['#b5cde8', '#5f93cb', '#1f4f8a'];

const [table] = /^\|.*?\n\n/ms.exec(readFileSync(new URL('../docs/performance.md', import.meta.url), 'utf8'));
const [head, , ...rows] = table
  .trim()
  .split('\n')
  .map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll('*', '')),
  );
const columns = [...head.keys()].filter((index) => rows[0][index].endsWith('×'));
const most = Math.ceil(Math.max(...rows.flatMap((row) => columns.map((index) => parseFloat(row[index])))));
const [width, bottom] = [LEFT + UNIT * most + 40, TOP + ROW * rows.length];

const text = (x, y, anchor, content) => `<text x="${x}" y="${y}" text-anchor="${anchor}">${content}</text>`;
const bar = (x, y, length, series) =>
  `<rect x="${x}" y="${y}" width="${Math.round(length)}" height="10" fill="${COLOURS[series]}"/>`;
const parts = [
  `<rect width="100%" height="100%" fill="#fff"/>`,
  ...columns.flatMap((index, series) => [
    bar(LEFT + 130 * series, 16, 18, series),
    text(LEFT + 130 * series + 24, 25, 'start', head[index]),
  ]),
  ...rows.flatMap((row, at) => [
    text(LEFT - 8, TOP + ROW * at + 19, 'end', row[0]),
    ...columns.map((index, series) =>
      bar(LEFT, TOP + ROW * at + 10 * series, UNIT * parseFloat(row[index]), series),
    ),
  ]),
  ...Array.from({length: most}, (_, step) => [
    `<path d="M${LEFT + UNIT * (step + 1)} ${TOP - 6}V${bottom}" stroke="#000" stroke-opacity="${step ? 0.12 : 0.7}"/>`,
    text(LEFT + UNIT * (step + 1), bottom + 16, 'middle', `${step + 1}×`),
  ]).flat(),
];
const open = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${bottom + 30}" font-family="sans-serif" font-size="13">`;
writeFileSync(new URL('../docs/speed.svg', import.meta.url), `${[open, ...parts, '</svg>'].join('\n')}\n`);

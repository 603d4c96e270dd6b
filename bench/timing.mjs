// What all benchmarks share: options, interleaved timing, and tables.
import {cpus} from 'node:os';
import {parseArgs} from 'node:util';

/**
 * The command line. `only` tests a row's name, `threads` is Tenon's count, and `seconds` is the time that each
 * row may take. Options that a benchmark adds are given as `parseArgs` takes them.
 */
export function readOptions(own = {}, defaultSeconds = 2) {
  const options = {only: {type: 'string'}, threads: {type: 'string'}, seconds: {type: 'string'}, ...own};
  const {values} = parseArgs({options, strict: false});
  const names = values.only?.split(',');
  const positive = (name, otherwise) => {
    const value = Number(values[name] ?? otherwise);
    if (!(value > 0)) throw new Error(`--${name} takes a number above 0, but got ${values[name]}.`);
    return value;
  };
  return {
    ...values,
    only: (name) => !names || names.includes(name),
    isFiltered: Boolean(names),
    threads: positive('threads', 1),
    seconds: positive('seconds', defaultSeconds),
  };
}

/** One line that says what the figures were measured on. */
export function describeMachine(threads) {
  return `${cpus()[0]?.model.trim()}, Node.js ${process.versions.node}, ${threads} thread${threads > 1 ? 's' : ''}`;
}

/** Prints a Markdown table's head, and gives a function that prints a row, so that rows show as they are measured. */
export function startTable(title, columns, firstWidth = 24) {
  const widths = columns.map((column, index) => Math.max(column.length, index === 0 ? firstWidth : 7));
  const pad = (cell, index) => `${cell ?? ''}`[index === 0 ? 'padEnd' : 'padStart'](widths[index]);
  const print = (cells) =>
    console.log(`| ${columns.map((_, index) => pad(cells[index], index)).join(' | ')} |`);
  console.log(`\n${title}\n`);
  print(columns);
  print(widths.map((width, index) => (index === 0 ? '-'.repeat(width) : `${'-'.repeat(width - 1)}:`)));
  return print;
}

export * from './statistics.mjs';

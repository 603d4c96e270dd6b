import type {DataType} from '../../core/dtypes.js';
import {fail, messageOf} from '../../core/errors.js';
import type {TensorContainer} from '../../core/types.js';
import {Dataset} from '../dataset.js';
import {LazyIterator} from '../lazy-iterator.js';
import {type DataSource, URLDataSource} from '../sources.js';
import {END} from '../stages.js';
import {readLines, TextLineDataset} from '../text-lines.js';
import {type DecimalSeparator, type NumberStyle, readCell} from './cells.js';
import {detectLayout} from './layout.js';
import {type Row, RowReader, splitCells, WHITESPACE} from './rows.js';

export interface ColumnConfig {
  /** An empty cell is an error, unless there is a default. */
  required?: boolean;
  dtype?: DataType;
  /** The value of an empty cell. */
  default?: TensorContainer;
  /** With any label, an element is `{xs, ys}`, and labels go in `ys`. */
  isLabel?: boolean;
}

export interface CSVConfig {
  /** Whether the table's first row names its columns. By default it does. */
  hasHeader?: boolean;
  /** Names for all the columns, in place of the header's. */
  columnNames?: string[];
  columnConfigs?: Record<string, ColumnConfig>;
  /** Leaves out the columns that `columnConfigs` does not name. */
  configuredColumnsOnly?: boolean;
  /** By default a comma, a semicolon, a tab or a bar, whichever the file uses. */
  delimiter?: string;
  /** Cells are set apart by runs of spaces and tabs. */
  delimWhitespace?: boolean;
  /** By default, the one that the file's numbers show. */
  decimalSeparator?: DecimalSeparator;
}

interface Table {
  delimiter: string;
  /** The line on which the table starts, with its header if it has one. */
  firstLine: number;
  header: string[] | undefined;
  columns: {name: string; config: ColumnConfig | undefined; isNumeric: boolean}[];
  numbers: NumberStyle;
}

/** How many lines show a file's layout. */
const SAMPLE_LINES = 200;
/** A quote that is open for this many characters is taken never to close. */
const LONGEST_RECORD = 1 << 24;

/** The rows of a CSV file, as objects keyed by column name. */
export class CSVDataset extends Dataset<TensorContainer> {
  /** The lines of the file. */
  readonly base: TextLineDataset;
  private table: Table | undefined;
  private hasWarned = false;

  constructor(
    protected readonly input: DataSource,
    private readonly config: CSVConfig = {},
  ) {
    super();
    this.base = new TextLineDataset(input);
    if (config.delimWhitespace && config.delimiter != null)
      fail('csv: give delimiter or delimWhitespace, not both.');
    if (![undefined, '.', ','].includes(config.decimalSeparator))
      fail(`csv: decimalSeparator must be '.' or ',', but is '${config.decimalSeparator}'.`);
  }

  private place(line?: number): string {
    return `csv: ${this.input.name ?? 'the file'}${line ? `, line ${line}` : ''}`;
  }

  private refuse(message: string, line?: number): never {
    return fail(`${this.place(line)}: ${message}`);
  }

  /** Text among numbers is often a row of units or totals, or a mark for a missing value. */
  private warnOfText(column: string, text: string, line: number): void {
    if (this.hasWarned) return;
    this.hasWarned = true;
    console.warn(
      `${this.place(line)}: the column '${column}' holds mostly numbers, but '${text}' is read as text. Give it a dtype to refuse or accept such cells.`,
    );
  }

  /** The names of the columns that elements have. */
  async columnNames(): Promise<string[]> {
    if (!this.table) await (await this.iterator()).return();
    const {configuredColumnsOnly, columnConfigs = {}} = this.config;
    return configuredColumnsOnly
      ? Object.keys(columnConfigs)
      : (this.table as Table).columns.map(({name}) => name);
  }

  private describe(sample: string[]): Table {
    const {columnNames, delimWhitespace, decimalSeparator} = this.config;
    const hasHeader = this.config.hasHeader !== false;
    const configs = new Map(Object.entries(this.config.columnConfigs ?? {}));
    const start = sample.slice(0, 5).join('\n');
    if (/^\s*<(!doctype|html)/i.test(start)) this.refuse('it is an HTML page, not a table.');
    if (start.includes('\0'))
      this.refuse('it is not text. Save a workbook as CSV in UTF-8, and unpack an archive.');
    if (!hasHeader && !columnNames) this.refuse('with hasHeader false, columnNames must be given.');

    const hints = {
      delimiter: delimWhitespace ? WHITESPACE : this.config.delimiter || undefined,
      width: columnNames?.length,
      names: columnNames ? [] : [...configs.keys()],
    };
    const {delimiter, first, isNumeric, decimalSeparator: found} = detectLayout(sample, hints, hasHeader);
    const header = hasHeader
      ? (first ?? this.refuse('it has no header: it is empty, or a quote is not closed.')).cells
      : undefined;
    const named = header?.slice(0, header.findLastIndex(Boolean) + 1) ?? [];
    if (header && columnNames && (columnNames.length < named.length || columnNames.length > header.length)) {
      this.refuse(
        `the header has ${named.length} columns, but columnNames has ${columnNames.length}.`,
        first?.line,
      );
    }
    // A key may spell a name with the spaces that it has in the file.
    const names =
      columnNames ?? named.map((name) => [...configs.keys()].find((key) => key.trim() === name) ?? name);
    const repeated = names.find((name, index) => names.indexOf(name) < index);
    if (repeated !== undefined)
      this.refuse(`two columns are named '${repeated}'. Name them with columnNames.`, first?.line);
    for (const key of configs.keys()) {
      if (!names.includes(key))
        this.refuse(`columnConfigs names '${key}', but the columns are ${names.join(', ')}.`);
    }
    return {
      delimiter,
      firstLine: first?.line ?? 1,
      header,
      columns: names.map((name, at) => ({name, config: configs.get(name), isNumeric: isNumeric[at]})),
      numbers: {decimalSeparator: decimalSeparator ?? found, isPlain: delimiter === ',' && !decimalSeparator},
    };
  }

  async iterator(): Promise<LazyIterator<TensorContainer>> {
    const batches = await readLines(this.input);
    let sample: string[] = [];
    let table: Table;
    try {
      await batches.resolveWhile((lines) => (sample = sample.concat(lines)).length < SAMPLE_LINES);
      table = this.table = this.describe(sample.slice(0, SAMPLE_LINES));
    } catch (error) {
      await batches.return();
      throw error;
    }
    const reader = new RowReader(table.delimiter);
    // Files that were joined repeat their header.
    const isData = ({cells, line}: Row): boolean =>
      line >= table.firstLine && !table.header?.every((name, at) => name === cells[at]);
    const rows = new LazyIterator(
      async () => {
        const item = sample.length > 0 ? {value: sample.splice(0), done: false} : await batches.next();
        const {unfinished} = reader;
        if (unfinished && (item.done || unfinished.text.length > LONGEST_RECORD)) {
          reader.unfinished = undefined;
          this.refuse('a quote is opened and never closed.', unfinished.line);
        }
        return item.done ? END : {value: reader.read(item.value), done: false};
      },
      () => batches.return(),
    );
    return rows.flatmap((batch) => batch.filter(isData)).map((row) => this.toElement(row, table));
  }

  /** The element for one line of the file, once `columnNames` or `iterator` has read its header. */
  makeDataElement(line: string): TensorContainer {
    const table = this.table ?? this.refuse('await columnNames() first.');
    const cells = splitCells(line, table.delimiter) ?? this.refuse(`a quote is not closed in ${line}`);
    return this.toElement({cells, line: 0}, table);
  }

  private toElement({cells, line}: Row, {columns, numbers}: Table): TensorContainer {
    if (cells.length < columns.length || cells.slice(columns.length).some(Boolean)) {
      this.refuse(
        `the row has ${cells.length} cells, but the table has ${columns.length} columns: ${JSON.stringify(cells).slice(0, 200)}.`,
        line,
      );
    }
    const [xs, ys]: [string, TensorContainer][][] = [[], []];
    columns.forEach(({name, config, isNumeric}, at) => {
      if (!config && this.config.configuredColumnsOnly) return;
      try {
        const value = cells[at] === '' ? config?.default : readCell(cells[at], config?.dtype, numbers);
        if (value === undefined && (config?.required || config?.isLabel))
          fail('the cell is empty, and has no default.');
        if (isNumeric && typeof value === 'string' && !config?.dtype) this.warnOfText(name, value, line);
        (config?.isLabel ? ys : xs).push([name, value]);
      } catch (error) {
        this.refuse(`in the column '${name}', ${messageOf(error)}`, line);
      }
    });
    return ys.length > 0 ? {xs: Object.fromEntries(xs), ys: Object.fromEntries(ys)} : Object.fromEntries(xs);
  }
}

/** A dataset of the rows of the CSV file at a URL or, in Node.js, a path. It is read as it is needed. */
export function csv(source: RequestInfo | URL, csvConfig: CSVConfig = {}): CSVDataset {
  return new CSVDataset(new URLDataSource(source), csvConfig);
}

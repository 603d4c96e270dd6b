import type {DataType} from '../../core/dtypes.js';
import {fail, messageOf} from '../../core/errors.js';
import type {TensorContainer} from '../../core/types.js';
import {Dataset} from '../dataset.js';
import {LazyIterator} from '../lazy-iterator.js';
import {type DataSource, URLDataSource} from '../sources.js';
import {END} from '../stages.js';
import {readLines, TextLineDataset} from '../text-lines.js';
import {type DecimalSeparator, detectStyles, type NumberStyle, readCell} from './cells.js';
import {looksNumeric} from './spellings.js';
import type * as layout from './layout.js';
import type {Row, RowReader} from './rows.js';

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
  newReader(): RowReader;
  /** The first line below the title and the header. */
  firstLine: number;
  header: string[] | undefined;
  columns: {name: string; config: ColumnConfig | undefined; style: NumberStyle}[];
}

/** How many lines show a file's layout. */
const SAMPLE_LINES = 200;
/** A quote that is open for this many characters is taken never to close. */
const LONGEST_RECORD = 1 << 24;

function repeatsHeader({cells}: Row, header: string[] | undefined): boolean {
  return header?.every((name, at) => name === cells[at]) ?? false;
}

/** The rows of a CSV file, as objects keyed by column name. */
export class CSVDataset extends Dataset<TensorContainer> {
  /** The lines of the file. */
  readonly base: TextLineDataset;
  private table: Table | undefined;
  private readonly warned = new Set<string>();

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

  /** Says how something ambiguous is read, once for each kind of thing. */
  private warn(kind: string, message: string, line?: number): void {
    if (!this.warned.has(kind)) console.warn(`${this.place(line)}: ${message}`);
    this.warned.add(kind);
  }

  /** The names of the columns that elements have. */
  async columnNames(): Promise<string[]> {
    if (!this.table) await (await this.iterator()).return();
    const {configuredColumnsOnly, columnConfigs = {}} = this.config;
    return configuredColumnsOnly
      ? Object.keys(columnConfigs)
      : (this.table as Table).columns.map(({name}) => name);
  }

  private describe(sample: string[], {detectLayout, RowReader}: typeof layout): Table {
    const {columnNames, delimWhitespace, decimalSeparator} = this.config;
    const hasHeader = this.config.hasHeader !== false;
    const configs = new Map(Object.entries(this.config.columnConfigs ?? {}));
    const start = sample.slice(0, 5).join('\n');
    if (/^\s*<(!doctype|html)/i.test(start)) this.refuse('it is an HTML page, not a table.');
    if (start.includes('\0'))
      this.refuse('it is not text. Save a workbook as CSV in UTF-8, and unpack an archive.');
    if (!hasHeader && !columnNames) this.refuse('with hasHeader false, columnNames must be given.');

    const hints = {
      delimiter: delimWhitespace ? '' : this.config.delimiter || undefined,
      hasHeader,
      width: columnNames?.length,
      names: columnNames ? [] : [...configs.keys()],
    };
    const {delimiter, table, doubt} = detectLayout(sample, hints);
    if (doubt) this.warn('layout', doubt);
    const first = table.at(0);
    const header = hasHeader
      ? (first ?? this.refuse('it has no header: it is empty, or a quote is not closed.')).cells
      : undefined;
    const named =
      header?.slice(0, Math.max(...table.map(({cells}) => cells.findLastIndex(Boolean))) + 1) ?? [];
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
    const body = table.filter((row) => !repeatsHeader(row, header));
    const cells = names.map((_, at) => body.map((row) => row.cells[at]).filter(Boolean));
    const styles = detectStyles(cells, delimiter, decimalSeparator);
    return {
      newReader: () => new RowReader(delimiter, first?.cells.length),
      firstLine: (first?.line ?? 1) + Number(hasHeader),
      header,
      columns: names.map((name, at) => ({name, config: configs.get(name), style: styles[at]})),
    };
  }

  /** Gives a test, for the rows of one pass in order, of whether each is an element. */
  private dataFilter({firstLine, header, columns}: Table): (row: Row) => boolean {
    const textNames = columns.filter((_, at) => header?.[at] && !looksNumeric(header[at]));
    // Files that were joined repeat their header, but so may a row. Only a name among numbers cannot be data.
    const dropsRepeats = textNames.some(({config, style}) =>
      config?.dtype ? config.dtype !== 'string' : style.isAllNumbers,
    );
    let emptyRow: Row | undefined;
    return (row) => {
      if (row.line < firstLine) return false;
      if (row.cells.length > 1 && !row.cells.some(Boolean)) {
        emptyRow ??= row;
        return false;
      }
      if (emptyRow) this.warn('empty', 'a row whose cells are all empty is left out.', emptyRow.line);
      if (textNames.length === 0 || !repeatsHeader(row, header)) return true;
      this.warn(
        'header',
        `the row repeats the header, and is ${dropsRepeats ? 'left out' : 'kept'}.`,
        row.line,
      );
      return !dropsRepeats;
    };
  }

  async iterator(): Promise<LazyIterator<TensorContainer>> {
    // Loaded late, so that other programs do not pay for the library that splits rows.
    const parsing = await import('./layout.js');
    const batches = await readLines(this.input);
    let sample: string[] = [];
    let table: Table;
    try {
      await batches.resolveWhile((lines) => (sample = sample.concat(lines)).length < SAMPLE_LINES);
      table = this.table = this.describe(sample.slice(0, SAMPLE_LINES), parsing);
    } catch (error) {
      await batches.return();
      throw error;
    }
    const [reader, isData] = [table.newReader(), this.dataFilter(table)];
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
    const cells = table.newReader().split(line) ?? this.refuse(`a quote is not closed in ${line}`);
    return this.toElement({cells, text: line, line: 0}, table);
  }

  private toElement({cells, line}: Row, {columns}: Table): TensorContainer {
    if (cells.length < columns.length || cells.slice(columns.length).some(Boolean)) {
      this.refuse(
        `the row has ${cells.length} cells, but the table has ${columns.length} columns: ${JSON.stringify(cells).slice(0, 200)}.`,
        line,
      );
    }
    const [xs, ys]: [string, TensorContainer][][] = [[], []];
    columns.forEach(({name, config, style}, at) => {
      if (!config && this.config.configuredColumnsOnly) return;
      try {
        const value = cells[at] === '' ? config?.default : readCell(cells[at], config?.dtype, style);
        if (value === undefined && (config?.required || config?.isLabel))
          fail('the cell is empty, and has no default.');
        // Text among numbers is often a row of units or totals, or a mark for a missing value.
        if (style.isNumeric && typeof value === 'string' && !config?.dtype) {
          const found = `the column '${name}' holds mostly numbers, but '${value}' is read as text.`;
          this.warn('text', `${found} Give it a dtype to refuse or accept such cells.`, line);
        }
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

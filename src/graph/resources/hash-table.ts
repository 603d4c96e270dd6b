import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {sizeOf} from '../../core/shapes.js';

type Element = number | string;

/** Keys and values on the host. Each value is a row of `valueShape`. */
export class Table {
  static readonly description = 'hash table';
  readonly rows = new Map<Element, Element[]>();
  valueShape: number[] = [];

  constructor(
    /** The names of its node and of the table. Another node with either stands for the same table. */
    readonly names: string[],
    private readonly keyDtype: DataType,
    readonly valueDtype: DataType,
  ) {}

  checkDtypes(keyDtype: DataType, valueDtype: DataType): void {
    if (keyDtype !== this.keyDtype || valueDtype !== this.valueDtype) {
      fail(`the table maps ${this.keyDtype} to ${this.valueDtype}, but got ${keyDtype} and ${valueDtype}.`);
    }
  }

  /** Replaces all entries. */
  fill(keys: Element[], values: Element[], valueShape: number[]): void {
    const width = sizeOf(valueShape);
    if (values.length !== keys.length * width)
      fail(`the table got ${keys.length} keys but ${values.length / width} values.`);
    this.valueShape = valueShape;
    this.rows.clear();
    keys.forEach((key, index) => this.rows.set(key, values.slice(index * width, (index + 1) * width)));
  }

  dispose(): void {
    this.rows.clear();
  }
}

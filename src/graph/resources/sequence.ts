import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {keep} from '../../core/scopes.js';
import {MAX_LIST_LENGTH, showShape} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import {checkParts} from '../../contracts/checks.js';
import {zeros} from '../../ops/filling.js';
import {concat, stack} from '../../ops/joining.js';
import {split, unstack} from '../../ops/slicing.js';

/** A shape in which -1 is a free length. With none, even the rank is free. */
export type PartialShape = number[] | undefined;

type Items = (Tensor | undefined)[];

/** The most exact shape that agrees with both. */
export function mergeShapes(a: PartialShape, b: PartialShape): PartialShape {
  if (!a || !b) return a ?? b;
  if (a.length !== b.length || a.some((length, axis) => length >= 0 && b[axis] >= 0 && length !== b[axis])) {
    fail(`the elements have the shape ${showShape(a)}, but got ${showShape(b)}.`);
  }
  return a.map((length, axis) => Math.max(length, b[axis]));
}

export function checkLength(length: number): number {
  return length >= 0 && length <= MAX_LIST_LENGTH
    ? length
    : fail(`a list holds 0 to ${MAX_LIST_LENGTH} tensors, not ${length}.`);
}

/** A tensor's rows, in pieces of these lengths. */
export function splitRows(tensor: Tensor, lengths: number[]): Tensor[] {
  return lengths.length === 0 ? [] : split(tensor, lengths);
}

/** Tensors of one dtype, some perhaps not yet written: what a TensorArray and a TensorList share. */
export abstract class Sequence {
  private readonly held: Tensor[] = [];

  constructor(
    readonly dtype: DataType,
    readonly elementShape: PartialShape,
  ) {}

  abstract get items(): Items;

  /** A reference to an element, which lasts as long as this sequence. */
  protected hold(tensor: Tensor): Tensor {
    if (tensor.dtype !== this.dtype) fail(`the elements are ${this.dtype}, but got ${tensor.dtype}.`);
    mergeShapes(this.elementShape, tensor.shape);
    const held = keep(tensor.clone());
    this.held.push(held);
    return held;
  }

  protected checkIndex(index: number): number {
    const {length} = this.items;
    return index >= 0 && index < length
      ? index
      : fail(`the index ${index} is not in a list of ${length} tensors.`);
  }

  private knownShape(hint: PartialShape): PartialShape {
    const declared = mergeShapes(this.elementShape, hint);
    return declared?.every((length) => length >= 0)
      ? declared
      : (this.items.find(Boolean)?.shape ?? declared);
  }

  /** An element. One that was never written is zero. */
  read(index: number, hint?: PartialShape): Tensor {
    const item = this.items[this.checkIndex(index)];
    if (item) return item;
    const shape = this.knownShape(hint);
    if (!shape || shape.includes(-1))
      fail(`the element ${index} was never written, and its shape is unknown.`);
    return zeros(shape, this.dtype);
  }

  /** Some elements, or all. Those never written are one tensor. */
  private readMany(indices: number[] | undefined, hint: PartialShape): Tensor[] {
    const {items} = this;
    let blank: Tensor | undefined;
    return Array.from({length: checkParts((indices ?? items).length)}, (_, position) => {
      const index = this.checkIndex(indices?.[position] ?? position);
      return items[index] ?? (blank ??= this.read(index, hint));
    });
  }

  /** Some elements, or all, stacked. */
  gather(indices?: number[], hint?: PartialShape): Tensor {
    const elements = this.readMany(indices, hint);
    if (elements.length > 0) return stack(elements);
    return zeros([0, ...(this.knownShape(hint) ?? []).map((length) => Math.max(length, 0))], this.dtype);
  }

  /** All elements joined along their first axis, and their lengths. */
  concat(hint?: PartialShape): [Tensor, number[]] {
    const elements = this.readMany(undefined, hint);
    if (elements.length > 0) return [concat(elements), elements.map(({shape}) => shape[0])];
    const [, ...rest] = this.knownShape(hint) ?? [];
    return [zeros([0, ...rest.map((length) => Math.max(length, 0))], this.dtype), []];
  }

  dispose(): void {
    for (const tensor of this.held) tensor.dispose();
  }
}

/** TensorFlow 1's array, which is changed in place. Each element is written once. */
export class TensorArray extends Sequence {
  static readonly description = 'TensorArray';
  readonly items: Items;

  constructor(
    dtype: DataType,
    elementShape: PartialShape,
    length: number,
    private readonly grows: boolean,
  ) {
    super(dtype, elementShape);
    this.items = new Array(checkLength(length));
  }

  write(index: number, tensor: Tensor): void {
    if (this.grows && index >= this.items.length) this.items.length = checkLength(index + 1);
    if (this.items[this.checkIndex(index)]) fail(`the element ${index} has been written already.`);
    this.items[index] = this.hold(tensor);
  }
}

/**
 * TensorFlow 2's list, which is a value: a change gives a new list. The newest one takes over the array, and the
 * one before remembers how to undo the change, so a loop that fills a list takes linear time.
 */
export class TensorList extends Sequence {
  static readonly description = 'TensorList';
  private contents: Items | {newer: TensorList; index: number; item: Tensor | undefined; length: number} = [];

  constructor(dtype: DataType, elementShape: PartialShape, length: number) {
    super(dtype, elementShape);
    this.contents = new Array(checkLength(length));
  }

  get items(): Items {
    const changes = [];
    let {contents} = this;
    for (; !Array.isArray(contents); contents = contents.newer.contents) changes.push(contents);
    if (changes.length === 0) return contents;
    const items = contents.slice();
    for (const {index, item, length} of changes.reverse()) {
      items[index] = item;
      items.length = length;
    }
    return (this.contents = items);
  }

  /** Writes to a list that nothing has seen yet. */
  initialize(index: number, tensor: Tensor): void {
    this.items[this.checkIndex(index)] = this.hold(tensor);
  }

  /** A list of this length, at most one less than now, that differs from this one at one index. */
  changed(length: number, index: number, tensor?: Tensor): TensorList {
    const {items} = this;
    const newer = new TensorList(this.dtype, this.elementShape, 0);
    if (tensor && length === items.length) this.checkIndex(index);
    checkLength(length);
    const item = tensor && newer.hold(tensor);
    this.contents = {newer, index, item: items[index], length: items.length};
    items[index] = item;
    items.length = length;
    newer.contents = items;
    return newer;
  }

  /** A list with the same elements, cut or extended to a length. */
  resized(length: number): TensorList {
    const copy = new TensorList(this.dtype, this.elementShape, length);
    this.items.slice(0, length).forEach((item, index) => (copy.items[index] = item));
    return copy;
  }
}

/** A tensor's rows, each with the index at which it goes. */
export function rowsAt(indices: number[], tensor: Tensor): [number, Tensor][] {
  if (indices.length !== tensor.shape[0])
    fail(`there are ${indices.length} indices for ${tensor.shape[0]} rows.`);
  return unstack(tensor).map((row, position) => [indices[position], row]);
}

// An element of a dataset is a value, a tensor, or arrays and objects of them at any depth.
import {makeTensor} from '../core/conversion.js';
import {fail, messageOf} from '../core/errors.js';
import {scoped, tensorsIn} from '../core/scopes.js';
import {isAnyTensor, type Tensor} from '../core/tensor.js';
import type {TensorContainer} from '../core/types.js';
import {stack} from '../ops/joining.js';

type Container = Record<string, unknown>;

function isPlain(value: unknown): value is Container {
  if (typeof value !== 'object' || value === null) return false;
  // The prototype of a plain object has none of its own, in whichever realm it was made.
  return Array.isArray(value) || Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value) === null;
}

function mapMembers(container: object, convert: (member: unknown, key: string) => unknown): unknown {
  if (Array.isArray(container)) return container.map((member, index) => convert(member, `${index}`));
  return Object.fromEntries(Object.entries(container).map(([key, member]) => [key, convert(member, key)]));
}

/** The same arrays and plain objects, with everything else in them converted. */
export function mapLeaves(
  value: unknown,
  convert: (leaf: unknown) => unknown,
  outer: unknown[] = [],
): unknown {
  if (!isPlain(value)) return convert(value);
  if (outer.includes(value)) fail('An element of a dataset must not contain itself.');
  const path = [...outer, value];
  return mapMembers(value, (member) => mapLeaves(member, convert, path));
}

/** A copy of an element that can be changed and disposed without harm to the original. */
export function cloneElement<T>(element: T): T {
  const copy = (value: unknown): unknown =>
    mapLeaves(value, (leaf) => {
      if (isAnyTensor(leaf)) return leaf.clone();
      return tensorsIn(leaf).length === 0
        ? leaf
        : Object.setPrototypeOf(copy({...(leaf as object)}), Object.getPrototypeOf(leaf));
    });
  return copy(element) as T;
}

/** The first value in nested arrays. */
function firstValue(value: unknown): unknown {
  for (let depth = 0; Array.isArray(value) && value.length > 0 && depth < 64; depth++) value = value[0];
  return value;
}

function isValues(value: unknown): boolean {
  const first = firstValue(value);
  return typeof first !== 'object' || first === null || Array.isArray(first) || ArrayBuffer.isView(first);
}

/** Refuses what would silently become NaN or 0 in a tensor of numbers. */
function checkValues(value: unknown, isText: boolean): void {
  if (Array.isArray(value)) for (const member of value) checkValues(member, isText);
  else if (value == null) fail('a value is missing. Give its column a default, or filter such elements out.');
  else if (typeof value === 'string' && !isText) fail(`the text '${value}' stands among numbers.`);
}

function stackColumn(column: unknown[], path: string): unknown {
  const [first] = column;
  const holdsTensors = Array.isArray(first) && first.some(isAnyTensor);
  if (!isAnyTensor(first) && (holdsTensors || !isValues(first))) {
    return mapMembers(first as object, (_, key) =>
      stackColumn(
        column.map((row) => (row as Container | null)?.[key]),
        `${path}.${key}`,
      ),
    );
  }
  try {
    if (isAnyTensor(first)) return stack(column as Tensor[]);
    checkValues(column, typeof firstValue(first) === 'string');
    return makeTensor(column);
  } catch (error) {
    return fail(`batch: in '${path}', ${messageOf(error)}`);
  }
}

/** Elements of one structure as one, in which each value, array of values or tensor has become a stack of them. */
export function stackElements(elements: unknown[]): TensorContainer {
  return scoped(() => stackColumn(elements, 'element')) as TensorContainer;
}

/** Gives one value for those at one place of each element, or asks to go on to their members. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- As in TensorFlow.js.
export type Zipper = (values: any[]) => {value: any; recurse: boolean};

/** One element of the structure that all of these have. */
export function zipElements(elements: unknown[], zipper: Zipper): TensorContainer {
  const {value, recurse} = zipper(elements);
  if (!recurse) return value;
  const rows = elements as Record<string, unknown>[];
  const members = Object.keys(rows[0]).map((key) => [
    key,
    zipElements(
      rows.map((row) => row[key]),
      zipper,
    ),
  ]);
  return Object.assign(Array.isArray(rows[0]) ? [] : {}, Object.fromEntries(members));
}

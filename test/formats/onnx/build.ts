// Writes small ONNX files, by the field numbers of onnx.proto.
import {PbfWriter} from 'pbf';

export const TYPES = {
  float32: 1,
  uint8: 2,
  int8: 3,
  uint16: 4,
  int16: 5,
  int32: 6,
  int64: 7,
  string: 8,
  bool: 9,
  float16: 10,
  float64: 11,
  uint32: 12,
  uint64: 13,
  bfloat16: 16,
  float8e4m3fn: 17,
  uint4: 21,
  int4: 22,
};
export type Type = keyof typeof TYPES;

/** Values of a type that has no typed array are given as `raw`. `fields` are more of TensorProto's. */
export interface Value {
  type: Type;
  shape: number[];
  values?: ArrayLike<number | bigint | string>;
  raw?: Uint8Array;
  external?: {location: string; offset?: number; length?: number};
  fields?: Field[];
}

/** A type and a shape, in which text names a free length. Or only a name, for no type at all. */
type Ports = Record<string, {type?: Type; shape?: (number | string)[]}> | string[];

export interface Graph {
  inputs?: Ports;
  outputs: Ports;
  weights?: Record<string, Value>;
  nodes: Node[];
  fields?: Field[];
}

export interface Node {
  /** `Relu`, or with a domain `com.microsoft.Gelu`. */
  op: string;
  inputs: string[];
  outputs: string[];
  attrs: Record<string, unknown>;
}

export interface Model extends Graph {
  opset?: number;
  functions?: {
    op: string;
    inputs: string[];
    outputs: string[];
    attrs?: string[];
    defaults?: Record<string, unknown>;
    nodes: Node[];
  }[];
  metadata?: Record<string, string>;
}

/** A number is a varint, a `Float` is a float, and a list is a message. */
export type Field = [number: number, value: number | Float | string | Uint8Array | Field[] | undefined];

class Float {
  constructor(readonly value: number) {}
}

/** Marks a whole number in an attribute as a float. */
export const float = (value: number) => new Float(value);

/** In a function's body, an attribute that takes its value from one of the call's. */
export const reference = (name: string) => ({reference: name});

export function encode(fields: Field[]): Uint8Array {
  const writer = new PbfWriter();
  for (const [number, value] of fields) {
    if (typeof value === 'number') writer.writeVarintField(number, value);
    else if (typeof value === 'string') writer.writeStringField(number, value);
    else if (value instanceof Float) writer.writeFloatField(number, value.value);
    else if (value) writer.writeBytesField(number, Array.isArray(value) ? encode(value) : value);
  }
  return writer.finish().slice();
}

const each = (number: number, values: Field[1][] = []) => values.map((value): Field => [number, value]);
const entries = (number: number, record: object = {}) =>
  each(
    number,
    Object.entries(record).map(([key, value]): Field[] => [
      [1, key],
      [2, `${value}`],
    ]),
  );

export const ARRAYS = {
  float32: Float32Array,
  float64: Float64Array,
  uint8: Uint8Array,
  bool: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
};

export function tensorFields(
  name: string,
  {type, shape, values, raw, external, fields = []}: Value,
): Field[] {
  const head: Field[] = [...each(1, shape), [2, TYPES[type]], [8, name], ...fields];
  if (external) return [...head, ...entries(13, external), [14, 1]];
  if (type === 'string') return [...head, ...each(6, values as string[])];
  const typed =
    values && ARRAYS[type].from(Array.from(values, /int64/.test(type) ? BigInt : (Number as any)));
  return [...head, [9, raw ?? (typed && new Uint8Array(typed.buffer))]];
}

function attributeFields(name: string, value: any): Field[] {
  if (value.reference)
    return [
      [1, name],
      [21, value.reference],
    ];
  const list = [value].flat();
  const isFloat = list.some(
    (item) => item instanceof Float || (typeof item === 'number' && !Number.isInteger(item)),
  );
  const [number, type] = value.nodes
    ? [6, 5]
    : value.shape
      ? [5, 4]
      : isFloat
        ? [2, 1]
        : typeof list[0] === 'string'
          ? [4, 3]
          : [3, 2];
  const fieldOf = (item: any) =>
    item.nodes
      ? graphFields(item)
      : item.shape
        ? tensorFields('', item)
        : isFloat
          ? float(item.value ?? item)
          : item;
  const step = Array.isArray(value) ? 5 : 0;
  return [[1, name], ...each(number + step, list.map(fieldOf)), [20, type + step]];
}

const attributes = (number: number, attrs: object = {}) =>
  each(
    number,
    Object.entries(attrs)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => attributeFields(name, value)),
  );

const domainOf = (op: string) => op.split('.').slice(0, -1).join('.');
const nameOf = (op: string) => op.split('.').at(-1);

function nodeFields({op, inputs, outputs, attrs}: Node): Field[] {
  return [
    ...each(1, inputs),
    ...each(2, outputs),
    [4, nameOf(op)],
    ...attributes(5, attrs),
    [7, domainOf(op)],
  ];
}

function portFields(ports: Ports = []): Field[][] {
  if (Array.isArray(ports)) return ports.map((name) => [[1, name]]);
  return Object.entries(ports).map(([name, {type = 'float32', shape}]) => {
    const lengths =
      shape &&
      each(
        1,
        shape.map((length): Field[] => [[typeof length === 'string' ? 2 : 1, length]]),
      );
    return [
      [1, name],
      [
        2,
        [
          [
            1,
            [
              [1, TYPES[type]],
              [2, lengths],
            ],
          ],
        ],
      ],
    ];
  });
}

function graphFields({inputs, outputs, weights = {}, nodes, fields = []}: Graph): Field[] {
  return [
    ...each(1, nodes.map(nodeFields)),
    [2, 'graph'],
    ...each(
      5,
      Object.entries(weights).map(([name, value]) => tensorFields(name, value)),
    ),
    ...each(11, portFields(inputs)),
    ...each(12, portFields(outputs)),
    ...fields,
  ];
}

/** Inputs and outputs are names with spaces between. A `-` leaves one out. */
export function node(op: string, inputs: string, outputs: string, attrs: Node['attrs'] = {}): Node {
  const names = (text: string) =>
    text
      .split(' ')
      .filter(Boolean)
      .map((name) => (name === '-' ? '' : name));
  return {op, inputs: names(inputs), outputs: names(outputs), attrs};
}

/** The bytes of a model. Every domain but the standard one is of version 1. */
export function onnxFile({opset = 21, functions = [], metadata, ...graph}: Model): Uint8Array {
  const ops = [...graph.nodes, ...functions, ...functions.flatMap(({nodes}) => nodes)].map(({op}) => op);
  const opsets = [...new Set(['', ...ops.map(domainOf)])].map((domain): Field[] => [
    [1, domain],
    [2, domain ? 1 : opset],
  ]);
  const functionFields = functions.map(({op, inputs, outputs, attrs, defaults, nodes}): Field[] => [
    [1, nameOf(op)],
    ...each(4, inputs),
    ...each(5, outputs),
    ...each(6, attrs),
    ...each(7, nodes.map(nodeFields)),
    ...each(9, opsets),
    [10, domainOf(op)],
    ...attributes(11, defaults),
  ]);
  return encode([
    [1, 10],
    [7, graphFields(graph)],
    ...each(8, opsets),
    ...entries(14, metadata),
    ...each(25, functionFields),
  ]);
}

/** A tensor of a type, from a number or nested lists. */
export function value(type: Type, nested: unknown): Value {
  const shape: number[] = [];
  for (let level = nested; Array.isArray(level); level = level[0]) shape.push(level.length);
  return {type, shape, values: [nested].flat(Infinity) as number[]};
}

export const floats = (nested: unknown) => value('float32', nested);
export const longs = (nested: unknown) => value('int64', nested);

/** Floats from -1 to 1 that follow no pattern which an op could hide behind. */
export function wave(...shape: number[]): Value {
  const length = shape.reduce((size, each) => size * each, 1);
  return {
    type: 'float32',
    shape,
    values: Float32Array.from({length}, (_, index) => Math.sin(length + index * index * 0.7)),
  };
}

// What a .tflite file holds, with its indices followed. The numbers of fields are those of TensorFlow Lite's schema.
import {fail} from '../../core/errors.js';
import type {ElementType} from '../../io/weights/elements.js';
import {hasIdentifier} from './identifier.js';
import {opsOf} from './operators.js';
import {type Attributes, optionsOf} from './options.js';
import type {Sparsity} from './sparsity.js';
import {FlatFile, type Table} from './table.js';

/** A stored value `q` stands for `(q - zeroPoint) * scale`. There is one of each, or one for each step along `axis`. */
export interface Quantization {
  scales: Float32Array;
  zeroPoints: number[];
  axis: number;
  /** In their place, tensors that have one for each run of so many values. */
  blocks?: {size: number; scales: FileTensor; zeroPoints?: FileTensor};
}

export interface FileTensor {
  name: string;
  type: ElementType | 'resource' | 'variant';
  shape: number[];
  /** The shape with -1 for each length that may change, unless even the rank may. */
  freeShape?: number[];
  /** Empty unless it is a constant. Tensors of one buffer have the same array. */
  data: Uint8Array;
  quantization?: Quantization;
  sparsity?: Sparsity;
  /** An op updates it in place, and it lasts from run to run. */
  isVariable: boolean;
}

export interface Operator {
  op: string;
  options: Partial<Attributes>;
  inputs: (FileTensor | undefined)[];
  outputs: FileTensor[];
}

export interface Subgraph {
  tensors: FileTensor[];
  inputs: FileTensor[];
  outputs: FileTensor[];
  operators: Operator[];
}

export interface Signature {
  key: string;
  subgraph: Subgraph;
  inputs: [name: string, tensor: FileTensor][];
  outputs: [name: string, tensor: FileTensor][];
}

export interface FileModel {
  description: string;
  subgraphs: Subgraph[];
  signatures: Signature[];
  metadata: [name: string, data: Uint8Array][];
}

export const SCHEMA_VERSION = 3;

const TYPES = `float32 float16 int32 uint8 int64 string bool int16 complex64 int8 float64 complex128 uint64 resource
  variant uint32 uint16 int4 bfloat16 int2 uint4`;

const BLOCKWISE = 2;

export function itemOf<T>(list: T[], index: number, what: string): T {
  return list[index] ?? fail(`the file is corrupt: it refers to ${what} ${index}, but has ${list.length}.`);
}

function quantizationOf(
  table: Table | undefined,
  {name, type}: FileTensor,
  all: FileTensor[],
): Quantization | undefined {
  if (!table || !type.includes('int')) return undefined;
  const quantization = {
    scales: table.vector(2, Float32Array),
    zeroPoints: table.longs(3),
    axis: table.int(6),
  };
  const details = table.table(5);
  // Converters leave a table without scales, or with a scale of 0, on plain integers.
  if (!details) return quantization.scales.some(Boolean) ? quantization : undefined;
  if (table.byte(4) !== BLOCKWISE)
    fail(`the tensor '${name}' has a custom quantization, which is not supported.`);
  const zeroPoints = details.int(1) < 0 ? undefined : itemOf(all, details.int(1), 'tensor');
  return {
    ...quantization,
    blocks: {size: details.int(2), scales: itemOf(all, details.int(0), 'tensor'), zeroPoints},
  };
}

function sparsityOf(table: Table): Sparsity {
  const list = (axis: Table, field: number): ArrayLike<number> => {
    const kind = [Int32Array, Uint16Array, Uint8Array][axis.byte(field) - 1];
    return (kind && axis.table(field + 1)?.vector<ArrayLike<number>>(0, kind)) ?? [];
  };
  return {
    order: table.ints(0),
    blockAxes: table.ints(1),
    levels: table
      .tables(2)
      .map((axis) => (axis.byte(0) ? {segments: list(axis, 2), indices: list(axis, 4)} : axis.int(1))),
  };
}

function tensorsOf(tables: Table[], buffers: Uint8Array[]): FileTensor[] {
  const types = TYPES.split(/\s+/) as FileTensor['type'][];
  const tensors = tables.map((table): FileTensor => {
    const [name, shape, signature, sparsity] = [table.text(3), table.ints(0), table.ints(7), table.table(6)];
    // Later versions of the format can leave a buffer to another file.
    if (table.has(10)) fail(`the tensor '${name}' lies in another file, which is not supported.`);
    return {
      name,
      type:
        types[table.byte(1)] ?? fail(`the tensor '${name}' has an unknown type, number ${table.byte(1)}.`),
      shape,
      freeShape: signature.length > 0 ? signature : shape.length > 0 || table.byte(8) ? shape : undefined,
      data: table.int(2) === 0 ? new Uint8Array(0) : itemOf(buffers, table.int(2), 'buffer'),
      sparsity: sparsity && sparsityOf(sparsity),
      isVariable: table.byte(5) !== 0,
    };
  });
  tensors.forEach(
    (tensor, at) => (tensor.quantization = quantizationOf(tables[at].table(4), tensor, tensors)),
  );
  return tensors;
}

function subgraphOf(table: Table, ops: string[], buffers: Uint8Array[]): Subgraph {
  const tensors = tensorsOf(table.tables(0), buffers);
  const tensorAt = (index: number): FileTensor => itemOf(tensors, index, 'tensor');
  const subgraph = {
    tensors,
    inputs: table.ints(1).map(tensorAt),
    outputs: table.ints(2).map(tensorAt),
    operators: table.tables(3).map((operator) => ({
      op: itemOf(ops, operator.int(0), 'op'),
      options: optionsOf(operator),
      inputs: operator.ints(1).map((index) => (index === -1 ? undefined : tensorAt(index))),
      outputs: operator.ints(2).map(tensorAt),
    })),
  };
  // Old files call the signed weights of an op on floats uint8.
  for (const {op, inputs, outputs} of subgraph.operators)
    if (
      /^(FULLY_CONNECTED|CONV_2D|EMBEDDING_LOOKUP|SVDF)$|RNN$|LSTM$/.test(op) &&
      outputs[0]?.type === 'float32'
    )
      for (const x of inputs) if (x?.type === 'uint8' && x.quantization && x.data.length > 0) x.type = 'int8';
  return subgraph;
}

function signatureOf(table: Table, subgraphs: Subgraph[]): Signature {
  const subgraph = itemOf(subgraphs, table.int(4), 'subgraph');
  const ports = (field: number): Signature['inputs'] =>
    table.tables(field).map((port) => [port.text(0), itemOf(subgraph.tensors, port.int(1), 'tensor')]);
  return {key: table.text(2), subgraph, inputs: ports(0), outputs: ports(1)};
}

export function decodeModel(bytes: Uint8Array): FileModel {
  if (!hasIdentifier(bytes))
    fail(
      "the file does not start as a .tflite file does, with 'TFL3': it is truncated, or of another format.",
    );
  const root = new FlatFile(bytes).tableAt(0);
  const buffers = root.tables(4).map((buffer) => buffer.appended(1) ?? buffer.vector(0, Uint8Array));
  const ops = opsOf(root.tables(1));
  if (root.int(0) !== SCHEMA_VERSION)
    fail(`the file has version ${root.int(0)} of the schema, and only ${SCHEMA_VERSION} is supported.`);
  const subgraphs = root.tables(2).map((subgraph) => subgraphOf(subgraph, ops, buffers));
  if (!subgraphs[0]?.outputs.length) fail('the file has no graph with outputs.');
  return {
    description: root.text(3),
    subgraphs,
    signatures: root.tables(7).map((signature) => signatureOf(signature, subgraphs)),
    metadata: root.tables(6).map((entry) => [entry.text(0), itemOf(buffers, entry.int(1), 'buffer')]),
  };
}

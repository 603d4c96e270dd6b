// The tags and signatures in a `saved_model.pb`.
import {readFile} from 'node:fs/promises';
import {join} from 'node:path';
import type * as pbf from 'pbf';
import type {DataType} from '../../core/dtypes.js';
import {fail, messageOf} from '../../core/errors.js';
import {dependency} from '../dependency.js';

export interface SavedModelTensorInfo {
  /** The tensor's name in the graph. */
  name: string;
  /** -1 stands for any length. There is no shape if even the rank is open. */
  shape?: number[];
  /** Tenon's nearest dtype. */
  dtype: DataType;
  /** TensorFlow's own, such as `DT_INT64`. */
  tfDtype: string;
}

export interface SignatureDefEntry {
  inputs: Record<string, SavedModelTensorInfo>;
  outputs: Record<string, SavedModelTensorInfo>;
}

export interface MetaGraph {
  tags: string[];
  signatureDefs: Record<string, SignatureDefEntry>;
}

/** TensorFlow's types, each at its number. */
export const TYPE_NAMES = (
  'INVALID FLOAT DOUBLE INT32 UINT8 INT16 INT8 STRING COMPLEX64 INT64 BOOL QINT8 QUINT8 QINT32 BFLOAT16 QINT16 ' +
  'QUINT16 UINT16 COMPLEX128 HALF RESOURCE VARIANT UINT32 UINT64'
)
  .split(' ')
  .map((name) => `DT_${name}`);

const VARINT = 0;
const BYTES = 2;

/** The values of one field of a message: numbers, or the bytes of strings and inner messages. */
export function field<T extends number | Uint8Array = Uint8Array>(
  message: Uint8Array | undefined,
  number: number,
): T[] {
  const values: (number | Uint8Array)[] = [];
  const reader = new (dependency<typeof pbf>('pbf').PbfReader)(message ?? new Uint8Array(0));
  reader.readFields((found) => {
    if (found === number && reader.type === VARINT) values.push(reader.readVarint(true));
    if (found === number && reader.type === BYTES) values.push(reader.readBytes());
  }, undefined);
  return reader.pos === reader.length ? (values as T[]) : fail('it is cut short');
}

function text(bytes?: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

function mapField<T>(
  message: Uint8Array,
  number: number,
  parse: (value: Uint8Array) => T,
): Record<string, T> {
  const entries = field(message, number).map(
    (entry) => [text(field(entry, 1)[0]), parse(field(entry, 2)[0])] as const,
  );
  return Object.fromEntries(entries.sort(([a], [b]) => a.localeCompare(b, 'en', {numeric: true})));
}

function nearestDataType(tfDtype: string): DataType {
  if (tfDtype.includes('INT')) return 'int32';
  if (tfDtype.includes('COMPLEX')) return 'complex64';
  return tfDtype === 'DT_BOOL' ? 'bool' : tfDtype === 'DT_STRING' ? 'string' : 'float32';
}

function tensorInfo(message: Uint8Array): SavedModelTensorInfo {
  const tfDtype = TYPE_NAMES[field<number>(message, 2)[0]] ?? TYPE_NAMES[0];
  const [shape] = field(message, 3);
  const lengths = field(shape, 2).map((axis) => field<number>(axis, 1)[0] ?? 0);
  const hasRank = !field<number>(shape, 3)[0];
  return {
    name: text(field(message, 1)[0]),
    ...(hasRank && {shape: lengths}),
    dtype: nearestDataType(tfDtype),
    tfDtype,
  };
}

interface StoredGraph extends MetaGraph {
  /** The ops that it says it uses. Old files may list none. */
  ops: string[];
}

function metaGraph(message: Uint8Array): StoredGraph {
  const signatureDefs = mapField(message, 5, (signature) => ({
    inputs: mapField(signature, 1, tensorInfo),
    outputs: mapField(signature, 2, tensorInfo),
  }));
  delete signatureDefs.__saved_model_init_op;
  const [info] = field(message, 1);
  const ops = field(field(info, 2)[0], 1).map((op) => text(field(op, 1)[0]));
  return {tags: field(info, 4).map(text), signatureDefs, ops};
}

export async function readGraphs(path: string): Promise<StoredGraph[]> {
  const file = join(path, 'saved_model.pb');
  try {
    const graphs = field(await readFile(file), 2).map(metaGraph);
    return graphs.length > 0 ? graphs : fail('it holds no graph');
  } catch (cause) {
    throw new Error(`${file} cannot be read as a SavedModel: ${messageOf(cause)}.`, {cause});
  }
}

/** The tags and signatures of each graph in a SavedModel's folder. This needs no libtensorflow. */
export async function getMetaGraphsFromSavedModel(path: string): Promise<MetaGraph[]> {
  return (await readGraphs(path)).map(({tags, signatureDefs}) => ({tags, signatureDefs}));
}

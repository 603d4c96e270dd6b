// Writes .tflite files that no converter would, by the numbers of the schema.
import {Builder} from 'flatbuffers';

/** A number is an int32, a bigint an int64, a typed array a vector, and a list a table. */
type Field =
  undefined | number | bigint | string | ArrayBufferView | Field[] | {byte: number} | {tables: Field[][]};

export const byte = (value: number) => ({byte: value});
export const ints = (...values: number[]) => Int32Array.from(values);

/** A list that is given twice is written once. */
function write(builder: Builder, field: Field, known: Map<Field, number>): number | undefined {
  if (known.has(field)) return known.get(field);
  if (typeof field === 'string') return builder.createString(field);
  if (typeof field !== 'object' || 'byte' in field) return undefined;
  if (ArrayBuffer.isView(field)) {
    const bytes = new Uint8Array(field.buffer, field.byteOffset, field.byteLength);
    const width = (field as Uint8Array).BYTES_PER_ELEMENT;
    builder.startVector(width, bytes.length / width, 16);
    for (const each of bytes.toReversed()) builder.writeInt8(each);
    return builder.endVector();
  }
  const members = 'tables' in field ? field.tables : field;
  const offsets = members.map((member) => write(builder, member, known));
  if ('tables' in field) {
    builder.startVector(4, offsets.length, 4);
    for (const offset of offsets.reverse()) builder.addOffset(offset as number);
    return builder.endVector();
  }
  builder.startObject(field.length);
  field.forEach((member, slot) => {
    if (typeof member === 'number') builder.addFieldInt32(slot, member, NaN);
    else if (typeof member === 'bigint') builder.addFieldInt64(slot, member, -1n);
    else if (offsets[slot]) builder.addFieldOffset(slot, offsets[slot], 0);
    else if (member) builder.addFieldInt8(slot, (member as {byte: number}).byte, NaN);
  });
  return known.set(field, builder.endObject()).get(field);
}

export function flatFile(root: Field[]): Uint8Array {
  const builder = new Builder();
  builder.finish(write(builder, root, new Map()) as number, 'TFL3');
  return builder.asUint8Array().slice();
}

export const TYPES = {
  float32: 0,
  float16: 1,
  int32: 2,
  uint8: 3,
  string: 5,
  bool: 6,
  int8: 9,
  variant: 14,
  int4: 17,
};
export const OPS = {
  ADD: 0,
  FULLY_CONNECTED: 9,
  LSH_PROJECTION: 15,
  NEG: 59,
  IF: 118,
  WHILE: 119,
  DENSIFY: 124,
  STABLEHLO_COMPOSITE: 206,
};

export interface TensorForm {
  name?: string;
  type?: keyof typeof TYPES;
  shape?: number[];
  /** Or the start and the length of bytes after the tables. */
  data?: ArrayBufferView | [bigint, bigint];
  quantization?: Field[];
  sparsity?: Field[];
}

export interface OperatorForm {
  /** A custom one by its name. */
  op: number | string;
  inputs: number[];
  outputs: number[];
  /** The operator's fields from that of its options' kind on. */
  more?: Field[];
}

export interface GraphForm {
  tensors: TensorForm[];
  operators: OperatorForm[];
  /** By default the first tensor, and the last. */
  inputs?: number[];
  outputs?: number[];
}

export function tfliteFile(...graphs: GraphForm[]): Uint8Array {
  const stored = [
    undefined,
    ...new Set(graphs.flatMap(({tensors}) => tensors.flatMap(({data}) => (data ? [data] : [])))),
  ];
  const ops = [...new Set(graphs.flatMap(({operators}) => operators.map(({op}) => op)))];
  const tensorTable = ({
    name,
    type = 'float32',
    shape = [2],
    data,
    quantization,
    sparsity,
  }: TensorForm): Field[] => [
    ints(...shape),
    byte(TYPES[type]),
    stored.indexOf(data),
    name,
    quantization,
    undefined,
    sparsity,
  ];
  const graphTable = ({
    tensors,
    operators,
    inputs = [0],
    outputs = [tensors.length - 1],
  }: GraphForm): Field[] => [
    {tables: tensors.map(tensorTable)},
    ints(...inputs),
    ints(...outputs),
    {
      tables: operators.map((each) => [
        ops.indexOf(each.op),
        ints(...each.inputs),
        ints(...each.outputs),
        ...(each.more ?? []),
      ]),
    },
  ];
  const codes = ops.map((op) =>
    typeof op === 'string' ? [byte(32), op] : [byte(Math.min(op, 127)), undefined, 1, op],
  );
  const buffers = stored.map((data) =>
    Array.isArray(data) ? [undefined, ...data] : [data && new Uint8Array(data.buffer)],
  );
  return flatFile([3, {tables: codes}, {tables: graphs.map(graphTable)}, undefined, {tables: buffers}]);
}

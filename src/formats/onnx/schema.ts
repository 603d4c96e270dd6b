// The messages of onnx.proto, as far as running a model needs them.
import {decode, type Message} from './protobuf.js';

interface Entry {
  key?: string;
  value?: string;
}

export interface TensorProto {
  name?: string;
  dims?: number[];
  dataType?: number;
  rawData?: Uint8Array;
  /** Runs of floats or doubles. */
  runs?: Uint8Array[];
  integers?: number[];
  unsigned?: number[];
  strings?: Uint8Array[];
  externalData?: Entry[];
  dataLocation?: number;
}

export interface SparseTensorProto {
  values?: TensorProto;
  indices?: TensorProto;
  dims?: number[];
}

export interface TypeProto {
  tensor?: {elemType?: number; shape?: {dim?: {value?: number; param?: string}[]}};
  sequence?: {element?: TypeProto};
  optional?: {element?: TypeProto};
  map?: Uint8Array;
  sparse?: Uint8Array;
}

export interface ValueInfoProto {
  name?: string;
  type?: TypeProto;
}

export interface AttributeProto {
  name?: string;
  /** In a function, the attribute of the call that gives the value. */
  reference?: string;
  type?: number;
  f?: number;
  i?: number;
  s?: string;
  t?: TensorProto;
  g?: GraphProto;
  sparse?: SparseTensorProto;
  tp?: TypeProto;
  floats?: number[];
  ints?: number[];
  strings?: string[];
}

export interface NodeProto {
  input?: string[];
  output?: string[];
  name?: string;
  opType?: string;
  domain?: string;
  overload?: string;
  attribute?: AttributeProto[];
}

export interface GraphProto {
  node?: NodeProto[];
  initializer?: TensorProto[];
  sparseInitializer?: SparseTensorProto[];
  input?: ValueInfoProto[];
  output?: ValueInfoProto[];
}

export interface Opset {
  domain?: string;
  version?: number;
}

export interface FunctionProto extends Omit<NodeProto, 'opType' | 'attribute'> {
  /** The attributes that have no default, and those that have one. */
  attribute?: string[];
  defaults?: AttributeProto[];
  node?: NodeProto[];
  opsets?: Opset[];
}

export interface ModelProto {
  irVersion?: number;
  modelVersion?: number;
  graph?: GraphProto;
  opsets?: Opset[];
  metadata?: Entry[];
  functions?: FunctionProto[];
}

const ENTRY: Message = {1: ['key', 'string'], 2: ['value', 'string']};
const OPSET: Message = {1: ['domain', 'string'], 2: ['version', 'int']};

const TENSOR: Message = {
  1: ['dims', ['int']],
  2: ['dataType', 'int'],
  4: ['runs', ['floats']],
  5: ['integers', ['int']],
  6: ['strings', ['bytes']],
  7: ['integers', ['int']],
  8: ['name', 'string'],
  9: ['rawData', 'bytes'],
  10: ['runs', ['doubles']],
  11: ['unsigned', ['int']],
  13: ['externalData', [() => ENTRY]],
  14: ['dataLocation', 'int'],
};

const SPARSE_TENSOR: Message = {
  1: ['values', () => TENSOR],
  2: ['indices', () => TENSOR],
  3: ['dims', ['int']],
};

const DIMENSION: Message = {1: ['value', 'int'], 2: ['param', 'string']};
const SHAPE: Message = {1: ['dim', [() => DIMENSION]]};
const TENSOR_TYPE: Message = {1: ['elemType', 'int'], 2: ['shape', () => SHAPE]};
const CONTAINER: Message = {1: ['element', () => TYPE]};

const TYPE: Message = {
  1: ['tensor', () => TENSOR_TYPE],
  4: ['sequence', () => CONTAINER],
  5: ['map', 'bytes'],
  8: ['sparse', 'bytes'],
  9: ['optional', () => CONTAINER],
};

const VALUE_INFO: Message = {1: ['name', 'string'], 2: ['type', () => TYPE]};

const ATTRIBUTE: Message = {
  1: ['name', 'string'],
  2: ['f', 'float'],
  3: ['i', 'int'],
  4: ['s', 'string'],
  5: ['t', () => TENSOR],
  6: ['g', () => GRAPH],
  7: ['floats', ['float']],
  8: ['ints', ['int']],
  9: ['strings', ['string']],
  14: ['tp', () => TYPE],
  20: ['type', 'int'],
  21: ['reference', 'string'],
  22: ['sparse', () => SPARSE_TENSOR],
};

const NODE: Message = {
  1: ['input', ['string']],
  2: ['output', ['string']],
  3: ['name', 'string'],
  4: ['opType', 'string'],
  5: ['attribute', [() => ATTRIBUTE]],
  7: ['domain', 'string'],
  8: ['overload', 'string'],
};

const GRAPH: Message = {
  1: ['node', [() => NODE]],
  5: ['initializer', [() => TENSOR]],
  11: ['input', [() => VALUE_INFO]],
  12: ['output', [() => VALUE_INFO]],
  15: ['sparseInitializer', [() => SPARSE_TENSOR]],
};

const FUNCTION: Message = {
  1: ['name', 'string'],
  4: ['input', ['string']],
  5: ['output', ['string']],
  6: ['attribute', ['string']],
  7: ['node', [() => NODE]],
  9: ['opsets', [() => OPSET]],
  10: ['domain', 'string'],
  11: ['defaults', [() => ATTRIBUTE]],
  13: ['overload', 'string'],
};

const MODEL: Message = {
  1: ['irVersion', 'int'],
  5: ['modelVersion', 'int'],
  7: ['graph', () => GRAPH],
  8: ['opsets', [() => OPSET]],
  14: ['metadata', [() => ENTRY]],
  25: ['functions', [() => FUNCTION]],
};

export function decodeModel(bytes: Uint8Array): ModelProto {
  return decode(bytes, MODEL);
}

export function decodeTensor(bytes: Uint8Array): TensorProto {
  return decode(bytes, TENSOR);
}

import {fail} from '../../core/errors.js';
import {checkLimit, sizeOf} from '../../core/shapes.js';
import type {Model} from '../../graph/executor.js';
import {makeWeights, refuseUnsupported} from '../../graph/format.js';
import type {Node} from '../../graph/graph.js';
import {allNodes, linkGraph} from '../../graph/linking.js';
import type {ModelArtifacts} from '../../io/types.js';
import type {Attributes} from './attributes.js';
import {Definer, STANDARD} from './definitions.js';
import {growsEvenly} from './evenness.js';
import {isLaidOut, layOutFilters} from './filters.js';
import {decodeModel, type GraphProto, type ModelProto, type TensorProto} from './schema.js';
import {locationOf, type StoredTensor, toTensor} from './tensors.js';
import {inferTypes, outputType, typeOn} from './typing.js';

/** The versions of the standard domain whose ops the executors know. */
const OPSETS = [7, 26];

/** Sparse tensors, and those that share their bytes, may be larger than the files, but only so far. */
const MAX_VALUES_PER_BYTE = 16;
const MAX_FREE_VALUES = 2 ** 26;

/** The file that `dataFilesOf` has just decoded, which `readOnnx` would decode again. */
const decoded = new WeakMap<ArrayBufferLike, ModelProto>();

/** The paths of the data files that a model's tensors lie in. */
export function dataFilesOf(bytes: Uint8Array): string[] {
  const model = decodeModel(bytes);
  decoded.set(bytes.buffer, model);
  const paths = new Set<string | undefined>();
  const visit = (value: unknown): void => {
    if (typeof value !== 'object' || ArrayBuffer.isView(value)) return;
    if ('dataType' in (value as TensorProto)) paths.add(locationOf(value as TensorProto));
    else Object.values(value as object).forEach(visit);
  };
  visit(model);
  return [...paths].filter((path) => path !== undefined);
}

function checkedGraph({graph, opsets}: ModelProto): GraphProto {
  if (!graph?.output || !opsets)
    fail(
      `the file has no ${graph ? (opsets ? 'outputs' : 'opsets') : 'graph'}: it is truncated, or not ONNX.`,
    );
  for (const {domain, version = 0} of opsets) {
    if ((domain || STANDARD) === STANDARD && (version < OPSETS[0] || version > OPSETS[1]))
      fail(
        `the model is of opset ${version}, and only ${OPSETS.join(' to ')} are supported. onnx.version_converter can change it.`,
      );
  }
  return graph;
}

function traitsOf(node: Node): unknown {
  const {value} = node.attrs as Partial<Attributes>;
  const types = [
    ...node.edges.map(typeOn),
    ...(node.outputNames ?? []).map((_, index) => outputType(node, index)),
  ];
  return [types.join(), isLaidOut(node.inputs[1]), typeof value === 'object' && `${value.values()}`];
}

/** Reads an ONNX file and its data files. */
export function readOnnx({modelTopology, externalData = {}}: ModelArtifacts): Model {
  const file = modelTopology as ArrayBuffer;
  const model = decoded.get(file) ?? decodeModel(new Uint8Array(file));
  decoded.delete(file);
  const proto = checkedGraph(model);
  const definer = new Definer(model, externalData);
  const definition = definer.define(proto);
  refuseUnsupported(definer.ops);
  for (const {name, type} of [...(proto.input ?? []), ...(proto.output ?? [])]) {
    const kind = Object.keys(type ?? {}).find((key) => key !== 'tensor');
    if (kind)
      fail(`a model's inputs and outputs must be dense tensors, but '${name}' is of the kind ${kind}.`);
  }
  const graph = linkGraph(definition);
  const stored = (name: string): StoredTensor => definer.weights.get(name) as StoredTensor;
  inferTypes(graph, (name) => stored(name).type);
  layOutFilters(graph, definer.weights);

  const files = [file, ...Object.values(externalData)];
  const names = new Set(
    allNodes(graph).flatMap(({domain, op, name}) => (!domain && op === 'Const' ? name : [])),
  );
  checkLimit(
    [...names].reduce((sum, name) => sum + sizeOf(stored(name).shape), 0),
    'values in its weights',
    files.reduce((sum, {byteLength}) => sum + MAX_VALUES_PER_BYTE * byteLength, MAX_FREE_VALUES),
  );
  const weights = makeWeights(names, (name) => toTensor(stored(name)));
  return {
    graphs: [graph],
    weights,
    ops: definer.ops,
    traitsOf,
    growsEvenly,
    version: `${model.modelVersion ?? 0}`,
    metadata: Object.fromEntries(model.metadata?.map(({key = '', value = ''}) => [key, value]) ?? []),
  };
}

// From ONNX's graphs to definitions of neutral ones. Functions are inlined, and Constant nodes become weights.
import {encodeText} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {dictionary} from '../../core/state.js';
import {type PortInfo, qualifiedOp} from '../../graph/graph.js';
import type {GraphDefinition, NodeDefinition} from '../../graph/linking.js';
import {dtypeOf, elementType} from './element-types.js';
import type {
  AttributeProto,
  FunctionProto,
  GraphProto,
  ModelProto,
  NodeProto,
  Opset,
  TypeProto,
  ValueInfoProto,
} from './schema.js';
import {type DataFiles, readSparseTensor, readTensor, type StoredTensor} from './tensors.js';

export const STANDARD = 'ai.onnx';

/** Functions that call each other twice double the graph at each level. */
const MAX_INLINED_NODES = 200_000;
const MAX_DEPTH = 100;

/** Where nodes are: in the model, or in one call of a function. */
interface Scope {
  opsets: Map<string, number>;
  /** The name that a value has in the model. */
  rename(name: string): string;
  /** The attributes of the call, each with the scope that any graph in it belongs to. */
  given: Map<string, Bound>;
  calls: FunctionProto[];
  depth: number;
}

type Bound = [attribute: AttributeProto, scope: Scope];

function opsetsOf(opsets: Opset[] = []): [string, number][] {
  return opsets.map(({domain, version = 0}) => [domain || STANDARD, version]);
}

function functionKey(domain?: string, name?: string, overload = ''): string {
  return JSON.stringify([domain || STANDARD, name, overload]);
}

/** The tensors of a type, also inside a sequence or an optional. */
function tensorTypeOf({tensor, sequence, optional}: TypeProto = {}): TypeProto['tensor'] {
  return tensor ?? ((sequence ?? optional) && tensorTypeOf((sequence ?? optional)?.element));
}

function portOf({name = '', type}: ValueInfoProto, {rename}: Scope): PortInfo {
  const code = tensorTypeOf(type)?.elemType;
  const declaredType = code ? elementType(code) : undefined;
  const shape = type?.tensor?.shape;
  const lengths = shape && (shape.dim ?? []);
  return {
    name: rename(name),
    shape: lengths?.map(({value = -1}) => Math.max(value, -1)),
    dtype: declaredType && dtypeOf(declaredType),
    declaredType,
    axisNames: lengths?.map(({param = ''}) => param),
  };
}

/** Reads one model's graphs, and gathers their constants. */
export class Definer {
  /** By names that are unique in the model. */
  readonly weights = new Map<string, StoredTensor>();
  /** The qualified op of each node. */
  readonly ops: string[] = [];
  private readonly functions: Map<string, FunctionProto>;
  private inlined = 0;

  constructor(
    private readonly model: ModelProto,
    private readonly files: DataFiles,
  ) {
    this.functions = new Map(
      model.functions?.map((each) => [functionKey(each.domain, each.name, each.overload), each]),
    );
  }

  define(graph: GraphProto): GraphDefinition {
    const opsets = new Map(opsetsOf(this.model.opsets));
    return this.graph(graph, {opsets, rename: (name) => name, given: new Map(), calls: [], depth: 0});
  }

  /** Gives a graph a constant value. */
  addConstant({constants}: GraphDefinition, name: string, tensor: StoredTensor): void {
    if (constants.has(name)) fail(`the value '${name}' is made twice.`);
    let key = name;
    while (this.weights.has(key)) key += `#${this.weights.size}`;
    this.weights.set(key, tensor);
    constants.set(name, key);
  }

  private graph(proto: GraphProto, scope: Scope): GraphDefinition {
    const {node = [], input = [], output = [], initializer = [], sparseInitializer = []} = proto;
    const graph: GraphDefinition = {
      inputs: [],
      outputs: output.map((each) => portOf(each, scope)),
      constants: new Map(),
      nodes: [],
    };
    for (const each of initializer)
      this.addConstant(graph, scope.rename(each.name ?? ''), readTensor(each, this.files));
    for (const each of sparseInitializer)
      this.addConstant(graph, scope.rename(each.values?.name ?? ''), readSparseTensor(each, this.files));
    // Older files list every initializer among the inputs too.
    graph.inputs = input.map((each) => portOf(each, scope)).filter(({name}) => !graph.constants.has(name));
    for (const each of node) this.addNode(graph, each, scope);
    return graph;
  }

  private addNode(graph: GraphDefinition, proto: NodeProto, scope: Scope): void {
    const {opType: op = '', input = [], output = [], attribute = []} = proto;
    if (scope.depth > MAX_DEPTH) fail(`functions and subgraphs are nested more than ${MAX_DEPTH} deep.`);
    if (this.functions.size > 0 && ++this.inlined > MAX_INLINED_NODES)
      fail(`its functions expand to more than ${MAX_INLINED_NODES} nodes.`);
    const domain = proto.domain || STANDARD;
    const [inputs, outputs] = [input, output].map((names) => names.map((name) => name && scope.rename(name)));
    const name = proto.name || outputs[0] || op;
    const bound = new Map<string, Bound>();
    for (const each of attribute) {
      const value = each.reference ? scope.given.get(each.reference) : ([each, scope] as Bound);
      if (value) bound.set(each.name ?? '', value);
    }
    const callee = this.functions.size > 0 && this.functions.get(functionKey(domain, op, proto.overload));
    if (callee) return this.inline(graph, callee, {name, inputs, outputs}, bound, scope);

    const version =
      scope.opsets.get(domain) ??
      fail(
        `the node '${name}' is of the domain ${domain}, for which the model names no opset. Is the file truncated?`,
      );
    const attrs = dictionary<unknown>();
    const node: NodeDefinition = {name, domain, op, version, attrs, inputs, outputs};
    for (const [key, [value, home]] of bound) {
      if (value.g)
        (node.subgraphs ??= dictionary())[key] = this.graph(value.g, {...home, depth: scope.depth + 1});
      else attrs[key] = this.valueOf(value);
    }
    if (domain === STANDARD && op === 'Constant')
      return this.addConstant(graph, outputs[0], constantOf(node));
    this.ops.push(qualifiedOp(node));
    graph.nodes.push(node);
  }

  private inline(
    graph: GraphDefinition,
    callee: FunctionProto,
    call: Pick<NodeDefinition, 'name' | 'inputs' | 'outputs'>,
    bound: Map<string, Bound>,
    {calls, depth, opsets}: Scope,
  ): void {
    const {input = [], output = [], attribute = [], defaults = []} = callee;
    if (calls.includes(callee)) fail(`its functions have a cycle: '${callee.name}' calls itself.`);
    if (call.inputs.length > input.length || call.outputs.length > output.length)
      fail(`the node '${call.name}' has more inputs or outputs than the function '${callee.name}'.`);
    for (const key of bound.keys()) {
      if (!attribute.includes(key) && !defaults.some(({name}) => name === key))
        fail(`the function '${callee.name}' has no attribute '${key}'.`);
    }
    const prefix = `${callee.name}#${++this.inlined}/`;
    const names = new Map(input.map((name, position) => [name, call.inputs[position] ?? '']));
    const scope: Scope = {
      opsets: new Map([...opsets, ...opsetsOf(callee.opsets)]),
      rename: (name) => names.get(name) ?? prefix + name,
      given: bound,
      calls: [...calls, callee],
      depth: depth + 1,
    };
    for (const each of defaults) if (!bound.has(each.name ?? '')) bound.set(each.name ?? '', [each, scope]);
    call.outputs.forEach((name, position) => {
      const known = names.get(output[position]);
      if (!name) return;
      if (known === undefined) names.set(output[position], name);
      else
        this.addNode(graph, {opType: 'Identity', input: [known], output: [name]}, {...scope, rename: String});
    });
    for (const node of callee.node ?? []) this.addNode(graph, node, scope);
  }

  /** Writers leave out a value that is zero or empty, so the type tells which it is. */
  private valueOf({name, type, f, i, s, t, sparse, tp, floats, ints, strings}: AttributeProto): unknown {
    if (t) return readTensor(t, this.files);
    if (sparse) return readSparseTensor(sparse, this.files);
    if (tp) return tensorTypeOf(tp)?.elemType;
    const given = [f, i, s, undefined, undefined, floats, ints, strings];
    const zeros = [0, 0, '', undefined, undefined, [], [], []];
    const value = type ? (given[type - 1] ?? zeros[type - 1]) : given.find((each) => each !== undefined);
    return value ?? fail(`the attribute '${name}' has no value of a type that is supported.`);
  }
}

/** The tensor in the one attribute of a Constant node. */
function constantOf({name, attrs, outputs}: NodeDefinition): StoredTensor {
  const [[key, value] = [], other] = Object.entries(attrs) as [string, unknown][];
  const refuse = (): never => fail(`the Constant '${name}' must have one value and one output.`);
  if (other || outputs.length !== 1) refuse();
  if (key === 'value' || key === 'sparse_value')
    return (value as StoredTensor).shape ? (value as StoredTensor) : refuse();
  const [, kind, isList] = /^value_(float|int|string)(s?)$/.exec(key ?? '') ?? refuse();
  const list = [value].flat();
  const dims = isList ? [list.length] : [];
  if (kind === 'string')
    return readTensor({name, dims, dataType: 8, strings: (list as string[]).map(encodeText)});
  if (kind === 'int') return readTensor({name, dims, dataType: 7, integers: list as number[]});
  return readTensor({
    name,
    dims,
    dataType: 1,
    rawData: new Uint8Array(Float32Array.from(list as number[]).buffer),
  });
}

// Quantizes the weights of an ONNX model, with ops that ONNX Runtime has too. Activations stay float32.
import {fail} from '../../core/errors.js';
import {ELEMENT_TYPES, type ElementType} from '../../formats/onnx/element-types.js';
import {decodeModel, type GraphProto, type NodeProto, type TensorProto} from '../../formats/onnx/schema.js';
import {type DataFiles, locationOf, readTensor} from '../../formats/onnx/tensors.js';
import {bytesOf, CompositeArrayBuffer} from '../../io/composite-array-buffer.js';
import type {ModelArtifacts} from '../../io/types.js';
import {
  BLOCK_SIZE,
  isInRange,
  isWorthQuantizing,
  type Precision,
  type Quantized,
  toBytes,
  toHalves,
  toNibbles,
} from './levels.js';
import {edited, field, type Pieces} from './messages.js';

/** The numbers of the fields of onnx.proto that are written. */
const MODEL = {irVersion: 1, graph: 7, opset: 8};
const GRAPH = {node: 1, initializer: 5, input: 11};
const NODE = {input: 1, output: 2, op: 4, attribute: 5, domain: 7};
const ATTRIBUTE = {name: 1, i: 3, graph: 6, type: 20};
const TENSOR = {dims: 1, type: 2, name: 8, raw: 9, external: 13, location: 14};
const INT_ATTRIBUTE = 2;

const MICROSOFT = 'com.microsoft';
/** From this version of the format an initializer need not be an input. */
const FREE_INITIALIZERS = 4;
/** From this opset DequantizeLinear has a scale for each channel. */
const BY_CHANNEL = 13;
const MAX_FILE_BYTES = 2 ** 31 - 1;

function node(
  op: string,
  inputs: string[],
  output: string,
  attributes: Record<string, number> = {},
  domain = '',
): Pieces {
  return field(GRAPH.node, [
    ...inputs.flatMap((name) => field(NODE.input, name)),
    ...field(NODE.output, output),
    ...field(NODE.op, op),
    ...Object.entries(attributes).flatMap(([name, value]) =>
      field(NODE.attribute, [
        ...field(ATTRIBUTE.name, name),
        ...field(ATTRIBUTE.i, value),
        ...field(ATTRIBUTE.type, INT_ATTRIBUTE),
      ]),
    ),
    ...field(NODE.domain, domain),
  ]);
}

function numberOf({attribute = []}: NodeProto, name: string): number | undefined {
  const {i, f} = attribute.find((each) => each.name === name) ?? {};
  return i ?? f;
}

function graphsIn(graph: GraphProto): GraphProto[] {
  const inner = (graph.node ?? []).flatMap(({attribute = []}) => attribute.flatMap(({g}) => g ?? []));
  return [graph, ...inner.flatMap(graphsIn)];
}

/** The axis of a weight along which its reader's outputs lie, or a table's rows. */
function channelAxis(reader: NodeProto | undefined, rank: number): number {
  if (reader?.opType === 'MatMul') return rank - 1;
  return Number(
    reader?.opType === 'ConvTranspose' || (reader?.opType === 'Gemm' && !numberOf(reader, 'transB')),
  );
}

function multipliesBy(reader: NodeProto, name: string): boolean {
  const {opType, domain, input = []} = reader;
  const isPlain =
    ['alpha', 'beta'].every((factor) => (numberOf(reader, factor) ?? 1) === 1) && !numberOf(reader, 'transA');
  return (
    !domain &&
    /^(MatMul|Gemm)$/.test(`${opType}`) &&
    isPlain &&
    input.indexOf(name) === 1 &&
    input[2] !== name
  );
}

class Quantizer {
  readonly changed: Precision[] = [];
  private readonly names = new Set<string | undefined>();
  private readonly readers = new Map<string, NodeProto[]>();
  private readonly outputs = new Set<string | undefined>();
  /** What stands in place of the products with weights of 4 bits. */
  private readonly products = new Map<NodeProto, Pieces>();

  constructor(
    main: GraphProto,
    private readonly files: DataFiles,
    private readonly opset: number,
    private readonly to: Precision,
  ) {
    for (const {node: nodes = [], initializer = [], input = [], output = []} of graphsIn(main)) {
      for (const {name} of [...initializer, ...input]) this.names.add(name);
      for (const {name} of output) this.outputs.add(name);
      for (const reader of nodes) {
        for (const name of reader.output ?? []) this.names.add(name);
        for (const name of reader.input ?? [])
          (this.readers.get(name) ?? this.readers.set(name, []).get(name))?.push(reader);
      }
    }
  }

  /** A graph's fields. The nodes that decode its weights come first. */
  graph(bytes: Uint8Array, {node: nodes = [], initializer = [], input = []}: GraphProto): Pieces {
    const weights = new Map<string | undefined, Pieces | undefined>();
    const constantOf = ({opType, domain, attribute}: NodeProto): TensorProto | undefined =>
      opType === 'Constant' && !domain ? attribute?.[0]?.t : undefined;
    for (const tensor of initializer) weights.set(tensor.name, this.weight(tensor, nodes));
    for (const each of nodes.filter(constantOf))
      weights.set(each.output?.[0], this.weight({...constantOf(each), name: each.output?.[0]}, nodes));
    const unless = (name: string | undefined): Pieces | undefined => weights.get(name) && [];
    const rest = edited(bytes, {
      [GRAPH.input]: (_, at) => unless(input[at].name),
      [GRAPH.initializer]: (content, at) =>
        unless(initializer[at].name) ?? this.inlined(content, initializer[at]),
      [GRAPH.node]: (content, at) => {
        const {attribute = [], output = []} = nodes[at];
        const withGraphs = (stored: Uint8Array, which: number): Pieces | undefined => {
          const {g} = attribute[which];
          return (
            g &&
            field(
              NODE.attribute,
              edited(stored, {[ATTRIBUTE.graph]: (inner) => field(ATTRIBUTE.graph, this.graph(inner, g))}),
            )
          );
        };
        return (
          unless(output[0]) ??
          this.products.get(nodes[at]) ??
          field(GRAPH.node, edited(content, {[NODE.attribute]: withGraphs}))
        );
      },
    });
    return [...[...weights.values()].flatMap((pieces) => pieces ?? []), ...rest];
  }

  /** An initializer that lay in a data file, with its values in the model's. */
  private inlined(stored: Uint8Array, tensor: TensorProto): Pieces | undefined {
    if (!locationOf(tensor)) return undefined;
    const fields = edited(stored, {[TENSOR.external]: () => [], [TENSOR.location]: () => []});
    return field(GRAPH.initializer, [
      ...fields,
      ...field(TENSOR.raw, [readTensor(tensor, this.files).bytes as Uint8Array]),
    ]);
  }

  private fresh(name: string): string {
    if (this.names.has(name)) return this.fresh(`${name}_`);
    this.names.add(name);
    return name;
  }

  /** The initializers and nodes that stand in place of a weight, if it is quantized. */
  private weight(tensor: TensorProto, siblings: NodeProto[]): Pieces | undefined {
    const {name = '', dims: shape = []} = tensor;
    if (tensor.dataType !== ELEMENT_TYPES.indexOf('float32') || !isWorthQuantizing(shape)) return undefined;
    const values = readTensor(tensor, this.files).values() as Float32Array;
    if (!isInRange(values)) return undefined;
    const pieces: Pieces = [];
    const store = (type: ElementType, dims: number[], data: ArrayBufferView): string => {
      const own = this.fresh(`${name}_${type === 'float32' ? 'scales' : type}`);
      const head = [
        ...dims.flatMap((length) => field(TENSOR.dims, length)),
        ...field(TENSOR.type, ELEMENT_TYPES.indexOf(type)),
      ];
      pieces.push(
        ...field(GRAPH.initializer, [
          ...head,
          ...field(TENSOR.name, own),
          ...field(TENSOR.raw, [bytesOf(data)]),
        ]),
      );
      return own;
    };
    const widened = (stored: string, output: string): Pieces =>
      node('Cast', [stored], output, {to: tensor.dataType as number});
    const readers = this.readers.get(name) ?? [];
    const axis = channelAxis(readers[0], shape.length);
    const isMatrix =
      shape.length === 2 &&
      shape[1 - axis] % BLOCK_SIZE === 0 &&
      readers.length > 0 &&
      !this.outputs.has(name) &&
      readers.every(
        (each) => multipliesBy(each, name) && channelAxis(each, 2) === axis && siblings.includes(each),
      );
    const precision = this.to === 'int4' && !isMatrix ? 'int8' : this.to;
    this.changed.push(precision);

    if (precision === 'float16') pieces.push(...widened(store('float16', shape, toHalves(values)), name));
    else if (precision === 'int4') {
      const [N, K] = [shape[axis], shape[1 - axis]];
      const [levels, scales] = toNibbles(
        axis ? values.map((_, at) => values[(at % K) * N + Math.floor(at / K)]) : values,
        1,
      );
      const stored = [
        store('uint8', [N, K / BLOCK_SIZE, BLOCK_SIZE / 2], levels),
        store('float32', [scales.length], scales),
      ];
      for (const reader of readers) {
        const [[x, , bias], [y]] = [reader.input, reader.output] as string[][];
        const product = bias ? this.fresh(`${y}_product`) : y;
        const multiplying = node(
          'MatMulNBits',
          [x, ...stored],
          product,
          {K, N, bits: 4, block_size: BLOCK_SIZE},
          MICROSOFT,
        );
        this.products.set(reader, [...multiplying, ...(bias ? node('Add', [product, bias], y) : [])]);
      }
    } else {
      const [levels, scales] = toBytes(values, shape, axis);
      const stored = store('int8', shape, levels);
      const decoding = (): Pieces => {
        if (this.opset >= BY_CHANNEL)
          return node('DequantizeLinear', [stored, store('float32', [scales.length], scales)], name, {axis});
        const floats = this.fresh(`${name}_levels`);
        const factors = store(
          'float32',
          shape.map((length, at) => (at === axis ? length : 1)),
          scales,
        );
        return [...widened(stored, floats), ...node('Mul', [floats, factors], name)];
      };
      pieces.push(...decoding());
    }
    return pieces;
  }
}

/** Gives one file, which holds the weights of any data files too. */
export function quantizeOnnx(artifacts: ModelArtifacts, to: Precision): Quantized {
  const bytes = new Uint8Array(artifacts.modelTopology as ArrayBuffer);
  const {graph = {}, opsets = [], irVersion = 0} = decodeModel(bytes);
  const opset = opsets.find(({domain}) => !domain || domain === 'ai.onnx')?.version ?? 0;
  const quantizer = new Quantizer(graph, artifacts.externalData ?? {}, opset, to);
  const pieces = edited(bytes, {
    [MODEL.irVersion]: () => field(MODEL.irVersion, Math.max(irVersion, FREE_INITIALIZERS)),
    [MODEL.graph]: (content) => field(MODEL.graph, quantizer.graph(content, graph)),
  });
  const {changed} = quantizer;
  if (changed.includes('int4') && !opsets.some(({domain}) => domain === MICROSOFT))
    pieces.push(...field(MODEL.opset, [...field(1, MICROSOFT), ...field(2, 1)]));
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  if (length > MAX_FILE_BYTES)
    fail(`the model would take ${length} bytes, and one ONNX file holds at most ${MAX_FILE_BYTES}.`);
  return {
    artifacts: {format: artifacts.format, modelTopology: new CompositeArrayBuffer(pieces).slice()},
    changed,
  };
}

// What the layers share that turn text and numbers into categories. They run in JavaScript.
import {fail} from '../../../core/errors.js';
import {checkShape} from '../../../core/shapes.js';
import {type Tensor, tensorOf} from '../../../core/tensor.js';
import {BuiltIn, withOptions} from '../../engine/built-in.js';
import type {Graph, Stages} from '../../engine/graph.js';
import {type Layer, type Node, nodeOf} from '../../engine/layer.js';
import {toCamelCase} from '../../engine/names.js';
import {choice, type Defaulted, neutral} from '../../engine/options.js';
import {layersWithin} from '../../engine/sublayers.js';
import type {Shape} from '../../engine/types.js';

/** One of some words, also as Python spells it. */
export function word<const T extends string>(...words: T[]): Defaulted<T> {
  return {
    read: (value, name) =>
      choice(...words).read(typeof value === 'string' ? (toCamelCase(value) as T) : value, name),
  };
}

export type OutputMode = 'int' | 'oneHot' | 'multiHot' | 'count' | 'tfIdf';

export const outputMode = word<OutputMode>('int', 'oneHot', 'multiHot', 'count');

/** The index of a value that counts toward no category. */
export const NO_CATEGORY = -2;

/** Takes the layers that run in JavaScript, and those before them, out of a graph, so that the rest can be compiled. */
function cutGraph(graph: Graph): Stages | undefined {
  const within = ({outboundLayer}: Node): Layer[] => layersWithin(outboundLayer);
  // Neither gradients nor masks cross the cut.
  const isPlain = (layer: Layer): boolean =>
    layer.getClassName() === 'Normalization' ||
    (layer.ownWeights.length === 0 && layer.getClassName() !== 'Masking');
  const eligible = new Set<Node>();
  for (const node of graph.nodes)
    if (within(node).every(isPlain) && node.sources.every((source) => eligible.has(nodeOf(source))))
      eligible.add(node);
  const early = new Set(
    [...eligible].filter((node) => within(node).some((layer) => layer instanceof Categorical)),
  );
  for (const node of early) for (const source of node.sources) early.add(nodeOf(source));
  if (early.size === 0) return undefined;
  const late = graph.nodes.filter((node) => !early.has(node) && node.sources.length > 0);
  const read = new Set([...late.flatMap(({sources}) => sources), ...graph.outputs]);
  const outputs = [...read].filter((tensor) => !late.includes(nodeOf(tensor)));
  return [
    {...graph, nodes: graph.nodes.filter((node) => early.has(node)), outputs, lastReaders: new Map()},
    {...graph, nodes: late},
  ];
}

export abstract class Categorical extends withOptions(BuiltIn, () => ({sparse: neutral(false)})) {
  declare outputMode: OutputMode;
  protected override needsFloats = false;
  readonly cutGraph = cutGraph;

  /** How many categories there are. */
  protected abstract get depth(): number;

  protected override outputShapeFor(shape: Shape): Shape {
    if (this.outputMode === 'int') return shape;
    const keepsLast = this.outputMode === 'oneHot' && shape.at(-1) !== 1;
    return [
      ...(keepsLast || (this.outputMode === 'oneHot' && shape.length === 1) ? shape : shape.slice(0, -1)),
      this.depth,
    ];
  }

  /** The output of a shape for some indices. Each of its vectors counts a run of them. */
  protected encoded(indices: number[], shape: Shape, weights?: number[]): Tensor {
    const lengths = shape as number[];
    if (this.outputMode === 'int') return tensorOf(Int32Array.from(indices), lengths, 'int32');
    const {depth} = this;
    const values = new Float32Array(checkShape(lengths));
    const run = indices.length / (values.length / depth);
    indices.forEach((index, at) => {
      if (index < 0) return;
      const place = Math.floor(at / run) * depth + index;
      values[place] = this.outputMode === 'multiHot' ? 1 : values[place] + (weights?.[index] ?? 1);
    });
    return tensorOf(values, lengths, 'float32');
  }
}

/** A tensor's strings, or its numbers as whole ones. */
export function tokensIn(x: Tensor): (string | number)[] {
  const values = x.dataSync();
  if (x.dtype === 'float32' && values.some((value) => Math.abs(value) >= 2 ** 24))
    fail("float32 cannot hold its numbers exactly: give the input the dtype 'int32'.");
  return x.dtype === 'string' ? [...(values as unknown as string[])] : Array.from(values, Math.trunc);
}

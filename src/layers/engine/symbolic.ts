import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import type {ConfigDict} from '../../core/serializable.js';
import type {Layer} from './layer.js';
import {scopedName, uniqueName} from './names.js';
import {fits, type Kwargs, type Shape, show, unwrap} from './types.js';

let nextId = 0;

/** A tensor that has a shape but no values. Layers applied to such tensors form a model's graph. */
export class SymbolicTensor {
  readonly id = nextId++;
  readonly name: string;
  /** The name before it was made unique. */
  readonly originalName?: string;
  readonly rank: number;
  /** Which call of `sourceLayer` made it, and which of that call's outputs it is. */
  nodeIndex = 0;
  tensorIndex = 0;

  constructor(
    readonly dtype: DataType,
    readonly shape: Shape,
    public sourceLayer: Layer,
    readonly inputs: SymbolicTensor[],
    readonly callArgs: Kwargs,
    name?: string,
    readonly outputTensorIndex?: number,
  ) {
    this.originalName = scopedName(name ?? 'tensor');
    this.name = uniqueName(this.originalName);
    this.rank = shape.length;
  }
}

/** One call of a layer on symbolic tensors. */
export class Node {
  readonly id = nextId++;

  constructor(
    readonly outboundLayer: Layer,
    public inputTensors: SymbolicTensor[],
    public outputTensors: SymbolicTensor[],
    readonly callArgs: Kwargs = {},
  ) {}

  /** The symbolic tensors that the call reads: its inputs, and those among its keyword arguments. */
  get sources(): SymbolicTensor[] {
    if (this.outputTensors[0] === this.inputTensors[0]) return [];
    const named = Object.values(this.callArgs).flat();
    return [...this.inputTensors, ...named.filter((value) => value instanceof SymbolicTensor)];
  }

  get inboundLayers(): Layer[] {
    return this.sources.map(({sourceLayer}) => sourceLayer);
  }

  get nodeIndices(): number[] {
    return this.sources.map(({nodeIndex}) => nodeIndex);
  }

  get tensorIndices(): number[] {
    return this.sources.map(({tensorIndex}) => tensorIndex);
  }

  get inputShapes(): Shape | Shape[] {
    return unwrap(this.inputTensors.map(({shape}) => shape));
  }

  get outputShapes(): Shape | Shape[] {
    return unwrap(this.outputTensors.map(({shape}) => shape));
  }

  getConfig(): ConfigDict {
    const {outboundLayer, inboundLayers, nodeIndices, tensorIndices} = this;
    const names = inboundLayers.map((layer) => layer?.name ?? null);
    return {outboundLayer: outboundLayer.name, inboundLayers: names, nodeIndices, tensorIndices};
  }
}

/** The call that made a symbolic tensor. */
export function nodeOf({sourceLayer, nodeIndex, name}: SymbolicTensor): Node {
  return (
    sourceLayer?.inboundNodes[nodeIndex] ??
    fail(`No layer made '${name}': a model's graph must start at input().`)
  );
}

export interface InputSpecArgs {
  dtype?: DataType;
  shape?: Shape;
  ndim?: number;
  maxNDim?: number;
  minNDim?: number;
  /** The length that each of some axes must have. */
  axes?: Record<number, number | null>;
}

/** What a layer asks of one input. */
export class InputSpec implements InputSpecArgs {
  dtype?: DataType;
  shape?: Shape;
  ndim?: number;
  maxNDim?: number;
  minNDim?: number;
  axes?: Record<number, number | null>;

  constructor(args: InputSpecArgs) {
    Object.assign(this, args, {ndim: args.shape?.length ?? args.ndim, axes: args.axes ?? {}});
  }
}

/** Refuses an input that does not meet a spec. */
export function checkInput({shape, dtype}: {shape: Shape; dtype: DataType}, spec: InputSpecArgs): void {
  const refuse = (need: string): never => fail(`it needs an input ${need}, but got ${dtype} ${show(shape)}.`);
  const rank = shape.length;
  if (rank !== (spec.ndim ?? rank)) refuse(`of rank ${spec.ndim}`);
  if (rank < (spec.minNDim ?? 0)) refuse(`of rank ${spec.minNDim} or more`);
  if (rank > (spec.maxNDim ?? rank)) refuse(`of rank ${spec.maxNDim} or less`);
  if (dtype !== (spec.dtype ?? dtype)) refuse(`that is ${spec.dtype}`);
  if (spec.shape && !fits(shape, spec.shape)) refuse(`of shape ${show(spec.shape)}`);
  for (const [axis, length] of Object.entries(spec.axes ?? {})) {
    if (!fits([shape.at(Number(axis)) ?? null], [length])) refuse(`whose axis ${axis} has length ${length}`);
  }
}

import {fail} from '../../core/errors.js';
import type {ConfigDict} from '../../core/serializable.js';
import type {Tensor} from '../../core/tensor.js';
import type {NamedTensorMap} from '../../core/types.js';
import {blaming} from '../engine/blame.js';
import {execute, type Flow} from '../engine/execute.js';
import {checkNamesDiffer, depthsOf, type Graph, layersOf, type Stages, traceGraph} from '../engine/graph.js';
import {InputLayer} from '../engine/input-layer.js';
import {Layer, Node, SymbolicTensor} from '../engine/layer.js';
import {numbered} from '../engine/names.js';
import {serialize} from '../engine/registry.js';
import {layersWithin} from '../engine/sublayers.js';
import {
  type Kwargs,
  listOf,
  type Mask,
  type RegularizerFn,
  type Shape,
  shapesOf,
  unwrap,
} from '../engine/types.js';
import {toPythonic} from '../saving/case-conversion.js';
import {assignWeights, matchWeights} from '../saving/weight-names.js';
import {graphConfig, markShared} from './graph-config.js';

export interface ContainerArgs {
  inputs: SymbolicTensor | SymbolicTensor[];
  outputs: SymbolicTensor | SymbolicTensor[];
  name?: string;
}

/** The version of TensorFlow.js whose layers and files these are. */
export const version = '4.22.0';

/** A graph of layers, which is a layer itself. */
export abstract class Container extends Layer {
  inputs: SymbolicTensor[];
  outputs: SymbolicTensor[];
  layers: Layer[];
  override traceable = true;
  override supportsMasking = true;
  /** The models inside this one that were made with it, from a config, and so are disposed with it. */
  internalContainerRefs: Container[] = [];
  private traced?: Graph;
  private cut?: [Stages | undefined];

  constructor(args: ContainerArgs) {
    super({name: args?.name ?? numbered(new.target.prototype.getClassName().toLowerCase())});
    this.inputs = [...listOf(args?.inputs)];
    this.outputs = [...listOf(args?.outputs)];
    if (![...this.inputs, ...this.outputs].every((tensor) => tensor instanceof SymbolicTensor)) {
      fail("A model's inputs and outputs must be symbolic tensors, from input() and a layer's apply().");
    }
    const stray = this.inputs.find(
      (input, index) => !(input.sourceLayer instanceof InputLayer) || this.inputs.indexOf(input) < index,
    );
    if (stray)
      fail(`A model's inputs must each come from input(), and be listed once, unlike '${stray.name}'.`);
    this.layers = layersOf(this.graph);
    checkNamesDiffer(this.layers);
    this.inboundNodes.push(new Node(this, this.inputs, this.outputs));
    this.built = true;
    this._refCount = 1;
  }

  get graph(): Graph {
    return (this.traced ??= traceGraph(this.inputs, this.outputs));
  }

  /** Layers for text and categories run in JavaScript, so they cut the graph. */
  private get stages(): Stages | undefined {
    type Cutting = Layer & {cutGraph?(graph: Graph): Stages | undefined};
    return (this.cut ??= [
      layersWithin<Cutting>(this)
        .find(({cutGraph}) => cutGraph)
        ?.cutGraph?.(this.graph),
    ])[0];
  }

  /** What the compiled part of the graph takes, from the model's inputs. Call it in a scope. */
  prepare(tensors: Tensor[], training: boolean): Tensor[] {
    const [early] = this.stages ?? [];
    return early ? execute(early, this.inputs, {tensors, masks: []}, {training}).tensors : tensors;
  }

  /** The outputs, from what `prepare` gave. */
  finish(tensors: Tensor[], training: boolean): Flow {
    const [early, late = this.graph] = this.stages ?? [];
    return execute(late, early?.outputs ?? this.inputs, {tensors, masks: []}, {training});
  }

  /** Gives the model other ends. */
  protected connect(inputs: SymbolicTensor[], outputs: SymbolicTensor[]): void {
    Object.assign(this, {inputs, outputs, traced: undefined, cut: undefined});
    Object.assign(this.inboundNodes[0], {inputTensors: inputs, outputTensors: outputs});
  }

  override get innerLayers(): Layer[] {
    return this.layers;
  }

  override get isUserDefined(): boolean {
    return false;
  }

  override addLoss(losses: RegularizerFn | RegularizerFn[]): void {
    this.traceable = false;
    super.addLoss(losses);
  }

  override get input(): SymbolicTensor | SymbolicTensor[] {
    return unwrap(this.inputs);
  }

  override get output(): SymbolicTensor | SymbolicTensor[] {
    return unwrap(this.outputs);
  }

  get inputLayers(): Layer[] {
    return this.inputs.map(({sourceLayer}) => sourceLayer);
  }

  get outputLayers(): Layer[] {
    return this.outputs.map(({sourceLayer}) => sourceLayer);
  }

  get inputNames(): string[] {
    return this.inputLayers.map(({name}) => name);
  }

  get outputNames(): string[] {
    return this.outputLayers.map(({name}) => name);
  }

  get feedInputShapes(): Shape[] {
    return this.inputs.map(({shape}) => shape);
  }

  get layersByDepth(): Record<string, Layer[]> {
    return this.byDepth(layersOf(this.graph));
  }

  get nodesByDepth(): Record<string, Node[]> {
    return this.byDepth([...this.graph.nodes].reverse());
  }

  private byDepth<T extends Node | Layer>(members: T[]): Record<string, T[]> {
    const depths = depthsOf(this.graph);
    const groups: Record<string, T[]> = {};
    for (const member of members) (groups[depths.get(member) as number] ??= []).push(member);
    return groups;
  }

  /** The layer of a name, or at an index in `layers`. */
  getLayer(name: string): Layer;
  getLayer(index: number): Layer;
  getLayer(name: string | null | undefined, index: number): Layer;
  getLayer(nameOrIndex?: string | number | null, index?: number): Layer {
    const key = index ?? nameOrIndex;
    const layer = typeof key === 'number' ? this.layers[key] : this.layers.find(({name}) => name === key);
    return (
      layer ??
      fail(`The model '${this.name}' has no layer ${JSON.stringify(key)} among its ${this.layers.length}.`)
    );
  }

  findLayer(index: number): Layer {
    return this.getLayer(index);
  }

  /** Runs the graph as part of another. */
  flow(input: Flow, training: boolean | undefined): Flow {
    this.assertNotDisposed();
    this.checkCount(input.tensors);
    return execute(this.graph, this.inputs, input, {training, isNested: true});
  }

  private checkCount({length}: unknown[]): void {
    if (length === this.inputs.length) return;
    blaming(this.name, () => fail(`it takes ${this.inputs.length} inputs, but got ${length}.`));
  }

  override call(inputs: Tensor | Tensor[], {training, mask}: Kwargs = {}): Tensor | Tensor[] {
    this.checkCount(listOf(inputs));
    const {tensors, masks} = execute(
      this.graph,
      this.inputs,
      {tensors: listOf(inputs), masks: listOf<Mask>(mask)},
      {training},
    );
    for (const made of masks) if (!listOf(mask).includes(made)) made?.dispose();
    return tensors;
  }

  override computeOutputShape(inputShape: Shape | Shape[]): Shape | Shape[] {
    const given = shapesOf(inputShape);
    this.checkCount(given);
    const shapes = new Map(this.inputs.map((input, index) => [input, given[index]]));
    const shapeOf = (symbols: SymbolicTensor[]): Shape | Shape[] =>
      unwrap(symbols.map((symbol) => shapes.get(symbol) as Shape));
    for (const {outboundLayer: layer, inputTensors, outputTensors} of this.graph.nodes) {
      if (layer instanceof InputLayer) continue;
      const outputShapes = shapesOf(
        blaming(layer.name, () => layer.computeOutputShape(shapeOf(inputTensors))),
      );
      outputTensors.forEach((symbol, index) => shapes.set(symbol, outputShapes[index]));
    }
    return shapeOf(this.outputs);
  }

  /** Sets the weights by name. Unless `strict` is false, every name must be a weight's, and every weight named. */
  loadWeights(weights: NamedTensorMap, strict = true): void {
    assignWeights(matchWeights(this, weights, strict));
  }

  override getConfig(): ConfigDict {
    return graphConfig(this, this.inputs, this.graph);
  }

  /** The model's structure as `model.json` holds it: as text, unless `returnString` is false. */
  toJSON(_unused?: unknown, returnString = true): string | ConfigDict {
    const json = toPythonic(markShared(this, serialize(this))) as ConfigDict;
    Object.assign(json, {keras_version: `tfjs-layers ${version}`, backend: 'tensor_flow.js'});
    return returnString ? JSON.stringify(json) : json;
  }

  /** Each call that the graph holds is one use of its layer. */
  protected override disposeWeights(): number {
    const uses = [...this.graph.nodes.map(({outboundLayer}) => outboundLayer), ...this.internalContainerRefs];
    return uses.reduce(
      (count, layer) => count + (layer.isDisposed ? 0 : layer.dispose().numDisposedVariables),
      0,
    );
  }
}

// A layer, its calls and their symbolic tensors are one graph, in which each refers to the others.
import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {scoped} from '../../core/scopes.js';
import type {ConfigDict} from '../../core/serializable.js';
import {copyIfForeign, isAnyTensor, Tensor} from '../../core/tensor.js';
import type {Regularizer} from '../weights/regularizers.js';
import {blaming} from './blame.js';
import {addFacts, callingOwnCode, countChanges} from './facts.js';
import {checkInput, type InputSpec} from './input-spec.js';
import {passOn} from './logits.js';
import {inNameScope, numbered, scopedName, toSnakeCase, uniqueName} from './names.js';
import {heldLayers, sublayersOf} from './sublayers.js';
import {buildSublayers} from './trial-call.js';
import {fits, type Kwargs, listOf, type Mask, type Shape, shapesOf, show, unwrap} from './types.js';
import {WeightHolder} from './weight-holder.js';

/** What every layer accepts. */
export interface LayerArgs {
  /** The shape of one example, for the first layer of a sequential model. */
  inputShape?: Shape;
  /** Like `inputShape`, but with the batch's length first. */
  batchInputShape?: Shape;
  batchSize?: number;
  /** The dtype of the input, for a first layer. */
  dtype?: DataType;
  name?: string;
  trainable?: boolean;
  /** The values that the weights start with. */
  weights?: Tensor[];
  /** An older name of `dtype`. */
  inputDType?: DataType;
}

export interface DisposeResult {
  /** How many uses of the layer are left. Its weights are freed at 0. */
  refCountAfterDispose: number;
  numDisposedVariables: number;
}

export type CallHook = (inputs: Tensor | Tensor[], kwargs: Kwargs) => void;
export type AnyTensors = Tensor | Tensor[] | SymbolicTensor | SymbolicTensor[];

let nextId = 0;
let nextSymbolId = 0;

/** A tensor that has a shape but no values. Layers applied to such tensors form a model's graph. */
export class SymbolicTensor {
  readonly id = nextSymbolId++;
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
  readonly id = nextSymbolId++;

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

/** A function of tensors with weights. A subclass writes `call` and, as needed, `build`, `computeOutputShape` and `getConfig`. */
export abstract class Layer extends WeightHolder {
  readonly id = nextId++;
  name: string;
  inputSpec: InputSpec[] | null = null;
  supportsMasking = false;
  built = false;
  declare batchInputShape: Shape;
  declare dtype: DataType;
  initialWeights: Tensor[] | null;
  inboundNodes: Node[] = [];
  outboundNodes: Node[] = [];
  activityRegularizer: Regularizer | null = null;
  /**
   * Set it to true in a custom layer whose `call` only runs ops on its inputs and weights. A model is compiled
   * only if all its layers allow it, and `call` then runs once for each shape, not once for each batch.
   */
  declare traceable?: boolean;
  protected _stateful = false;
  protected _refCount: number | null = null;
  protected _callHook: CallHook | null = null;
  /** The ids of the layers in fields that were made before this one, of each of which it has one use. */
  private borrowedIds: number[] = [];

  constructor(args: LayerArgs = {}) {
    super();
    const className = this.getClassName() ?? new.target.name;
    this.name = args.name || `${toSnakeCase(className)}_${numbered(className)}`;
    this.trainable_ = args.trainable ?? true;
    this.isFrozen = !this.trainable_;
    this.initialWeights = args.weights ?? null;
    const given = args.batchInputShape ?? args.inputShape;
    if (given == null) return;
    const shape = args.batchInputShape ?? [args.batchSize ?? null, ...listOf(given)];
    if (
      !Array.isArray(shape) ||
      !shape.every((length) => length == null || (Number.isInteger(length) && length >= 0))
    ) {
      blaming(this.name, () => fail(`an input shape holds whole numbers and nulls, but got ${show(given)}.`));
    }
    this.batchInputShape = shape;
    this.dtype = args.dtype ?? args.inputDType ?? 'float32';
  }

  override get innerLayers(): Layer[] {
    return [];
  }

  /** Makes the weights. It runs once, when the layer is first applied. */
  build(_inputShape: Shape | Shape[]): void {
    this.built = true;
  }

  /** What the layer computes. */
  call(inputs: Tensor | Tensor[], _kwargs: Kwargs): Tensor | Tensor[] {
    return inputs;
  }

  computeOutputShape(inputShape: Shape | Shape[]): Shape | Shape[] {
    return inputShape;
  }

  /** The masks of the outputs. Models ask only layers that set `supportsMasking`. */
  computeMask(_inputs: Tensor | Tensor[], mask?: Mask | Mask[]): Mask | Mask[] {
    return mask;
  }

  /** Runs the layer on tensors or, on symbolic tensors, adds it to a graph. The first use builds it. */
  apply(inputs: AnyTensors, kwargs: Kwargs = {}): AnyTensors {
    return blaming(this.name, () => {
      this.assertNotDisposed();
      const list = listOf<Tensor | SymbolicTensor>(inputs);
      const isSymbolic = list[0] instanceof SymbolicTensor;
      if (
        list.length === 0 ||
        !list.every((x) => (isSymbolic ? x instanceof SymbolicTensor : isAnyTensor(x)))
      ) {
        fail('its inputs must be all tensors or all symbolic tensors.');
      }
      this.assertInputCompatibility(inputs);
      this.ensureBuilt(unwrap(list.map(({shape}) => shape)));
      if (isSymbolic) return this.addNode(list as SymbolicTensor[], kwargs ?? {});
      this._refCount ??= 1;
      return scoped(() => {
        const own = Array.isArray(inputs) ? list.map(copyIfForeign) : copyIfForeign(inputs);
        const outputs = listOf(callingOwnCode(this, () => this.call(own as Tensor | Tensor[], kwargs ?? {})));
        if (!outputs.every((output) => output instanceof Tensor)) fail('its call must return tensors.');
        return unwrap(outputs.map((output) => (list.includes(output) ? passOn(output) : output)));
      });
    });
  }

  /** Builds the layer under its name, unless it is built. */
  ensureBuilt(inputShape: Shape | Shape[], scope = this.name): void {
    if (this.built) return;
    const build = (): void => this.build(inputShape);
    if (scope) inNameScope(scope, build);
    else build();
    this.built = true;
    if (this.isFrozen) this.spreadFrozen(true);
    const borrowed = [...heldLayers<Layer>(this).keys()].filter(({id}) => id < this.id);
    for (const layer of borrowed) layer._refCount = (layer._refCount ?? 0) + 1;
    this.borrowedIds = borrowed.map(({id}) => id);
    if (this.initialWeights) this.setWeights(this.initialWeights);
  }

  private addNode(inputs: SymbolicTensor[], kwargs: Kwargs): SymbolicTensor | SymbolicTensor[] {
    const {batchInputShape: stated, name} = this;
    if (stated && !this.keras && !fits(inputs[0].shape, stated)) {
      const what = inputs[0].rank === stated.length ? 'shape' : 'rank';
      console.warn(
        `The ${what} of the input tensor ${show(inputs[0].shape)} does not match the expectation of layer ${name}: its batchInputShape is ${show(stated)}.`,
      );
    }
    buildSublayers(this, inputs, kwargs, (value) => value instanceof SymbolicTensor);
    const shapes = shapesOf(this.computeOutputShape(unwrap(inputs.map(({shape}) => shape))));
    const outputs = shapes.map((shape, tensorIndex) => {
      const index = shapes.length > 1 ? tensorIndex : undefined;
      const output = inNameScope(
        this.name,
        () => new SymbolicTensor('float32', shape, this, inputs, kwargs, this.name, index),
      );
      return Object.assign(output, {nodeIndex: this.inboundNodes.length, tensorIndex});
    });
    const node = new Node(this, [...inputs], outputs, kwargs);
    this.inboundNodes.push(node);
    for (const layer of node.inboundLayers) layer?.outboundNodes.push(node);
    this._refCount = (this._refCount ?? 0) + 1;
    return unwrap([...outputs]);
  }

  protected assertInputCompatibility(inputs: AnyTensors): void {
    const specs = listOf(this.inputSpec ?? []);
    const list = listOf<Tensor | SymbolicTensor>(inputs);
    if (specs.length === 0) return;
    if (list.length !== specs.length) fail(`it takes ${specs.length} inputs, but got ${list.length}.`);
    list.forEach((input, index) => specs[index] && checkInput(input, specs[index]));
  }

  /** Has a function called with the inputs of each call. A layer with a hook is not compiled. */
  setCallHook(callHook: CallHook): void {
    this._callHook = callHook;
  }

  clearCallHook(): void {
    this._callHook = null;
  }

  protected invokeCallHook(inputs: Tensor | Tensor[], kwargs: Kwargs): void {
    this._callHook?.(inputs, kwargs);
  }

  /** Adds what a compiled call depends on besides its tensors to a list, and says whether the layer may be compiled. */
  describeForCompiler(facts: unknown[]): boolean {
    if (this.traceable !== true || this._callHook) return false;
    facts.push(this, this.isFrozen, this.supportsMasking, this._losses.length);
    if (this.isUserDefined) facts.push(countChanges(this));
    const rules = this.activityRegularizer
      ? [...this.weightRules, this.activityRegularizer]
      : this.weightRules;
    for (const rule of rules) addFacts(facts, rule);
    return (
      rules.every(({traceable}) => traceable === true) &&
      sublayersOf<Layer>(this).every((layer) => layer.describeForCompiler(facts))
    );
  }

  private nodeAt(index?: number): Node {
    const count = this.inboundNodes.length;
    return blaming(this.name, () => {
      if (count === 0) fail('it has not been applied to a symbolic tensor.');
      if (index == null && count > 1)
        fail(`it has been applied ${count} times: use getInputAt or getOutputAt.`);
      return this.inboundNodes[index ?? 0] ?? fail(`it has ${count} nodes, so there is no node ${index}.`);
    });
  }

  getInputAt(nodeIndex: number): SymbolicTensor | SymbolicTensor[] {
    return unwrap(this.nodeAt(nodeIndex).inputTensors);
  }

  getOutputAt(nodeIndex: number): SymbolicTensor | SymbolicTensor[] {
    return unwrap(this.nodeAt(nodeIndex).outputTensors);
  }

  get input(): SymbolicTensor | SymbolicTensor[] {
    return unwrap(this.nodeAt().inputTensors);
  }

  get output(): SymbolicTensor | SymbolicTensor[] {
    return unwrap(this.nodeAt().outputTensors);
  }

  get outputShape(): Shape | Shape[] {
    const {outputShapes} = this.nodeAt(0);
    if (this.inboundNodes.every((node) => show(node.outputShapes) === show(outputShapes)))
      return outputShapes;
    return blaming(this.name, () => fail('its calls have different output shapes.'));
  }

  get updates(): Tensor[] {
    return [];
  }

  /** True if it carries state from one batch to the next. */
  get stateful(): boolean {
    return this._stateful || sublayersOf<Layer>(this).some(({stateful}) => stateful);
  }

  resetStates(): void {
    for (const layer of sublayersOf<Layer>(this)) if (layer.stateful) layer.resetStates();
  }

  override countParams(): number {
    if (!this.built) blaming(this.name, () => fail('it is not built, so its weights cannot be counted.'));
    return super.countParams();
  }

  getConfig(): ConfigDict {
    const {name, trainable, batchInputShape, dtype, keras} = this;
    return {
      name,
      trainable,
      ...(batchInputShape && {batchInputShape}),
      ...(dtype && {dtype}),
      ...(keras && {keras}),
    };
  }

  get isDisposed(): boolean {
    return this._refCount === 0;
  }

  protected assertNotDisposed(): void {
    if (this.isDisposed) blaming(this.name, () => fail('it is already disposed.'));
  }

  /** Ends one use of the layer. The last one frees its weights. */
  dispose(): DisposeResult {
    this.assertNotDisposed();
    this._refCount = (this._refCount ?? 1) - 1;
    return {
      refCountAfterDispose: this._refCount,
      numDisposedVariables: this.isDisposed ? this.disposeWeights() : 0,
    };
  }

  /** Frees the layer however many uses it has. */
  discard(): void {
    if (this.isDisposed) return;
    this._refCount = 1;
    this.dispose();
  }

  protected override disposeWeights(): number {
    const held = [...heldLayers<Layer>(this).keys()].filter(
      ({id}) => id > this.id || this.borrowedIds.includes(id),
    );
    return [...this.innerLayers, ...held].reduce(
      (count, layer) => count + (layer.isDisposed ? 0 : layer.dispose().numDisposedVariables),
      super.disposeWeights(),
    );
  }
}

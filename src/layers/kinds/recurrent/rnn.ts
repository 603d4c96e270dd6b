import {fail} from '../../../core/errors.js';
import {dispose, scoped} from '../../../core/scopes.js';
import type {ConfigDict} from '../../../core/serializable.js';
import {Tensor, type Variable} from '../../../core/tensor.js';
import {zeros} from '../../../ops/filling.js';
import {reserve} from '../../engine/allowance.js';
import {blaming} from '../../engine/blame.js';
import {type ArgsFor, BuiltIn, factory, withOptions} from '../../engine/built-in.js';
import type {AnyTensors, SymbolicTensor} from '../../engine/layer.js';
import {extra, flag, neutral, or, whole} from '../../engine/options.js';
import {serialize} from '../../engine/registry.js';
import {
  fits,
  type Kwargs,
  listOf,
  type Mask,
  type Shape,
  shapesOf,
  show,
  unwrap,
} from '../../engine/types.js';
import {type RNNCell, stateShapesOf, stepperOf} from './cell.js';
import {cellOption, outputShapeOf, StackedRNNCells} from './stack.js';
import {runSteps} from './steps.js';

const RNNOptions = withOptions(BuiltIn, () => ({
  returnSequences: flag(false),
  returnState: flag(false),
  goBackwards: flag(false),
  unroll: flag(false),
  zeroOutputForMask: extra(flag(false)),
  numConstants: extra(or(whole, 0)),
  timeMajor: neutral(false),
}));

export type BaseRNNLayerArgs = ArgsFor<typeof RNNOptions> & {
  /** Starts each batch from the states in which the last one ended. It needs a known batch size. */
  stateful?: boolean;
  inputDim?: number;
  inputLength?: number;
};

export type RNNLayerArgs = BaseRNNLayerArgs & {cell: RNNCell | RNNCell[] | ConfigDict};

/** Moves initial states from the keyword arguments to the end of the inputs, where a graph can record them. */
export function withStatesAsInputs(
  inputs: AnyTensors,
  {initialState, ...kwargs}: Kwargs = {},
): [AnyTensors, Kwargs] {
  if (initialState == null) return [inputs, kwargs];
  return [[...listOf<Tensor | SymbolicTensor>(inputs), ...[initialState].flat(2)], kwargs];
}

function isTraceable(cell: RNNCell): boolean {
  return cell.traceable === true && (!(cell instanceof StackedRNNCells) || cell.cells.every(isTraceable));
}

function stepShapeOf([batch, , ...features]: Shape): Shape {
  return [batch, ...features];
}

/** Runs a cell over the steps of sequences. Its inputs are the sequences and, if given, the initial states. */
export class RNN extends RNNOptions {
  static override className = 'RNN';
  override supportsMasking = true;
  readonly cell: RNNCell;
  /** The states between batches. They are variables so that a compiled step can carry them. */
  private carried?: Variable[];
  private sequenceShape?: Shape;

  constructor(args: RNNLayerArgs) {
    super(args);
    const {cell} = args;
    this.cell = Array.isArray(cell)
      ? new StackedRNNCells({cells: cell})
      : blaming(this.name, () => cellOption.read(cell, 'cell'));
    this._stateful = args.stateful ?? false;
    this.activityRegularizer = this.cell.activityRegularizer;
    if (args.inputDim != null)
      this.batchInputShape ??= [args.batchSize ?? null, args.inputLength ?? null, args.inputDim];
    if (!this.trainable_) this.trainable = false;
  }

  override get innerLayers(): RNNCell[] {
    return [this.cell];
  }

  override apply(inputs: AnyTensors, kwargs?: Kwargs): AnyTensors {
    const [all, {constants, ...rest}] = withStatesAsInputs(inputs, kwargs ?? {});
    if (constants == null) return super.apply(all, rest);
    this.numConstants = listOf(constants).length;
    return super.apply([all, constants].flat(), rest);
  }

  protected override assertInputCompatibility(inputs: AnyTensors): void {
    const [{shape}, ...given] = listOf<Tensor | SymbolicTensor>(inputs);
    const rank = 3 + ((this.cell as {rank?: number}).rank ?? 0);
    const built = this.sequenceShape?.map((length, axis) =>
      axis > 1 || (axis === 0 && this.stateful) ? length : null,
    );
    if (
      shape.length < rank ||
      (this.cell instanceof BuiltIn && shape.length > rank) ||
      (built && !fits(shape, built))
    ) {
      fail(
        `it needs an input of ${built ? `shape ${show(built)}` : `rank ${rank}`}, but got ${show(shape)}.`,
      );
    }
    const states = given.slice(0, given.length - this.numConstants);
    if (states.length > 0) this.checkStates(states, shape);
  }

  private checkStates(states: {shape: Shape}[], sequenceShape: Shape): void {
    const wanted = stateShapesOf(this.cell, stepShapeOf(sequenceShape));
    if (states.length === wanted.length && states.every(({shape}, index) => fits(shape, wanted[index])))
      return;
    fail(`its states have the shapes ${show(wanted)}, but got ${show(states.map(({shape}) => shape))}.`);
  }

  protected override buildFor(shape: Shape): void {
    if (this.stateful && shape[0] == null)
      fail("a stateful layer needs a batch size: give its input a 'batchInputShape'.");
    this.sequenceShape = shape;
    this.cell.ensureBuilt(stepShapeOf(shape), '');
    if (!this.stateful) return;
    const shapes = stateShapesOf(this.cell, stepShapeOf(shape)) as number[][];
    for (const stateShape of shapes) reserve('a state', stateShape);
    this.carried = scoped(() => shapes.map((stateShape) => zeros(stateShape).variable(false)));
  }

  override computeOutputShape(inputShape: Shape | Shape[]): Shape | Shape[] {
    const [shape] = shapesOf(inputShape);
    const [batch, ...features] = outputShapeOf(this.cell, stepShapeOf(shape));
    const output = this.returnSequences ? [batch, shape[1], ...features] : [batch, ...features];
    return this.returnState ? [output, ...stateShapesOf(this.cell, stepShapeOf(shape))] : output;
  }

  override computeMask(_inputs: Tensor | Tensor[], mask?: Mask | Mask[]): Mask | Mask[] {
    const output = this.returnSequences ? listOf(mask)[0] : null;
    return this.returnState ? [output, ...this.states.map(() => null)] : output;
  }

  /** Zeros for each state. */
  getInitialState(inputs: Tensor): Tensor[] {
    return stateShapesOf(this.cell, stepShapeOf(inputs.shape)).map((shape) => zeros(shape as number[]));
  }

  protected override forwardAll(
    [x, ...given]: Tensor[],
    {training, mask, masks, initialState}: Kwargs,
  ): Tensor | Tensor[] {
    const constants = given.splice(given.length - this.numConstants);
    const initial =
      given.length > 0 ? given : listOf<Tensor>(initialState ?? this.carried ?? this.getInitialState(x));
    const [output, ...states] = runSteps(stepperOf(this.cell, {training, constants}), x, initial, {
      outputShape: outputShapeOf(this.cell, stepShapeOf(x.shape)) as number[],
      // The JavaScript of a cell that is not traceable may differ from step to step.
      unrolls: this.unroll || !isTraceable(this.cell),
      goBackwards: this.goBackwards,
      returnSequences: this.returnSequences,
      // Keras 3 does not hand its input's mask to a layer that is also given states.
      mask: this.keras === 3 && given.length > 0 && masks ? null : listOf<Mask>(mask)[0],
      masked: this.zeroOutputForMask ? 'zeros' : this.keras ? 'lastOutput' : 'firstState',
      isTidy: !training,
    });
    this.carried?.forEach((variable, index) => variable.assign(states[index]));
    return unwrap(this.returnState ? [output, ...states] : [output]);
  }

  /** The states of a stateful layer, and nulls for any other. */
  get states(): Tensor[] {
    return this.carried ?? listOf(this.cell.stateSize).map(() => null as unknown as Tensor);
  }

  set states(states: Tensor[]) {
    this.resetStates(states);
  }

  getStates(): Tensor[] {
    return this.states;
  }

  setStates(states: Tensor[]): void {
    this.resetStates(states);
  }

  /** Sets the states of a stateful layer, by default to zeros. */
  override resetStates(states?: Tensor | Tensor[], _training?: boolean): void {
    blaming(this.name, () => {
      const {carried, sequenceShape} = this;
      if (!carried || !sequenceShape) fail('only a stateful layer that is built has states.');
      const given = states == null ? undefined : listOf(states);
      if (given?.some((state) => !(state instanceof Tensor))) fail('its states must be tensors.');
      if (given) this.checkStates(given, sequenceShape);
      scoped(() =>
        carried.forEach((variable, index) => variable.assign(given?.[index] ?? zeros(variable.shape))),
      );
    });
  }

  /** False in a layer such as LSTM, which makes its cell from its own arguments. */
  protected get savesCell(): boolean {
    return true;
  }

  override unknownOptions(args: object): string[] {
    const {cell} = this;
    const ofCell = cell instanceof BuiltIn ? cell.unknownOptions(args) : [];
    return super
      .unknownOptions(args)
      .filter((name) => ofCell.includes(name) && name !== 'cell' && name !== 'stateful');
  }

  override getConfig(): ConfigDict {
    const config = {...this.cell.getConfig(), ...super.getConfig(), stateful: this.stateful};
    return this.savesCell ? {...config, cell: serialize(this.cell)} : config;
  }

  protected override disposeWeights(): number {
    dispose(this.carried);
    return super.disposeWeights();
  }
}

/** A recurrent layer that makes its cell from its own arguments. */
export function withCell<CellArgs>(
  Cell: new (args: CellArgs) => RNNCell,
): Omit<typeof RNN, 'prototype'> & (new (args: BaseRNNLayerArgs & CellArgs) => RNN) {
  return class extends RNN {
    constructor(args: BaseRNNLayerArgs & CellArgs) {
      super({...args, cell: new Cell({...args, weights: undefined, trainable: true})});
    }

    protected override get savesCell(): boolean {
      return false;
    }
  };
}

/** Runs a cell, or a stack of them, over sequences. */
export const rnn = factory(RNN);

import {fail} from '../../../core/errors.js';
import type {ConfigDict, SerializableConstructor} from '../../../core/serializable.js';
import type {Tensor} from '../../../core/tensor.js';
import {add, mul} from '../../../ops/arithmetic.js';
import {concat} from '../../../ops/joining.js';
import {reverse} from '../../../ops/movement.js';
import {type ArgsFor, BuiltIn, factory, withOptions} from '../../engine/built-in.js';
import {layerOption} from '../../engine/layer-option.js';
import type {AnyTensors} from '../../engine/layer.js';
import {choice, extra, maybe} from '../../engine/options.js';
import {type Kwargs, listOf, type Mask, type Shape, shapesOf, unwrap} from '../../engine/types.js';
import {writeWeights} from '../../engine/weight-holder.js';
import {RNN, withStatesAsInputs} from './rnn.js';

const recurrentLayer = layerOption<RNN>('a recurrent layer', (layer) => layer instanceof RNN);
const mergeMode = choice('concat', 'sum', 'mul', 'ave');

const BidirectionalOptions = withOptions(BuiltIn, () => ({
  /** With null, both outputs are returned. */
  mergeMode: {
    read: (mode: Parameters<typeof mergeMode.read>[0], name: string) =>
      mode === null ? null : mergeMode.read(mode, name),
  },
  layer: recurrentLayer,
  backwardLayer: extra(maybe(recurrentLayer)),
}));

export class Bidirectional extends BidirectionalOptions {
  static override className = 'Bidirectional';
  override supportsMasking = true;
  readonly forwardLayer: RNN;
  declare backwardLayer: RNN;
  readonly returnSequences = this.layer.returnSequences;
  readonly returnState = this.layer.returnState;
  private readonly hasOwnBackwardLayer: boolean;

  constructor(args: ArgsFor<typeof BidirectionalOptions>) {
    super(args);
    const {layer} = this;
    const copy = (source: RNN, direction: string, changes: ConfigDict = {}): RNN => {
      const cls = source.constructor as SerializableConstructor<RNN>;
      const name = `${direction}_${source.name.replace(new RegExp(`^${direction}_`), '')}`;
      // Keras's two directions give zeros at masked steps, whatever the wrapped layer says.
      const zeros = this.keras && {zeroOutputForMask: source.returnSequences};
      return cls.fromConfig(cls, {...source.getConfig(), ...zeros, ...changes, name});
    };
    this.hasOwnBackwardLayer = this.backwardLayer != null;
    this.forwardLayer = copy(layer, 'forward');
    this.backwardLayer = this.backwardLayer
      ? copy(this.backwardLayer, 'backward')
      : copy(layer, 'backward', {goBackwards: !layer.goBackwards});
    if (layer.batchInputShape) this.batchInputShape ??= layer.batchInputShape;
    if (!this.trainable_) this.trainable = false;
  }

  override get innerLayers(): RNN[] {
    return [this.forwardLayer, this.backwardLayer];
  }

  override getWeights(): Tensor[] {
    return this.innerLayers.flatMap((layer) => layer.getWeights());
  }

  override setWeights(values: Tensor[]): void {
    writeWeights(
      this.name,
      this.innerLayers.flatMap(({weights}) => weights),
      values,
    );
  }

  override apply(inputs: AnyTensors, kwargs?: Kwargs): AnyTensors {
    return super.apply(...withStatesAsInputs(inputs, kwargs ?? {}));
  }

  protected override buildFor(shape: Shape): void {
    for (const layer of this.innerLayers) layer.ensureBuilt(shape);
  }

  override computeOutputShape(inputShape: Shape | Shape[]): Shape | Shape[] {
    const [[forward, ...forwardStates], [backward, ...backwardStates]] = this.innerLayers.map((layer) =>
      shapesOf(layer.computeOutputShape(shapesOf(inputShape)[0])),
    );
    const joined = forward.with(-1, (forward.at(-1) as number) + (backward.at(-1) as number));
    const outputs =
      this.mergeMode === null ? [forward, backward] : [this.mergeMode === 'concat' ? joined : forward];
    return unwrap([...outputs, ...forwardStates, ...backwardStates]);
  }

  override computeMask(_inputs: Tensor | Tensor[], mask?: Mask | Mask[]): Mask | Mask[] {
    const [first] = this.returnSequences ? listOf(mask) : [null];
    const states = this.returnState ? this.innerLayers.flatMap((layer) => layer.states.map(() => null)) : [];
    return unwrap([first, ...(this.mergeMode === null ? [first] : []), ...states]);
  }

  protected override forwardAll(
    [x, ...given]: Tensor[],
    {initialState, ...kwargs}: Kwargs,
  ): Tensor | Tensor[] {
    const states: Tensor[] = initialState ?? given;
    if (states.length % 2 !== 0) fail('it needs the initial states of both directions.');
    const half = states.length / 2;
    const [[forward, ...forwardStates], [reversed, ...backwardStates]] = this.innerLayers.map(
      (layer, index) =>
        listOf(
          layer.apply([x, ...states.slice(index * half, (index + 1) * half)], kwargs) as Tensor | Tensor[],
        ),
    );
    const backward = this.returnSequences ? reverse(reversed, 1) : reversed;
    return unwrap([...this.merge(forward, backward), ...forwardStates, ...backwardStates]);
  }

  private merge(forward: Tensor, backward: Tensor): Tensor[] {
    const {mergeMode: mode} = this;
    if (mode === null) return [forward, backward];
    if (mode === 'concat') return [concat([forward, backward], -1)];
    if (mode === 'mul') return [mul(forward, backward)];
    return [mode === 'sum' ? add(forward, backward) : mul(add(forward, backward), 0.5)];
  }

  override getConfig(): ConfigDict {
    // The config is that of the layer that the two were copied from.
    if (this.keras) this.layer.trainable = this.forwardLayer.trainable;
    const {backwardLayer, ...config} = super.getConfig();
    return this.hasOwnBackwardLayer ? {...config, backwardLayer} : config;
  }
}

/** Runs a recurrent layer over sequences in both directions, and merges the outputs. */
export const bidirectional = factory(Bidirectional);

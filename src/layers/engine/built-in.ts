import {fail} from '../../core/errors.js';
import {scoped} from '../../core/scopes.js';
import type {ConfigDict, ConfigDictValue} from '../../core/serializable.js';
import type {Tensor} from '../../core/tensor.js';
import type {Constraint} from '../weights/constraints.js';
import type {Initializer} from '../weights/initializers.js';
import type {Regularizer} from '../weights/regularizers.js';
import {penalize} from './activity.js';
import {blaming} from './blame.js';
import {addFacts} from './facts.js';
import {Layer, type LayerArgs} from './layer.js';
import type {ArgsOf, OptionTable, SettingsOf} from './options.js';
import {type Kwargs, listOf, type RegularizerFn, type Shape, shapesOf, show} from './types.js';
import type {LayerVariable} from './variable.js';

export interface BuiltInArgs extends LayerArgs {
  /** Behave as this version of Keras does where TensorFlow.js differs from it. Keras files set it. */
  keras?: 2 | 3;
}

const COMMON_ARGS = [
  'name',
  'trainable',
  'inputShape',
  'batchInputShape',
  'batchSize',
  'dtype',
  'inputDType',
  'inputDim',
  'inputLength',
  'weights',
  'keras',
];

/** The base of Tenon's own layers, whose options come from a table. */
export class BuiltIn extends Layer {
  declare static className: string;
  /** The number of spatial axes, in a family of layers that differ by it. */
  static rank = 0;
  readonly rank: number;
  override traceable = true;
  /** The options of this layer's class. */
  readonly options: OptionTable = {};
  /** False where integers and booleans are not turned into floats first. */
  protected needsFloats = true;

  constructor(args: BuiltInArgs = {}) {
    super(args);
    this.rank = new.target.rank;
    if (args.keras) this.keras = args.keras;
  }

  override get isUserDefined(): boolean {
    return this.call !== BuiltIn.prototype.call;
  }

  /** What a layer of one input computes. */
  protected forward(x: Tensor, _kwargs: Kwargs): Tensor | Tensor[] {
    return x;
  }

  /** What a layer of several inputs computes. */
  protected forwardAll(inputs: Tensor[], kwargs: Kwargs): Tensor | Tensor[] {
    if (inputs.length !== 1) fail(`it takes one input, but got ${inputs.length}.`);
    return this.forward(inputs[0], kwargs);
  }

  /** The output shape of a layer of one input. */
  protected outputShapeFor(shape: Shape): Shape | Shape[] {
    return shape;
  }

  /** Makes the weights of a layer of one input. */
  protected buildFor(_shape: Shape): void {
    // Most layers have none.
  }

  override build(inputShape: Shape | Shape[]): void {
    this.buildFor(shapesOf(inputShape)[0]);
    this.built = true;
  }

  override computeOutputShape(inputShape: Shape | Shape[]): Shape | Shape[] {
    const shapes = shapesOf(inputShape);
    if (shapes.length !== 1) fail(`it takes one input, but got ${shapes.length}.`);
    return this.outputShapeFor(shapes[0]);
  }

  override call(inputs: Tensor | Tensor[], kwargs: Kwargs = {}): Tensor | Tensor[] {
    return scoped(() => {
      this.invokeCallHook(inputs, kwargs);
      const list = listOf(inputs).map((x) =>
        this.needsFloats && x.dtype !== 'float32' ? x.cast('float32') : x,
      );
      const result = this.forwardAll(list, kwargs);
      const [output] = listOf(result);
      const {activityRegularizer} = this;
      if (activityRegularizer) penalize(() => activityRegularizer.apply(output), output.shape[0]);
      return result;
    });
  }

  /** Makes a weight by the options that start with `prefix`, such as `kernelInitializer`. */
  protected addConfiguredWeight(name: string, shape: Shape, prefix = name, trainable = true): LayerVariable {
    const setting = (suffix: string): unknown => this.setting(prefix + suffix);
    const initializer = setting('Initializer') as Initializer;
    const regularizer = setting('Regularizer') as Regularizer;
    return this.addWeight(
      name,
      shape,
      'float32',
      initializer,
      regularizer,
      trainable,
      setting('Constraint') as Constraint,
    );
  }

  private setting(name: string): unknown {
    return (this as unknown as Record<string, unknown>)[name];
  }

  override addLoss(losses: RegularizerFn | RegularizerFn[]): void {
    this.traceable = false;
    super.addLoss(losses);
  }

  override describeForCompiler(facts: unknown[]): boolean {
    let isOwnCode = !this.isUserDefined && !Object.hasOwn(this, 'apply');
    for (const name in this.options) {
      const value = this.setting(name) as {apply?: unknown; traceable?: boolean} | undefined;
      // Initializers never run in a step.
      if (value == null || name.endsWith('Initializer')) facts.push(value);
      else if (typeof value === 'function' || value.apply) {
        // Activations, regularizers and constraints may be the user's.
        isOwnCode &&= value.traceable === true;
        addFacts(facts, value);
      } else if (Array.isArray(value)) addFacts(facts, value);
      else facts.push(value);
    }
    return isOwnCode && super.describeForCompiler(facts);
  }

  /** The arguments with a value that this layer does not know. */
  unknownOptions(args: object): string[] {
    const isKnown = (name: string): boolean =>
      Object.hasOwn(this.options, name) || COMMON_ARGS.includes(name);
    return Object.entries(args).flatMap(([name, value]) => (value == null || isKnown(name) ? [] : [name]));
  }

  override getConfig(): ConfigDict {
    const config: ConfigDict = {};
    for (const [name, option] of Object.entries(this.options)) {
      const written = (value: unknown): ConfigDictValue =>
        (option.write ? option.write(value) : value) as ConfigDictValue;
      const value = written(this.setting(name));
      const isDefault =
        option.isExtra &&
        show(value ?? null) === show(written(option.read(undefined as never, name)) ?? null);
      if (!isDefault) config[name] = value;
    }
    return {...config, ...super.getConfig()};
  }
}

/** A class of layers that are `Instance`s and take `Args`. */
export type LayerClass<Args, Instance> = Omit<typeof BuiltIn, 'prototype'> & (new (args: Args) => Instance);

/** The arguments of a class of layers. */
export type ArgsFor<Class> = Class extends new (args: infer Args) => unknown ? NonNullable<Args> : never;

/** A base class that reads the options of a table from its arguments, keeps each as a field, and saves them. */
export function withOptions<Args, Instance extends BuiltIn, Table extends OptionTable>(
  Base: abstract new (args: Args) => Instance,
  table: (rank: number) => Table,
): LayerClass<NonNullable<Args> & ArgsOf<Table>, Instance & SettingsOf<Table>> {
  return class extends (Base as unknown as typeof BuiltIn) {
    constructor(args: BuiltInArgs = {}) {
      super(args);
      for (const [name, option] of Object.entries(table(this.rank))) {
        this.options[name] = option;
        const given = (args as Record<string, never>)[name];
        Object.assign(this, {[name]: blaming(this.name, () => option.read(given, name))});
      }
    }
  } as never;
}

/** The function that makes a class's layers. As in TensorFlow.js it goes on past an unknown option, but it says so. */
export function factory<Args, Instance extends BuiltIn>(
  Class: new (args: Args) => Instance,
): (...args: object extends Args ? [args?: Args] : [args: Args]) => Instance {
  return (args = {} as Args) => {
    const layer = new Class(args ?? ({} as Args));
    for (const name of layer.unknownOptions(args ?? {})) {
      console.warn(`Layer '${layer.name}': a ${layer.getClassName()} has no option '${name}'.`);
    }
    return layer;
  };
}

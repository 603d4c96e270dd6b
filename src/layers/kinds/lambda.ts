import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import type {ConfigDict} from '../../core/serializable.js';
import type {Tensor} from '../../core/tensor.js';
import {blaming} from '../engine/blame.js';
import {type ArgsFor, BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {givenFunction} from '../engine/given-functions.js';
import type {AnyTensors} from '../engine/layer.js';
import {checked, or} from '../engine/options.js';
import type {Serialized} from '../engine/registry.js';
import {type Kwargs, listOf, type Shape, shapesOf, unwrap} from '../engine/types.js';
import {shapesByTrial, trialInput} from './operations/probed.js';
import {withoutValues} from './operations/shapes-only.js';

/** It gets one tensor or a list, as the layer does, and the layer's `arguments`. */
export type LambdaFunction = ((inputs: never, args: Kwargs) => Tensor | Tensor[]) & {traceable?: boolean};

const LambdaOptions = withOptions(BuiltIn, () => ({
  arguments: or(
    checked<ConfigDict>('an object', (value) => typeof value === 'object'),
    {},
  ),
}));

/** A layer that is a function of tensors. A file holds only its name. */
export class Lambda extends LambdaOptions {
  static override className = 'Lambda';
  protected override needsFloats = false;
  private readonly compute: LambdaFunction;
  private dtypes: DataType[] = [];
  private readonly functionName?: string;

  constructor(args: ArgsFor<typeof LambdaOptions> & {function: LambdaFunction}) {
    super(args);
    const {function: given, mask} = args as unknown as {function: unknown; mask?: unknown};
    const named = (given as Serialized | undefined)?.config ?? given;
    this.functionName = typeof named === 'string' ? named : undefined;
    this.compute = blaming(this.name, () => {
      if (mask != null) fail("a Lambda with a 'mask' is not supported.");
      return typeof given === 'function'
        ? (given as LambdaFunction)
        : givenFunction(
            'a Lambda holds Python code, or JavaScript that no file keeps',
            this.name,
            ...listOf(this.functionName ?? []),
          );
    });
    this.traceable = this.compute.traceable === true;
  }

  /** The rest describe Python's function, and the shape that is found here by calling this one. */
  override unknownOptions(args: object): string[] {
    return super.unknownOptions(args).filter((name) => !/^(function|module|outputShape|mask)/.test(name));
  }

  override getConfig(): ConfigDict {
    return {...super.getConfig(), function: this.functionName ?? null};
  }

  override apply(inputs: AnyTensors, kwargs?: Kwargs): AnyTensors {
    if (!this.built) this.dtypes = listOf<{dtype: DataType}>(inputs).map((input) => input?.dtype);
    return super.apply(inputs, kwargs);
  }

  protected override forwardAll(inputs: Tensor[]): Tensor | Tensor[] {
    return this.compute(unwrap(inputs) as never, this.arguments);
  }

  override computeOutputShape(inputShape: Shape | Shape[]): Shape | Shape[] {
    return shapesByTrial((trial) =>
      withoutValues(() => {
        const inputs = shapesOf(inputShape).map((shape, at) => trialInput(shape, trial, this.dtypes[at]));
        return listOf(this.forwardAll(inputs)).map(({shape}) => shape);
      }),
    );
  }
}

/** A layer that is a function of tensors. To open a saved model, give the function again in the option `lambdas`. */
export const lambda = factory(Lambda);

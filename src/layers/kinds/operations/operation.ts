import {fail} from '../../../core/errors.js';
import type {ConfigDict, ConfigDictValue} from '../../../core/serializable.js';
import type {Tensor} from '../../../core/tensor.js';
import {tensor} from '../../../ops/creation.js';
import {zeros} from '../../../ops/filling.js';
import {BuiltIn, withOptions} from '../../engine/built-in.js';
import {checked, text} from '../../engine/options.js';
import {listOf, type Shape, shapesOf, show, unwrap} from '../../engine/types.js';
import {withoutValues} from './shapes-only.js';
import {dtypeOf, type Operator, OPERATORS} from './table.js';

/** A call's arguments, where `{input: n, dtype}` stands for the layer's nth input and `{values, dtype}` for a constant. */
export interface OperationArguments extends ConfigDict {
  positional: ConfigDictValue[];
  named: ConfigDict;
}

/** Two lengths to try for each unknown one. They are long, so that slices and splits behave as they will later. */
const TRIAL_LENGTHS = [48, 96];

/** A node of a Keras graph that is a function and not a layer, such as `x + y`, `x[:, 0]` or `ops.mean(x)`. */
export class Operation extends withOptions(BuiltIn, () => ({
  kind: text,
  opArguments: checked<OperationArguments>(
    'an object of arguments',
    ({positional, named}) => Array.isArray(positional) && named != null,
  ),
})) {
  static override className = 'Operation';
  protected override needsFloats = false;

  private get operator(): Operator {
    const {kind} = this;
    return Object.hasOwn(OPERATORS, kind) ? OPERATORS[kind] : fail(`Unknown layer or operation '${kind}'.`);
  }

  /** The arguments in the order of the operator's parameters. */
  private ordered(): unknown[] {
    const positional: unknown[] = [...this.opArguments.positional];
    const named = new Map(Object.entries(this.opArguments.named).filter(([, value]) => value != null));
    const values = this.operator.parameters.split(' ').map((alternatives, index) => {
      // An operation's config may hold a parameter that comes before those of its call.
      const name = alternatives
        .split('|')
        .find((one) => named.has(one) && (index > 0 || one === 'subscripts' || positional.length === 0));
      const value = name ? named.get(name) : positional.shift();
      named.delete(name ?? '');
      return value;
    });
    const [unknown] = [
      ...[...named].filter(([name, value]) => value !== false && !(name === 'axis' && value === -1)),
      ...positional.filter((value) => value != null),
    ];
    return unknown == null
      ? values
      : fail(`the operation '${this.kind}' does not support the argument ${show(unknown)}.`);
  }

  protected override forwardAll(inputs: Tensor[]): Tensor | Tensor[] {
    const resolve = (value: unknown): unknown => {
      if (Array.isArray(value)) return value.map(resolve);
      const {
        input,
        values,
        dtype = 'float32',
      } = Object(value) as {input?: number; values?: number[]; dtype?: string};
      if (input != null)
        return 'dtype' in (value as object) ? inputs[input].cast(dtypeOf(dtype)) : inputs[input];
      return values == null ? value : tensor(values, undefined, dtypeOf(dtype));
    };
    const args = this.ordered().map(
      (value) => resolve(value) ?? (this.kind === 'getItem' ? null : undefined),
    );
    return this.operator.compute(...(args as never[]));
  }

  /** Runs on shapes alone. A length that changes with the unknown ones is unknown too. */
  override computeOutputShape(inputShape: Shape | Shape[]): Shape | Shape[] {
    const [first, second] = TRIAL_LENGTHS.map((length, trial) =>
      withoutValues(() => {
        const inputs = shapesOf(inputShape).map((shape) =>
          zeros(shape.map((known, axis) => known ?? (axis === 0 ? trial + 2 : length))),
        );
        return listOf(this.forwardAll(inputs)).map(({shape}) => shape);
      }),
    );
    return unwrap(
      first.map((shape, index) =>
        shape.map((length, axis) => (length === second[index][axis] ? length : null)),
      ),
    );
  }
}

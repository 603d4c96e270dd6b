import {fail} from '../../../core/errors.js';
import {type ConfigDict, type ConfigDictValue, SerializationMap} from '../../../core/serializable.js';
import type {Tensor} from '../../../core/tensor.js';
import {tensor} from '../../../ops/creation.js';
import {blaming} from '../../engine/blame.js';
import {withOptions} from '../../engine/built-in.js';
import {checked, text} from '../../engine/options.js';
import {listOf, show} from '../../engine/types.js';
import {as, dtypeOf, type Operator, type OperatorGroup, valuesIn} from './operator.js';
import {Probed} from './probed.js';
import {OPERATORS} from './table.js';

/** A call's arguments, where `{input: n, dtype}` stands for the layer's nth input and `{values, dtype}` for a constant. */
export interface OperationArguments extends ConfigDict {
  positional: ConfigDictValue[];
  named: ConfigDict;
}

const wellFormed = checked<OperationArguments>(
  'an object of arguments',
  ({positional, named}) => Array.isArray(positional) && named != null,
);

/** JSON has no infinities, so a config holds them as `{infinity: sign}`. */
function copied(
  given: OperationArguments,
  convert: (value: {infinity?: number} | null) => unknown,
): OperationArguments {
  const copy = (value: unknown): unknown => {
    const own = convert(value as null);
    if (own !== value || typeof value !== 'object' || !value) return own;
    return Array.isArray(value)
      ? value.map(copy)
      : Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copy(member)]));
  };
  return copy(given) as OperationArguments;
}

const opArguments: typeof wellFormed = {
  read: (given, name) =>
    copied(wellFormed.read(given, name), (value) => (value?.infinity ? value.infinity / 0 : value)),
  write: (given) =>
    copied(given, (value) =>
      typeof value === 'number' && !Number.isFinite(value) ? {infinity: Math.sign(value)} : value,
    ),
};

/** Other names of functions. */
const RENAMED: Record<string, string> = {
  trueDivide: 'divide',
  truediv: 'divide',
  realdiv: 'divide',
  floordiv: 'floorDivide',
  floorDiv: 'floorDivide',
  floormod: 'mod',
  pow: 'power',
  getitem: 'getItem',
  concat: 'concatenate',
  clipByValue: 'clip',
  silu: 'swish',
  hardSilu: 'hardSwish',
  hardSigmoid: 'hardSigmoid6',
  amax: 'max',
  amin: 'min',
  variance: 'var',
  eq: 'equal',
  ne: 'notEqual',
  reverse: 'flip',
  copy: 'identity',
  convertToTensor: 'identity',
  'tf.split': 'splitBySize',
};

/** The name of the operator that serves a kind. One of TensorFlow's that has none of its own is as in Keras. */
export function operatorNamed(kind: string): [name: string, operator: Operator] {
  const classes = Object.values(SerializationMap.getMap().classNameMap);
  const groups = classes.map(([Class]) => (Class as Partial<OperatorGroup>).operators?.() ?? {});
  const shared = kind.replace(/^tf\./, '');
  for (const written of [kind, shared]) {
    const name = Object.hasOwn(RENAMED, written) ? RENAMED[written] : written;
    const found = [...(written === kind ? groups : []), OPERATORS].find((table) =>
      Object.hasOwn(table, name),
    );
    if (found) return [name, found[name]];
  }
  return fail(`Unknown layer or operation '${kind}'.`);
}

/** A node of a Keras graph that is a function and not a layer, such as `x + y`, `x[:, 0]` or `ops.mean(x)`. */
export class Operation extends withOptions(Probed, () => ({
  kind: text,
  opArguments,
})) {
  static override className = 'Operation';
  readonly #found = blaming(this.name, () => operatorNamed(this.kind));

  /** The arguments in the order of the operator's parameters. */
  ordered(): unknown[] {
    const positional: unknown[] = [...this.opArguments.positional];
    const named = new Map(Object.entries(this.opArguments.named).filter(([, value]) => value != null));
    const values = this.#found[1].parameters.split(' ').map((alternatives, index) => {
      // An operation's config may hold a parameter that comes before those of its call.
      const name = alternatives
        .split(/\W/)
        .find(
          (one) =>
            named.has(one) && (index > 0 || /^(subscripts|equation)$/.test(one) || positional.length === 0),
        );
      const value = name ? named.get(name) : positional.shift();
      named.delete(name ?? '');
      return value;
    });
    const [unknown] = [
      ...[...named].filter(
        ([name, value]) => value !== false && value !== '' && !(name === 'axis' && value === -1),
      ),
      ...positional.filter((value) => value != null && value !== false),
    ];
    return unknown == null
      ? values
      : fail(`the operation '${this.kind}' does not support the argument ${show(unknown)}.`);
  }

  private argumentsFor(inputs: (Tensor | undefined)[]): never[] {
    const resolve = (value: unknown): unknown => {
      if (typeof value !== 'object' || !value) return value;
      if (Array.isArray(value)) return value.map(resolve);
      const {input, values, dtype} = value as {input?: number; values?: number[]; dtype?: string};
      if (input != null) return inputs[input] && as(inputs[input], dtype);
      if (values != null) return tensor(values, undefined, dtypeOf(dtype ?? 'float32'));
      return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, resolve(member)]));
    };
    const [name, {parameters}] = this.#found;
    return this.ordered().map((value, at) => {
      const given = resolve(value) ?? (name === 'getItem' ? null : undefined);
      return (/^\w/.test(parameters.split(' ')[at]) ? valuesIn(given) : given) as never;
    });
  }

  protected override forwardAll(inputs: Tensor[]): Tensor | Tensor[] {
    return this.#found[1].compute(...this.argumentsFor(inputs));
  }

  protected get readsShapes(): boolean {
    return /^(tf\.)?(shape|size|rank|ndim)$/.test(this.kind);
  }

  protected targetShape(known: (Tensor | undefined)[]): number[] | undefined {
    return this.#found[0] === 'reshape' ? listOf(this.argumentsFor(known)[1]) : undefined;
  }
}

// Keras's ways to write one call of a layer, as one form.
import {fail} from '../../core/errors.js';
import type {ConfigDict, ConfigDictValue} from '../../core/serializable.js';
import {listOf, show, unwrap} from '../engine/types.js';
import {isReference, type Reference} from '../models/graph-config.js';

/** A call's arguments. Tensors among them are references, whose fourth member may hold their dtype. */
export interface Call {
  args: ConfigDictValue[];
  kwargs: ConfigDict;
}

/** A value without the wrappers in which Keras writes tensors, tuples, slices and arrays. */
export function plain(value: unknown): ConfigDictValue {
  if (Array.isArray(value)) return value.map(plain);
  if (typeof value !== 'object' || !value) return value as ConfigDictValue;
  const {className, config, items} = value as {className?: string; config: ConfigDict; items?: unknown};
  if (className === '__keras_tensor__')
    return [
      ...(config.kerasHistory as Reference).slice(0, 3),
      {dtype: config.dtype ?? null},
    ] as ConfigDictValue;
  if (className === '__numpy__' || className === '__tensor__')
    return {values: config.value, dtype: config.dtype};
  if (className === '__tuple__') return plain(items ?? config.value);
  if (className === '__slice__') return config;
  if (className === '__ellipsis__') return 'ellipsis';
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, plain(member)]));
}

/** The tensors in lists and dictionaries, in the order in which Keras flattens them. */
export function flatReferences(value: unknown): Reference[] {
  if (isReference(value) || isConstant(value)) return [value as Reference];
  if (Array.isArray(value)) return value.flatMap(flatReferences);
  if (typeof value !== 'object' || !value) return [];
  return Object.keys(value)
    .sort()
    .flatMap((key) => flatReferences((value as ConfigDict)[key]));
}

/** Keras 2 writes a constant among a call's tensors as one more of them. */
export function isConstant(value: unknown): value is ConfigDictValue[] {
  return Array.isArray(value) && value[0] === '_CONSTANT_VALUE';
}

export function callOf(node: unknown): Call {
  const written = plain(node);
  if (typeof written === 'object' && written && 'args' in written) {
    return {args: listOf(written.args), kwargs: (written.kwargs ?? {}) as ConfigDict};
  }
  // Keras 2 writes only the first argument, and the keyword arguments after each of its tensors.
  const references = flatReferences(written);
  if (references.length === 0) fail(`its inbound node holds no tensor: ${show(node)}.`);
  // Constants may stand in lists of their own.
  const nested = (value: ConfigDictValue): ConfigDictValue =>
    isReference(value) || isConstant(value)
      ? (value as ConfigDictValue[]).slice(0, 3)
      : listOf(value).map(nested);
  const bare = references.some(isConstant) ? nested(written) : unwrap(references.map(nested as never));
  return {args: [bare as ConfigDictValue], kwargs: references[0][3] ?? {}};
}

/** The keyword arguments that are a layer's inputs, in their order. */
const INPUT_NAMES = ['inputs', 'sequences', 'x', 'query', 'value', 'key'];

/** The arguments, and the members of lists of them, that are not tensors of the graph. */
export function constantsIn(args: ConfigDictValue[]): ConfigDictValue[] {
  const members = args.flatMap((value) => (Array.isArray(value) && !isReference(value) ? value : [value]));
  return members.filter(
    (value) => value != null && (isConstant(value) || flatReferences(value).length === 0),
  );
}

function withoutDtypes(value: ConfigDictValue): ConfigDictValue {
  return isReference(value)
    ? (value.slice(0, 3) as ConfigDictValue)
    : Array.isArray(value)
      ? value.map(withoutDtypes)
      : value;
}

/** A layer's call as an inbound node. */
export function inboundNode({args, kwargs}: Call, isKeras3: boolean): ConfigDictValue {
  const stray = constantsIn(args)[0];
  if (stray != null) fail(`it is called with the constant ${show(stray)}, which is not supported.`);
  const inputs = flatReferences([args, INPUT_NAMES.map((name) => kwargs[name])]);
  // Keras 3 records a value for `training` in every call, and overrides it in every run.
  const isKept = (name: string): boolean => !INPUT_NAMES.includes(name) && !(isKeras3 && name === 'training');
  const kept = Object.entries(kwargs).filter(
    ([name, value]) => isKept(name) && [value].flat().some((member) => member != null),
  );
  const named = Object.fromEntries(kept.map(([name, value]) => [name, withoutDtypes(value)]));
  return inputs.map(([name, node, tensor]) => [name, node, tensor, named]);
}

import {fail} from '../core/errors.js';
import type {Attributes} from './attributes.js';
import type {Executor} from './executor.js';
import {attributesOf, type Node} from './graph.js';

/** Notes of TensorFlow's tools, the number of inputs, and the format that every op has unless it says otherwise. */
const NEUTRAL = /^(_|N=|data_format=NHWC$)/;

/**
 * Calls an executor, and refuses any attribute that it has not read. Types need no reading, since the inputs carry
 * them. Nor do zero, false and empty values: an executor reads or `ignores` each attribute with another default.
 */
export function honouringAttributes<T>(
  node: Node,
  {ignores = []}: Executor,
  call: (attrs: Attributes) => T,
): T {
  const attrs = attributesOf(node);
  const unread = new Map<string | symbol, unknown>(Object.entries(attrs));
  const get = (_: unknown, name: keyof Attributes): unknown => (unread.delete(name), attrs[name]);
  const result = call(new Proxy<Attributes>(attrs, {get}));
  for (const [name, value] of unread as Map<string, unknown>) {
    const {type, list} = node.rawAttrs[name];
    const setting = `${name}=${value}`;
    const isSet = Array.isArray(value) ? value.length > 0 : value;
    if (
      isSet &&
      !type &&
      !list?.type?.length &&
      !NEUTRAL.test(setting) &&
      !ignores.includes(name) &&
      !ignores.includes(setting)
    )
      fail(`its attribute ${setting} is not supported.`);
  }
  return result;
}

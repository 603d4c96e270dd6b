import {fail} from '../core/errors.js';
import type {Context, Executor} from './executor.js';
import type {Node} from './graph.js';

/**
 * Calls an executor, and refuses any attribute that it has not read. Zero, false and empty values need no reading:
 * an executor reads or `ignores` each attribute with another default.
 */
export function honouringAttributes<T>(
  node: Node,
  {ignores = []}: Executor,
  {isHarmless}: Context,
  call: (attrs: object) => T,
): T {
  const unread = new Map<string | symbol, unknown>(Object.entries(node.attrs));
  const get = (attrs: object, name: never): unknown => (unread.delete(name), attrs[name]);
  const result = call(new Proxy(node.attrs, {get}));
  for (const [name, value] of unread as Map<string, unknown>) {
    const setting = `${name}=${value}`;
    const isSet = Array.isArray(value) ? value.length > 0 : value;
    if (isSet && !ignores.includes(name) && !ignores.includes(setting) && !isHarmless?.(node, name, setting))
      fail(`its attribute ${setting} is not supported.`);
  }
  return result;
}

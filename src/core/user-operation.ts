import {fail} from './errors.js';
import {op as namedOp} from './operation.js';

/** What `op` adds to the name of the function that it returns. */
export const OP_SCOPE_SUFFIX = '__op';

/** Makes an op of the one function in an object, as in `op({swish_})`: its temporaries are disposed. */
export function op<T extends (...args: never[]) => unknown>(f: Record<string, T>): T {
  const entries = Object.entries(f);
  if (entries.length !== 1) fail(`op: give it an object with one function, not ${entries.length}.`);
  const [[key, body]] = entries;
  const name = key.replace(/_$/, '');
  // As one list, the arguments reach the function as they are, nulls too.
  const call = namedOp(name, (args: never[]) => body(...args));
  return Object.defineProperty((...args: never[]) => call(args), 'name', {
    value: name + OP_SCOPE_SUFFIX,
  }) as T;
}

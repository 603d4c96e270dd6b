import {running} from './errors.js';
import {endScope, startScope} from './scopes.js';
import {state} from './state.js';
import {Tensor} from './tensor.js';

/**
 * Makes a function a public op. Its temporaries are disposed, also when it throws; its errors start with its
 * name; null stands for an argument that is left out; and if it returns a tensor that it was given, the caller
 * gets a clone that it may dispose.
 */
export function op<F extends (...args: never[]) => unknown>(name: string, body: F): F {
  const wrapped = (...args: never[]): unknown => {
    const outer = running.operation;
    const firstNewId = state.nextTensorId;
    let result: unknown;
    for (let index = 0; index < args.length; index++)
      if (args[index] === null) args[index] = undefined as never;
    running.operation ??= name;
    startScope();
    try {
      result = body(...args);
      if (result instanceof Tensor && result.id < firstNewId) result = result.clone();
      return result;
    } finally {
      endScope(result);
      running.operation = outer;
    }
  };
  return Object.defineProperty(wrapped, 'name', {value: name}) as F;
}

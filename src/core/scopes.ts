import {isTypedArray} from './dtypes.js';
import {fail} from './errors.js';
import {state} from './state.js';
import {isAnyTensor, registeredVariables, Tensor} from './tensor.js';
import type {TensorContainer} from './types.js';

/** The tensors in a value, at any depth of arrays and objects. */
export function tensorsIn(container: unknown): Tensor[] {
  if (container instanceof Tensor) return [container];
  const tensors: Tensor[] = [];
  // A set visits what is added while it is iterated, and each member once.
  const reached = new Set([container]);
  for (const value of reached) {
    if (isAnyTensor(value)) tensors.push(value);
    else if (typeof value === 'object' && value && !isTypedArray(value)) {
      for (const member of Object.values(value)) if (typeof member === 'object') reached.add(member);
    }
  }
  return tensors;
}

/** Opens a scope. Tensors made from now on are disposed when it ends. */
export function startScope(): void {
  state.scopeStarts.push(state.tracked.length);
}

/** Closes the innermost scope. The tensors in `result` pass to the scope around it. */
export function endScope(result?: unknown): void {
  const {tracked, scopeStarts} = state;
  const start = scopeStarts.pop() ?? tracked.length;
  const returned = result instanceof Tensor ? undefined : new Set<unknown>(tensorsIn(result));
  let end = start;
  for (let index = start; index < tracked.length; index++) {
    const tensor = tracked[index];
    if (tensor.kept) continue;
    if (tensor !== result && !returned?.has(tensor)) tensor.dispose();
    else if (scopeStarts.length > 0) tracked[end++] = tensor;
  }
  while (tracked.length > end) tracked.pop();
}

/** Runs a function in a scope. Library code uses this where the result is not a `TensorContainer`. */
export function scoped<T>(action: () => T): T {
  let result: T | undefined;
  startScope();
  try {
    return (result = action());
  } finally {
    endScope(result);
  }
}

/**
 * Runs a function, and then disposes the tensors that it made but did not return or `keep`.
 * @example
 * const before = tf.memory().numTensors;
 * const y = tf.tidy(() => tf.scalar(2).square().add(1));
 * tf.memory().numTensors - before; // 1
 * y.dispose();
 */
export function tidy<T extends TensorContainer>(nameOrFn: string | (() => T), fn?: () => T): T {
  const action = fn ?? nameOrFn;
  if (typeof action !== 'function' || (fn && typeof nameOrFn !== 'string')) {
    fail('tidy: give it a function, or a name and a function.');
  }
  const result = scoped(action);
  if (result instanceof Promise)
    console.error('tidy: it ends before an async function does, so it cannot clean up after one.');
  return result;
}

/** Exempts a tensor from `tidy`. */
export function keep<T extends Tensor>(tensor: T): T {
  tensor.kept = true;
  return tensor;
}

/** Disposes every tensor in a value. */
export function dispose(container: TensorContainer): void {
  for (const tensor of tensorsIn(container)) tensor.dispose();
}

/** Disposes every variable. */
export function disposeVariables(): void {
  for (const variable of Object.values(registeredVariables)) variable.dispose();
  state.programs?.sweep();
}

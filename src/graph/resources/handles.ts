// Tables, arrays and lists pass along a graph's edges as handles: scalars that hold their number.
import {fail} from '../../core/errors.js';
import {type Tensor, tensorOf} from '../../core/tensor.js';
import type {Resources, Run} from '../executor.js';
import {number} from '../values.js';

type Resource = {dispose(): void};

let nextHandle = 0;

export function handleTensor(handle: number): Tensor {
  return tensorOf(Int32Array.of(handle), [], 'int32');
}

/** Gives a resource to a run or a model, which disposes it, and returns its number. */
export function addResource(resources: Resources, resource: Resource): number {
  nextHandle = (nextHandle + 1) % 2 ** 31;
  resources.set(nextHandle, resource);
  return nextHandle;
}

/** The resource behind a handle, which must be of this class. */
export function resourceOf<T extends Resource>(
  handle: Tensor,
  kind: (abstract new (...args: never[]) => T) & {description: string},
  run: Run,
): T {
  const id = number(handle);
  const resource = run.resources.get(id) ?? run.context.resources.get(id);
  return resource instanceof kind ? resource : fail(`its input is not the handle of a ${kind.description}.`);
}

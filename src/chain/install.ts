import {Tensor} from '../core/tensor.js';

/** Makes each function a method of `Tensor` that passes the tensor as its first argument. */
export function installMethods(methods: Record<string, (...args: never[]) => unknown>): void {
  for (const [name, method] of Object.entries(methods)) {
    Object.assign(Tensor.prototype, {
      [name](this: Tensor, ...args: never[]): unknown {
        return method(this as never, ...args);
      },
    });
  }
}

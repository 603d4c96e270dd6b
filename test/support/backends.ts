import * as tf from 'tenonjs';
import {afterEach, beforeEach, describe, expect} from 'vitest';

/** The backends that run in every Node.js process. */
export const BACKENDS = ['cpu', 'wasm'];

/** Declares the tests once for each backend. Each test runs in a scope, and fails if a tensor outlives it. */
export function describeBackends(name: string, declare: (backend: string) => void, backends = BACKENDS) {
  describe.each(backends)(`${name} on %s`, (backend) => {
    let before: number;
    beforeEach(async () => {
      expect(await tf.setBackend(backend)).toBe(true);
      before = tf.memory().numTensors;
      tf.engine().startScope();
    });
    afterEach(() => {
      tf.engine().endScope();
      tf.disposeVariables();
      expect(tf.memory().numTensors, 'tensors left behind').toBeLessThanOrEqual(before);
    });
    declare(backend);
  });
}

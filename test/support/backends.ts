import * as tf from 'tenonjs';
import {afterEach, beforeEach, describe, expect} from 'vitest';
import {watchForLeaks} from './leaks.js';

/** The backends that run in every Node.js process. */
export const BACKENDS = ['cpu', 'wasm'];

/**
 * Declares the tests once for each backend. Each test runs in a scope, which frees its own tensors. It fails if the
 * library leaves others there, or if a tensor outlives the scope. Dispose a result that the test never looks at.
 */
export function describeBackends(name: string, declare: (backend: string) => void, backends = BACKENDS) {
  describe.each(backends)(`${name} on %s`, (backend) => {
    let before: number;
    let findLeaks: () => string[];
    beforeEach(async () => {
      expect(await tf.setBackend(backend)).toBe(true);
      before = tf.memory().numTensors;
      tf.engine().startScope();
      findLeaks = watchForLeaks();
    });
    afterEach(() => {
      const leaks = new Set(findLeaks());
      tf.engine().endScope();
      tf.disposeVariables();
      expect([...leaks].slice(0, 5).join('; '), 'tensors that the test never used').toBe('');
      expect(tf.memory().numTensors, 'tensors left behind').toBeLessThanOrEqual(before);
    });
    declare(backend);
  });
}

import * as tf from 'tenonjs';
import {getThreadsCount, setThreadsCount} from 'tenonjs/backend/wasm';
import {awaitThreads} from './witness.js';

export async function multiplyOnThreads(wanted: number) {
  await tf.setBackend('wasm');
  setThreadsCount(wanted);
  await awaitThreads(getThreadsCount());
  return {
    count: getThreadsCount(),
    product: tf.mean(tf.matMul(tf.ones([300, 300]), tf.ones([300, 300]))).arraySync(),
  };
}

/** As iOS does, refuses a memory whose maximum is above that many GiB. */
export function refuseMemoryAbove(gibibytes: number) {
  WebAssembly.Memory = new Proxy(WebAssembly.Memory, {
    construct(Memory, [limits]) {
      if (limits.maximum > gibibytes * 2 ** 14) throw new RangeError('Out of memory');
      return new Memory(limits);
    },
  });
}

export async function addAnywhere() {
  tf.removeBackend('webgl');
  tf.removeBackend('webgpu');
  await tf.ready();
  return {sum: tf.add(1, 2).arraySync(), backend: tf.getBackend()};
}

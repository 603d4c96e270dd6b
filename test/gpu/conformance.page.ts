import * as tf from 'tenonjs';
import {compareWithCpu} from '../conformance/compare.js';

/** How each kernel whose name matches differs from cpu. No tensor is too small for a shader here. */
export async function differences(backend: string, pattern: string, rounds: number) {
  tf.env().set('GPU_HOST_THRESHOLD', 0);
  const names = tf.getKernelsForBackend('cpu').map(({kernelName}) => kernelName);
  const found: string[] = [];
  for (const name of names.filter((each) => new RegExp(pattern).test(each))) {
    if (!(await tf.setBackend(backend))) throw new Error(`${backend} does not start.`);
    await compareWithCpu(name, backend, rounds).catch((error) => found.push(error.message));
  }
  return found;
}

import * as tf from 'tenonjs';

export {differences, extremes, largeDifferences, use} from '../gpu/scenarios.page.js';
export {multiplyOnThreads} from '../wasm/threads.page.js';

/** (1 + 2^-12)² − 1 keeps its last term, 2^-24, only if the product is not rounded before the sum. */
export async function fusesMultiplyAdd() {
  await tf.setBackend('wasm');
  const near = 1 + 2 ** -12;
  const [sum] = tf.matMul(tf.tile([[-1, near]], [8, 1]), tf.tile([[1], [near]], [1, 8])).dataSync();
  return sum !== 2 ** -11;
}

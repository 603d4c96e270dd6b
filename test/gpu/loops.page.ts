// Compiled loops on the backend that is in use.
import * as tf from 'tenonjs';
import {observePrograms} from '../../src/compiler/compile.js';
import {firstDifference} from '../support/closeness.js';

const {layers} = tf;
const read = (tensors: tf.Tensor[]) => Promise.all(tensors.map((x) => x.data()));

const STACKS = {
  lstm: () => [layers.lstm({units: 5})],
  gru: () => [
    layers.masking({}),
    layers.bidirectional({layer: layers.gru({units: 4, returnSequences: true})}),
  ],
};

/** Where a compiled layer's output and gradients differ from those of cpu's eager steps, and how many loops ran. */
export async function recurrentDifferences(backend: string, kind: keyof typeof STACKS) {
  const model = tf.sequential({layers: [layers.inputLayer({inputShape: [6, 4]}), ...STACKS[kind]()]});
  const variables = model.trainableWeights.map((weight) => weight.read() as tf.Variable);
  const differentiate = (x: tf.Tensor) => {
    const loss = () => (model.apply(x) as tf.Tensor).square().sum() as tf.Scalar;
    return [model.apply(x) as tf.Tensor, ...Object.values(tf.variableGrads(loss, variables).grads)];
  };
  const jitted = tf.jit(differentiate);
  const differences = [];
  let loops = 0;
  observePrograms({onRun: ({program}) => (loops += program.calls.filter(({loop}) => loop).length)});
  await tf.setBackend('cpu');
  const inputs = [1, 2].map((seed) => {
    const isKept = tf.randomUniform([3, 6, 1], 0, 1, 'float32', seed).greater(0.3);
    return tf.randomNormal([3, 6, 4], 0, 1, 'float32', seed).mul(isKept);
  });
  const expected = await Promise.all(inputs.map((x) => read(differentiate(x))));
  await tf.setBackend(backend);
  for (const [run, x] of inputs.entries()) {
    const actual = await read(jitted(x));
    differences.push(
      ...expected[run].flatMap((values, at) => firstDifference(actual[at], values, 1e-4) ?? []),
    );
  }
  observePrograms();
  return {differences, loops};
}

/** The distinct values that a graph gives for rows of 1, 2 and 3, and how often its last run ran a compiled product. */
export async function runGraph({weightData, ...artifacts}: any) {
  const model = tf.loadGraphModelSync({...artifacts, weightData: Uint8Array.from(weightData).buffer});
  const values = [];
  let products = 0;
  observePrograms({
    onRun: ({program}) =>
      (products += program.calls.filter((call) => call.kernelName === 'BatchMatMul').length),
  });
  for (const start of [1, 2, 3]) {
    products = 0;
    const y = (await model.executeAsync(tf.fill([1, 40], start))) as tf.Tensor;
    values.push(...new Set(await y.data()));
  }
  observePrograms();
  return {values, products};
}

// A kernel that shows which threads did its tasks.
import * as tf from 'tenonjs';
import {setThreadsCount} from 'tenonjs/backend/wasm';
import {isEqual, plus} from '../../src/codegen/dims.js';
import type {FunctionBuilder} from '../../src/codegen/function-builder.js';
import {implement} from '../../src/backends/wasm/forms.js';
import {kernel} from '../../src/core/contract.js';

/** Writes each task's workspace address, which differs between threads. With `stalls`, a worker never ends its task. */
function emitWitness(fn: FunctionBuilder, {out}: any, stalls: boolean) {
  const spins = fn.variable(0);
  fn.tasks((task) => {
    const own = fn.workspace.address;
    // Task 0 is always the main thread's, and every other task takes long enough for a worker to join in.
    fn.repeat(100_000, () => spins.set(plus(spins, out.loadInt())));
    out.at(task).storeInt(stalls ? plus(task, 1) : own);
    fn.workspace.storeInt(spins);
    if (stalls) {
      fn.when(isEqual(fn.start, 0), () => out.at(1000).storeInt(own));
      fn.when(
        isEqual(own, out.at(1000).loadInt()),
        () => undefined,
        () => fn.doWhile(() => undefined, 1),
      );
    }
  });
}

const Witness = kernel<object, {stalls: boolean}>('Witness', () => ({shape: [1001], dtype: 'int32'}));
tf.registerKernel(
  implement(Witness, (_, {stalls}, out, launcher) =>
    launcher.launch(emitWitness, stalls, {out}, {tasks: 1000, cost: 2e8, workspace: 1}),
  ),
);
export const witness = (stalls = false) =>
  tf.tidy(() => (tf.engine().runKernel('Witness', {}, {stalls}) as tf.Tensor).dataSync()).subarray(0, 1000);

/** Returns once that many threads have been seen at work. */
export async function awaitThreads(count: number) {
  setThreadsCount(count);
  for (let tries = 0; new Set(witness()).size < count; tries++) {
    if (tries > 300) throw new Error(`Fewer than ${count} threads work.`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

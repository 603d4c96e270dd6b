// Runs in Chromium: one network on Tenon, TensorFlow.js and LiteRT.js, in turn.
import * as litert from '@litertjs/core';
import * as tfjs from '@tensorflow/tfjs';
import * as tfjsWasm from '@tensorflow/tfjs-backend-wasm';
import * as tenon from 'tenonjs';
import {setThreadsCount} from 'tenonjs/backend/wasm';
import {timeInTurn} from '../statistics.mjs';

let threadsCount;

export async function start(threads) {
  threadsCount = threads;
  setThreadsCount(threads);
  tenon.env().set('COMPILE_AFTER_RUNS', 0);
  tfjs.env().set('WASM_HAS_MULTITHREAD_SUPPORT', threads > 1);
  tfjsWasm.setThreadsCount(threads);
  tfjsWasm.setWasmPaths('/peers/@tensorflow/tfjs-backend-wasm/dist/');
  if (!(await tfjs.setBackend('wasm')) || !(await tenon.setBackend('wasm')))
    throw new Error('A wasm backend cannot start.');
  await litert.loadLiteRt('/peers/@litertjs/core/wasm/', {threads: threads > 1});
}

// Each runtime is timed from values in a typed array to its outputs in typed arrays.

async function prepareGraph(tf, url, values, {shape, dtype}) {
  const model = await tf.loadGraphModel(url);
  const run = () => {
    const input = tf.tensor(values, shape, dtype);
    const outputs = [model.execute(input)].flat();
    const results = outputs.map((output) => ({shape: output.shape, values: output.dataSync()}));
    tf.dispose([input, outputs]);
    return results;
  };
  return {run, dispose: () => model.dispose()};
}

async function prepareTwin(url, values, {shape}) {
  const model = await litert.loadAndCompile(url, {
    accelerator: 'wasm',
    cpuOptions: {numThreads: threadsCount},
  });
  const run = async () => {
    const input = new litert.Tensor(values, shape);
    const outputs = await model.run(input);
    const results = outputs.map((output) => output.toTypedArray());
    for (const tensor of [input, ...outputs]) tensor.delete();
    return results;
  };
  return {run, dispose: () => model.delete()};
}

let runtimes = [];

/** Loads a model everywhere, and gives the outputs of TensorFlow.js and of Tenon. */
export async function load({url, twinUrl, input, pixels}) {
  for (const runtime of runtimes) runtime.dispose();
  const values = (input.dtype === 'int32' ? Int32Array : Float32Array).from(pixels);
  runtimes = [await prepareGraph(tfjs, url, values, input), await prepareGraph(tenon, url, values, input)];
  if (twinUrl) runtimes.push(await prepareTwin(twinUrl, values, input));
  return runtimes.slice(0, 2).map(({run}) => run());
}

export function time(seconds) {
  return timeInTurn(
    runtimes.map(({run}) => run),
    seconds,
  );
}

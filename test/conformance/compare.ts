// Runs anywhere, so that browsers can check their backends with it.
import * as tf from 'tenonjs/core';
import {firstDifference} from '../support/closeness.js';
import * as cases from './cases/all.js';
import {type CaseMaker, Draw, type KernelCase, type TensorData} from './draw.js';

export function caseMakerOf(kernelName: string): CaseMaker {
  const maker = (cases as Record<string, CaseMaker>)[kernelName];
  if (!maker) throw new Error(`No case is exported as ${kernelName} in test/conformance/cases.`);
  return maker;
}

export function toTensor({shape, dtype, values}: TensorData): tf.Tensor {
  if (dtype === 'complex64')
    return tf.engine().makeTensor(new Float32Array(values as number[]), shape, dtype);
  return tf.tensor(values as number[], shape, dtype);
}

/** The inputs of a case in the form that `runKernel` takes. */
export function mapCaseInputs<T>({inputs}: KernelCase, convert: (data: TensorData, name: string) => T) {
  if (Array.isArray(inputs)) return inputs.map((data, index) => convert(data, `${index}`));
  return Object.fromEntries(
    Object.entries(inputs).flatMap(([name, data]) => (data ? [[name, convert(data, name)]] : [])),
  );
}

/** A case's outputs on the active backend. It fails if the kernel leaks or changes an input. */
export async function runCase(kernelName: string, call: KernelCase): Promise<TensorData[]> {
  const before = [tf.memory().numTensors, tf.memory().numDataBuffers];
  const inputs = mapCaseInputs(call, toTensor);
  let outputs: tf.Tensor[] = [];
  let results: TensorData[];
  try {
    outputs = [tf.engine().runKernel(kernelName, inputs, call.attrs)].flat();
    results = await Promise.all(
      outputs.map(async (y) => ({
        shape: y.shape,
        dtype: y.dtype,
        values: Array.from<number>(await y.data()),
      })),
    );
    for (const [name, x] of Object.entries<tf.Tensor>(inputs)) {
      const change = firstDifference(await x.data(), (call.inputs as any)[name].values, 1e-6);
      if (change) throw new Error(`The input '${name}' changed: ${change}.`);
    }
  } finally {
    tf.dispose([inputs, outputs]);
  }
  // The counts may fall, as a program that an earlier test dropped is collected.
  const after = [tf.memory().numTensors, tf.memory().numDataBuffers];
  if (after.some((count, at) => count > before[at]))
    throw new Error(`The kernel leaks: tensors and buffers went from ${before} to ${after}.`);
  return results;
}

/** A case without its values, for messages. */
export function describeCase(call: KernelCase) {
  return JSON.stringify({
    inputs: mapCaseInputs(call, ({dtype, shape}) => `${dtype}[${shape}]`),
    attrs: call.attrs,
  });
}

/** Throws unless a backend gives what cpu gives on `rounds` seeded cases of a kernel. */
export async function compareWithCpu(kernelName: string, backend: string, rounds: number) {
  for (let round = 0; round < rounds; round++) {
    const call = caseMakerOf(kernelName)(new Draw(`${kernelName} ${round}`));
    try {
      await tf.setBackend('cpu');
      const expected = await runCase(kernelName, call);
      await tf.setBackend(backend);
      const actual = await runCase(kernelName, call);
      const specs = (outputs: TensorData[]) =>
        outputs.map(({dtype, shape}) => `${dtype}[${shape}]`).join(' ');
      if (specs(actual) !== specs(expected))
        throw new Error(`The outputs are ${specs(actual)} in place of ${specs(expected)}.`);
      expected.forEach(({dtype, values}, index) => {
        const tolerance = dtype === 'float32' || dtype === 'complex64' ? (call.tolerance ?? 1e-5) : 0;
        const difference = firstDifference(actual[index].values, values, tolerance);
        if (difference) throw new Error(`In output ${index}, ${difference}.`);
      });
    } catch (cause) {
      const message = `${kernelName} on ${tf.getBackend()}, round ${round}: ${(cause as Error).message} ${describeCase(call)}`;
      throw new Error(message, {cause});
    }
  }
}

// Compares a model's outputs with TensorFlow Lite's, in Node.js or in a page.
import * as tf from 'tenonjs';

export interface Value {
  shape: number[];
  dtype: tf.DataType;
  values: (number | string)[];
  /** If given, `values` has only every so many, and `peak` is the largest of all. */
  step?: number;
  peak?: number;
}

export interface Case {
  name: string;
  /** In base 64. */
  file: string;
  runs: {inputs: Record<string, Value>; outputs: Record<string, Value> | Value[]}[];
  /** For floats and 16-bit quantized values, as a part of an output's largest value. */
  tolerance?: number;
  /** How far quantized values may be off. */
  steps?: number;
  /** Each run starts from the state that the one before has left. */
  isStateful?: boolean;
}

export function bytesOf({file}: Pick<Case, 'file'>): Uint8Array {
  return Uint8Array.from(atob(file), (byte) => byte.charCodeAt(0));
}

export function toTensor({shape, dtype, values}: Value): tf.Tensor {
  return tf.tensor(values as number[], shape, dtype);
}

async function differenceOf(
  actual: tf.Tensor,
  expected: Value,
  port: tf.GraphModel['outputs'][0] | undefined,
  near: Partial<Case>,
) {
  const {shape, dtype, values, step = 1} = expected;
  if (`${actual.dtype}[${actual.shape}]` !== `${dtype}[${shape}]`)
    return `${actual.dtype}[${actual.shape}] in place of ${dtype}[${shape}]`;
  const peak =
    expected.peak ?? values.reduce<number>((most, value) => Math.max(most, Math.abs(Number(value))), 0);
  const isFine =
    dtype === 'float32' || dtype === 'complex64' || (port?.quantization && port.declaredType === 'int16');
  const bound = isFine ? (near.tolerance ?? 1e-4) * peak : port?.quantization ? (near.steps ?? 0) : 0;
  const found = await actual.data();
  const at = values.findIndex(
    (value, index) =>
      !(value === found[index * step] || Math.abs(Number(value) - found[index * step]) <= bound),
  );
  return at < 0 ? undefined : `element ${at * step} is ${found[at * step]} in place of ${values[at]}`;
}

/** Runs a case interpreted, as it is compiled and compiled, and describes each difference and leak. */
export async function differencesOf(
  each: Omit<Case, 'file'>,
  source: Uint8Array | string,
  passes = 3,
): Promise<string[]> {
  const before = tf.memory().numTensors;
  const model = await tf.loadGraphModel(source);
  const differences = [];
  try {
    for (let pass = 0; pass < passes; pass++) {
      if (each.isStateful) model.resetStates();
      for (const [run, {inputs, outputs}] of each.runs.entries()) {
        const feeds = Object.entries(inputs).map(
          ([name, value]) => [model.inputNodes[Number(name)] ?? name, toTensor(value)] as const,
        );
        const names = Array.isArray(outputs) ? model.outputNodes : Object.keys(outputs);
        if (!names[0].includes('/') && `${names}` !== `${model.outputNodes}`)
          differences.push(`${each.name} has the outputs ${model.outputNodes}`);
        const isSync = pass !== 1 && tf.getBackend() !== 'webgpu';
        const results = [
          await model[isSync ? 'execute' : 'executeAsync'](Object.fromEntries(feeds), names),
        ].flat();
        for (const [at, expected] of Object.values(outputs).entries()) {
          const port = model.outputs.find(({name}) => name === names[at]);
          const difference = await differenceOf(results[at], expected, port, each);
          if (difference)
            differences.push(`${each.name}, pass ${pass}, run ${run}, ${names[at]}: ${difference}`);
        }
        tf.dispose([results, feeds.map(([, tensor]) => tensor)]);
      }
    }
  } finally {
    model.dispose();
  }
  const left = tf.memory().numTensors - before;
  return left === 0 ? differences : [...differences, `${each.name} leaves ${left} tensors`];
}

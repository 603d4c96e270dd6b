// ONNX Runtime, which gives the expected values.
import {requirePeer} from '../../../peers/index.mjs';
import {ARRAYS, type Value} from './build.js';

const ort = requirePeer('onnxruntime-node');
ort.env.logLevel = 'error';

/** What ONNX Runtime gives for a file, in the order of its outputs. */
export async function runInPeer(file: Uint8Array | string, feeds: Record<string, Value>): Promise<Value[]> {
  const session = await ort.InferenceSession.create(file, {
    logSeverityLevel: 4,
    intraOpNumThreads: 1,
    graphOptimizationLevel: 'disabled',
  });
  try {
    const tensors = Object.entries(feeds).map(([name, {type, shape, values}]) => {
      const data =
        type === 'string'
          ? values
          : ARRAYS[type].from(Array.from(values, /int64/.test(type) ? BigInt : (Number as any)));
      return [name, new ort.Tensor(type, data, shape)];
    });
    const outputs = await session.run(Object.fromEntries(tensors), {logSeverityLevel: 4});
    return session.outputNames.map((name) => {
      const {type, dims, data} = outputs[name];
      return {type, shape: [...dims], values: type === 'string' ? data : Array.from(data, Number)};
    });
  } finally {
    await session.release();
  }
}

/** How a result differs from the expected one, if it does. `slack` is how far it may be from a value. */
export function differenceOf(
  actual: Pick<Value, 'shape' | 'values'>,
  expected: Value,
  slack: (value: number) => number,
): string | undefined {
  if (`${actual.shape}` !== `${expected.shape}`)
    return `the shape is [${actual.shape}], not [${expected.shape}]`;
  const isExact = !expected.type.includes('float');
  const at = Array.from(expected.values).findIndex((wanted: any, index) => {
    const found = (expected.type === 'bool' ? Number(actual.values[index]) : actual.values[index]) as number;
    return !(
      found === wanted ||
      Object.is(found, wanted) ||
      (!isExact && Math.abs(found - wanted) <= slack(wanted) && Number.isFinite(wanted))
    );
  });
  return at < 0 ? undefined : `element ${at} is ${actual.values[at]}, not ${expected.values[at]}`;
}

// ONNX's own node tests, from conda-forge's `onnx` 1.20 in the prefix `TENON_ONNX`.
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {decodeModel, decodeTensor} from '../../src/formats/onnx/schema.js';
import {take} from '../graph/build.js';
import {ARRAYS, TYPES, type Value} from './onnx/build.js';
import failures from './onnx/node-failures.json';
import {differenceOf, runInPeer} from './onnx/peer.js';
import {toTensor} from './onnx/running.js';

const COUNTED = ['float32', 'int64', 'int32', 'int8', 'uint8', 'bool'] as const;

/** ONNX's own tolerance, with room for float32 near zero. */
const slack = (value: number) => 1e-5 + 1e-3 * Math.abs(value);

function readValue(path: string): Value {
  const {dataType, dims = [], rawData = new Uint8Array(), integers, runs} = decodeTensor(readFileSync(path));
  const type = COUNTED.find((name) => TYPES[name] === dataType);
  const bytes = new Uint8Array(runs?.[0] ?? rawData);
  return {type, shape: dims, values: integers ?? (type && new ARRAYS[type](bytes.buffer))};
}

/** A test, unless it has values that are not tensors of the counted types. */
function readCase(folder: string) {
  const file = readFileSync(join(folder, 'model.onnx'));
  const {input = [], output} = decodeModel(file).graph;
  const isCounted = ({type}) => COUNTED.some((name) => TYPES[name] === type.tensor?.elemType);
  if (![...input, ...output].every(isCounted)) return undefined;
  const read = (name: string) => readValue(join(folder, 'test_data_set_0', `${name}.pb`));
  return {
    file,
    feeds: Object.fromEntries(input.map(({name}, index) => [name, read(`input_${index}`)])),
    expected: output
      .map((_, index) => read(`output_${index}`))
      .map((each) => ({...each, values: Array.from(each.values, Number)})),
  };
}

function faultOf(outputs: Pick<Value, 'shape' | 'values'>[], expected: Value[]) {
  return expected.map((each, index) => differenceOf(outputs[index], each, slack)).find(Boolean);
}

/** The first run is interpreted, and the second compiled. */
async function faultOfTenon({file, feeds, expected}: ReturnType<typeof readCase>) {
  const model = await tf.loadGraphModel(file);
  const inputs = Object.values(feeds).map(toTensor);
  try {
    return faultOf(take(model.execute(inputs)), expected) ?? faultOf(take(model.execute(inputs)), expected);
  } finally {
    model.dispose();
    tf.dispose(inputs);
  }
}

const {TENON_ONNX, CI} = process.env;

test.skipIf(!TENON_ONNX && !CI)(
  'of the node tests that ONNX Runtime passes, only the listed ones fail',
  {timeout: 900_000},
  async () => {
    const tests = 'site-packages/onnx/backend/test/data/node';
    const root = readdirSync(join(TENON_ONNX, 'lib'))
      .map((python) => join(TENON_ONNX, 'lib', python, tests))
      .find(existsSync);
    const faults = new Map<string, string>();
    let count = 0;
    for (const name of readdirSync(root)) {
      const given = readCase(join(root, name));
      if (
        !given ||
        (await runInPeer(given.file, given.feeds).then((outputs) => faultOf(outputs, given.expected), String))
      )
        continue;
      count++;
      const fault = await faultOfTenon(given).catch(String);
      if (fault) faults.set(name, fault);
    }
    console.log(`${count - faults.size} of the ${count} node tests that onnxruntime-node passes`);
    const listed = Object.values(failures).flat() as string[];
    expect(
      [...faults]
        .filter(([name]) => !listed.includes(name))
        .map((entry) => entry.join(': '))
        .join('\n'),
    ).toBe('');
    expect(
      listed.filter((name) => !faults.has(name)),
      'listed, but passing',
    ).toEqual([]);
    expect(count).toBeGreaterThan(1200);
    expect(tf.memory().numTensors).toBe(0);
  },
);

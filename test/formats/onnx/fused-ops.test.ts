// The quantized, transformer and fused ops against ONNX Runtime. `SEEDS=200` draws more calls.
import {expect, test} from 'vitest';
import {Draw} from '../../conformance/draw.js';
import type {Value} from './build.js';
import {type Call, modelOf} from './cases/drawing.js';
import {PRODUCT_CASES} from './cases/products.js';
import {TRANSFORMER_CASES} from './cases/transformers.js';
import {differenceOf, runInPeer} from './peer.js';
import {runEveryWay} from './running.js';

const SEEDS = Number(process.env.SEEDS ?? 8);

function faultOf(
  actual: Pick<Value, 'shape' | 'values'>,
  expected: Value,
  {tolerance = 2e-5, nearTies}: Call,
) {
  const wanted = expected.values as number[];
  const peak = wanted.reduce((most, value) => Math.max(most, Math.abs(value)), 0.1);
  if (!nearTies) return differenceOf(actual, expected, () => tolerance * peak);
  const others = wanted.filter((value, at) => value !== actual.values[at]).length;
  return differenceOf(actual, {...expected, type: 'float32'}, () =>
    Number(others <= Math.ceil(nearTies * wanted.length)),
  );
}

test.each(Object.entries({...TRANSFORMER_CASES, ...PRODUCT_CASES}))(
  '%s agrees with ONNX Runtime',
  async (op, drawCall) => {
    const faults: string[] = [];
    for (let seed = 0; seed < SEEDS; seed++) {
      const draw = new Draw(`${op} ${seed}`);
      const call = drawCall(draw);
      const {file, feeds} = modelOf(draw, op, call);
      const fault = await Promise.all([runInPeer(file, feeds), runEveryWay(file, feeds)]).then(
        ([expected, runs]) =>
          runs.flatMap((outputs) =>
            expected.flatMap(
              (each, at) => faultOf(outputs[at], each, call)?.concat(` in output ${at}`) ?? [],
            ),
          )[0],
        String,
      );
      const inputs = call.inputs.map((value) => (value ? `${value.type}[${value.shape}]` : '-'));
      if (fault) faults.push(`seed ${seed}: ${fault} for ${inputs.join(' ')} ${JSON.stringify(call.attrs)}`);
    }
    expect(faults.join('\n')).toBe('');
  },
);

import {expect} from 'vitest';
import {type Model, node, onnxFile, type Value} from './build.js';
import {differenceOf, runInPeer} from './peer.js';
import {runEveryWay} from './running.js';

/** Checks every way of running a file against ONNX Runtime, within 1e-4 of each output's largest finite value. */
export async function expectLikePeer(file: Uint8Array, feeds: Record<string, Value>, expected?: Value[]) {
  expected ??= await runInPeer(file, feeds);
  for (const outputs of await runEveryWay(file, feeds)) {
    expected.forEach((output, index) => {
      const largest = (output.values as number[])
        .filter(Number.isFinite)
        .reduce((most, value) => Math.max(most, Math.abs(value)), 0.01);
      expect(
        differenceOf(outputs[index], output, () => 1e-4 * largest),
        `output ${index}`,
      ).toBeUndefined();
      expect(outputs[index].dtype).toBe(
        output.type.includes('int') ? 'int32' : output.type.includes('float') ? 'float32' : output.type,
      );
    });
  }
}

/** A call of one op. Its first input is fed, and the others are weights. */
export interface Call {
  op: string;
  inputs: (Value | undefined)[];
  attrs?: Record<string, unknown>;
  outputs?: number;
  opset?: number;
}

export function modelOf({
  op,
  inputs,
  attrs,
  outputs = 1,
  opset,
}: Call): [file: Uint8Array, feeds: Record<string, Value>] {
  const [x] = inputs;
  const names = inputs.map((input, index) => (input ? `x${index}` : '-'));
  const results = Array.from({length: outputs}, (_, index) => `y${index}`);
  const weights = Object.fromEntries(
    inputs.map((input, index) => [names[index], input]).filter(([, input], index) => input && index > 0),
  );
  const model: Model = {
    opset,
    inputs: {x0: {type: x.type}},
    outputs: results,
    weights,
    nodes: [node(op, names.join(' '), results.join(' '), attrs)],
  };
  return [onnxFile(model), {x0: x}];
}

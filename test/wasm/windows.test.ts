// Compiled programs know their shapes and carry epilogues, so they run other code than the conformance suite does.
import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {caseMakerOf, describeCase, mapCaseInputs, toTensor} from '../conformance/compare.js';
import {Draw} from '../conformance/draw.js';
import {describeBackends} from '../support/backends.js';
import {firstDifference} from '../support/closeness.js';

const ROUNDS = Number(process.env.ROUNDS ?? 12);

const kernelNames = tf
  .getKernelsForBackend('wasm')
  .map(({kernelName}) => kernelName)
  .filter((name) => /Pool|Depthwise.*Backprop|Dilation|LRN|Resize|Transform|Rotate/.test(name));

describeBackends(
  'a compiled window, with a bias, a residual and an activation after it,',
  () => {
    it.each(kernelNames)('gives what eager calls give: %s', (name) => {
      for (let round = 0; round < ROUNDS; round++) {
        const draw = new Draw(`${name} ${round}`);
        const call = caseMakerOf(name)(draw);
        const named = mapCaseInputs(call, toTensor) as Record<string, tf.Tensor>;
        const kernel = (inputs: tf.Tensor[]) =>
          [
            tf
              .engine()
              .runKernel(
                name,
                Object.fromEntries(Object.keys(named).map((key, at) => [key, inputs[at]])),
                call.attrs,
              ),
          ].flat();
        const {shape} = kernel(Object.values(named))[0];
        const program = (bias: tf.Tensor, residual: tf.Tensor, ...inputs: tf.Tensor[]) => {
          const [y, ...others] = kernel(inputs);
          return [round % 2 ? y : tf.leakyRelu(tf.add(tf.add(y, bias), residual)), ...others];
        };
        const args = [
          ...[shape.slice(-1), shape].map((each) => toTensor(draw.tensor(each))),
          ...Object.values(named),
        ] as [tf.Tensor, tf.Tensor];
        const compiled = tf.jit(program);
        const expected = program(...args);
        compiled(...args).forEach((y, index) =>
          expect(
            firstDifference(y.dataSync(), expected[index].dataSync(), 1e-5),
            describeCase(call),
          ).toBeUndefined(),
        );
        compiled.dispose();
      }
    });
  },
  ['wasm'],
);

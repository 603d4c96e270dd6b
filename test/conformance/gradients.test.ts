import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {gradients} from '../../src/core/gradient-registry.js';
import {describeBackends} from '../support/backends.js';
import {caseMakerOf, describeCase, mapCaseInputs, toTensor} from './compare.js';
import {Draw, type KernelCase, type TensorData} from './draw.js';

const ROUNDS = 6;
const STEP = 2 ** -9;
const PROBES = 6;

const isSmooth = ({dtype}: {dtype: string}) => dtype === 'float32' || dtype === 'complex64';

/** Checks the gradient of a weighted sum of one output by one input against central differences. */
function checkInput(kernelName: string, call: KernelCase, name: string, x: TensorData, draw: Draw) {
  const outputsAt = (value: tf.Tensor) => {
    const inputs = mapCaseInputs(call, (data, other) => (other === name ? value : toTensor(data)));
    return [tf.engine().runKernel(kernelName, inputs, call.attrs)].flat();
  };
  outputsAt(toTensor(x)).forEach((output, which) => {
    if (!isSmooth(output) || output.size === 0) return;
    const weights = draw.tensor(output.shape, output.dtype, {low: -1, high: 1});
    const analytic = tf
      .grad((value) => outputsAt(value)[which])(toTensor(x), toTensor(weights))
      .dataSync();
    for (const at of draw.shuffle([...x.values.keys()]).slice(0, PROBES)) {
      const shifted = (step: number) => {
        const values = x.values.map((value, index) => (index === at ? (value as number) + step : value));
        return outputsAt(toTensor({...x, values}))[which].dataSync();
      };
      const [above, below] = [shifted(STEP), shifted(-STEP)];
      let [numeric, noise] = [0, 0];
      weights.values.forEach((weight, index) => {
        if (above[index] === below[index]) return;
        numeric += ((weight as number) * (above[index] - below[index])) / (2 * STEP);
        noise += (Math.abs(above[index]) * 2 ** -22) / STEP;
      });
      const detail = `d output ${which} / d ${name}[${at}] is ${analytic[at]}, by differences ${numeric}: ${describeCase(call)}`;
      expect(Math.abs(analytic[at] - numeric), detail).toBeLessThan(
        noise + 5e-3 * Math.max(1, Math.abs(numeric)),
      );
    }
  });
}

describeBackends('each gradient matches finite differences', () => {
  it.each([...gradients.keys()])('%s', (kernelName) => {
    expect.hasAssertions();
    for (let round = 0; round < ROUNDS; round++) {
      const draw = new Draw(`${kernelName} ${round}`, true);
      const call = caseMakerOf(kernelName)(draw);
      for (const [name, x] of Object.entries(call.inputs)) {
        if (x && isSmooth(x) && !call.constants?.includes(name)) checkInput(kernelName, call, name, x, draw);
      }
    }
  });
});

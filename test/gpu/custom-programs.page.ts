// This page runs on TensorFlow.js, or with `swap` on Tenon.
import {smoothSegmentation} from '@tensorflow-models/pose-detection/dist/shared/calculators/segmentation_smoothing.js';
import '@tensorflow/tfjs-backend-webgl';
import * as tf from '@tensorflow/tfjs-core';

export async function start() {
  tf.env().set('SOFTWARE_WEBGL_ENABLED', true);
  return tf.setBackend('webgl');
}

const wave = (shape: number[], step: number, dtype?: 'int32') =>
  tf.tensor(
    Array.from({length: tf.util.sizeFromShape(shape)}, (_, at) =>
      dtype ? at - 7 : Math.sin(at * step) ** 2,
    ),
    shape,
    dtype,
  );

function leakless(compute: () => tf.Tensor) {
  const counts = () => `${[tf.memory().numTensors, tf.memory().numDataBuffers]}`;
  const before = counts();
  const result = tf.tidy(() => {
    const y = compute();
    return {shape: y.shape, dtype: y.dtype, values: [...y.dataSync()]};
  });
  return {...result, leaks: counts() !== before};
}

/** The new mask comes from a product, as from a model, and so lies in several layers of a texture. */
export function smooth() {
  return leakless(() => {
    const mask = tf.matMul(wave([37, 1], 0.3), wave([1, 24], 0.7)) as tf.Tensor2D;
    return smoothSegmentation(wave([37, 24], 1.7) as tf.Tensor2D, mask, {combineWithPreviousRatio: 0.7});
  });
}

export function runCompiled() {
  const backend = tf.backend() as any;
  const program = {variableNames: ['x'], outputShape: [2], userCode: 'void main() { setOutput(getX(1)); }'};
  const compiled = (tf as any).jit((x: tf.Tensor) =>
    tf.engine().makeTensorFromTensorInfo(backend.compileAndRun(program, [x])),
  );
  return [1, 2, 3].map((value) => compiled(tf.tensor([0, value])).arraySync());
}

export function predictWithLayer() {
  const {layers, sequential} = tf as any;
  class Square extends layers.Layer {
    static className = 'Square';
    call(inputs: tf.Tensor | tf.Tensor[]) {
      const [x] = [inputs].flat();
      const userCode = 'void main() { setOutput(getXAtOutCoords() * getXAtOutCoords()); }';
      const info = (tf.backend() as any).compileAndRun(
        {variableNames: ['x'], outputShape: x.shape, userCode},
        [x],
      );
      return tf.engine().makeTensorFromTensorInfo(info);
    }
  }
  const model = sequential({layers: [layers.reLU({inputShape: [1]}), new (Square as any)({})]});
  return [1, 2, 3, 4].map((value) => model.predict(tf.tensor([[value]])).dataSync()[0]);
}

export function runProgram({inputs, main, dtype, uniforms, ...rest}: any) {
  const program = {variableNames: Object.keys(inputs), userCode: `void main() { ${main} }`, ...rest};
  try {
    return leakless(() => {
      const tensors = Object.entries<number[]>(inputs).map(([name, shape], index) =>
        wave(shape, index + 1, name === 'ints' ? 'int32' : undefined),
      );
      const info = (tf.backend() as any).compileAndRun(program, tensors, dtype, uniforms);
      return tf.engine().makeTensorFromTensorInfo(info);
    });
  } catch (error) {
    return (error as Error).message;
  }
}

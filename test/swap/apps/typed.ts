// A strict program written for TensorFlow.js. It is compiled, never run.
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-cpu';
import {setThreadsCount, setWasmPaths} from '@tensorflow/tfjs-backend-wasm';
import {type GraphModel, loadGraphModel} from '@tensorflow/tfjs-converter';
import {type io, type NamedTensorMap, type Rank, Tensor, type Tensor3D, tidy} from '@tensorflow/tfjs-core';
import {generator} from '@tensorflow/tfjs-data';
import type {WebcamIterator} from '@tensorflow/tfjs-data/dist/iterators/webcam_iterator';
import type {LayersModel} from '@tensorflow/tfjs-layers';
import type {LayerArgs} from '@tensorflow/tfjs-layers/dist/engine/topology';
import type {ActivationIdentifier} from '@tensorflow/tfjs-layers/dist/keras_format/activation_config';
import type {DenseLayerArgs} from '@tensorflow/tfjs-layers/dist/layers/core';
import type {Kwargs} from '@tensorflow/tfjs-layers/dist/types';

export async function detect(url: string | io.IOHandler, video: HTMLVideoElement): Promise<number[][]> {
  setWasmPaths({'tfjs-backend-wasm.wasm': '/a.wasm'});
  setThreadsCount(2);
  tf.env().set('WEBGL_PACK', false);
  await tf.setBackend('wasm');
  const model: GraphModel = await loadGraphModel(url, {onProgress: (fraction) => fraction.toFixed(2)});
  const input = tidy(() => {
    const pixels: Tensor3D = tf.browser.fromPixels(video);
    return tf.image.resizeBilinear(pixels, [224, 224]).toFloat().div(255).expandDims<tf.Tensor4D>(0);
  });
  const named: NamedTensorMap = {[model.inputs[0].name]: input};
  const outputs = await model.executeAsync(named, ['boxes', 'scores']);
  if (outputs instanceof Tensor) throw new Error('Two outputs were asked for.');
  const [boxes, scores] = [outputs[0] as tf.Tensor2D, outputs[1] as tf.Tensor1D];
  const kept = await tf.image.nonMaxSuppressionAsync(boxes, scores, 10, 0.5);
  const found: number[][] = await tf.gather(boxes, kept).array();
  tf.dispose([input, outputs, kept]);
  return found;
}

class Scale extends tf.layers.Layer {
  static className = 'Scale';
  private factor!: tf.LayerVariable;

  override build(inputShape: tf.Shape | tf.Shape[]): void {
    this.factor = this.addWeight('factor', [(inputShape as tf.Shape)[1]], 'float32', tf.initializers.ones());
  }

  override call(inputs: tf.Tensor | tf.Tensor[]): tf.Tensor {
    return tf.mul(Array.isArray(inputs) ? inputs[0] : inputs, this.factor.read());
  }

  override getConfig(): tf.serialization.ConfigDict {
    return {...super.getConfig(), note: 'scales'};
  }
}
tf.serialization.registerClass(Scale);

export async function train(xs: tf.Tensor2D, ys: tf.Tensor2D): Promise<LayersModel> {
  const input: tf.SymbolicTensor = tf.input({shape: [4]});
  const hidden = tf.layers
    .dense({units: 8, activation: 'relu', kernelRegularizer: tf.regularizers.l2()})
    .apply(input);
  const model = tf.model({inputs: input, outputs: new Scale({}).apply(hidden) as tf.SymbolicTensor});
  model.compile({optimizer: tf.train.adam(0.01), loss: tf.losses.meanSquaredError, metrics: ['accuracy']});
  const onEpochEnd = async (epoch: number, logs?: tf.Logs) => console.log(epoch, logs?.loss.toFixed(3));
  const args: tf.ModelFitArgs = {epochs: 2, callbacks: {onEpochEnd}};
  const history: tf.History = await model.fit(xs, ys, args);
  const batches = generator(function* () {
    yield {xs, ys};
  });
  await model.fitDataset(batches, {epochs: history.epoch.length, callbacks: [tf.callbacks.earlyStopping()]});
  const saved: tf.io.SaveResult = await model.save(
    tf.io.withSaveHandler(async (artifacts: tf.io.ModelArtifacts) => ({
      modelArtifactsInfo: tf.io.getModelArtifactsInfoForJSON(artifacts),
    })),
  );
  console.log(saved.modelArtifactsInfo.dateSaved, (model.predict(xs) as tf.Tensor).argMax(-1).dataSync()[0]);
  return model;
}

export function descend<R extends Rank>(start: Tensor<R>): number {
  const weights: tf.Variable<R> = tf.variable(start);
  const optimizer: tf.Optimizer = tf.train.sgd(0.1);
  const loss = optimizer.minimize(() => weights.square().sum<tf.Scalar>(), true);
  const {values, indices} = tf.topk(
    tf
      .grad((x) => tf.sin(x))(weights)
      .flatten(),
    1,
  );
  const floats: Float32Array = values.dataSync<'float32'>();
  const buffer: tf.TensorBuffer<Rank.R2, 'int32'> = tf.buffer([2, 2], 'int32');
  buffer.set(indices.arraySync()[0], 0, 1);
  // @ts-expect-error A matrix has two lengths.
  tf.tensor2d([1, 2], [2]);
  return (loss?.arraySync() ?? 0) + floats[0] + tf.memory().numTensors + tf.engine().state.numBytes;
}

const halve: tf.KernelConfig = {
  kernelName: 'Halve',
  backendName: 'wasm',
  kernelFunc: ({inputs}) => tf.div(inputs.x as tf.Tensor, 2),
};
tf.registerKernel(halve);
tf.registerGradient({kernelName: 'Halve', gradFunc: (dy) => ({x: () => (dy as tf.Tensor).div(2)})});

export class Shift extends tf.layers.Layer {
  constructor(args: LayerArgs) {
    super({trainable: false, ...args});
  }

  override call(input: tf.Tensor, kwargs: Kwargs): tf.Tensor {
    return kwargs.training ? input.add(1) : input;
  }
}

export function hidden(activation: ActivationIdentifier, args: DenseLayerArgs): tf.layers.Layer {
  return tf.layers.dense({...args, units: 2 * args.units, activation});
}

export async function firstFrame(video: HTMLVideoElement): Promise<Tensor3D> {
  const camera: WebcamIterator = await tf.data.webcam(video);
  return camera.capture().finally(() => camera.stop());
}

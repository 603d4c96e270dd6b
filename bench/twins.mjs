// Networks loaded from ONNX, beside the same ones loaded as Keras models. Options: --only a,b, --threads n, --seconds n.
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';
import * as tf from 'tenonjs';
import {describeMachine, readOptions, startTable, timeInTurn} from './timing.mjs';

const SIDE = 224;

const options = readOptions({}, 4);
const {outputFiles} = await build({
  entryPoints: [fileURLToPath(new URL('../test/formats/onnx/twins.ts', import.meta.url))],
  bundle: true,
  format: 'esm',
  write: false,
});
const {buildTwins, NETWORKS} = await import(
  `data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`
);

tf.setThreadsCount(options.threads);
const print = startTable(
  `Median ms for an image of ${SIDE} × ${SIDE} (${describeMachine(options.threads)})`,
  ['network', 'Keras', 'ONNX', 'ratio'],
);
for (const name of Object.keys(NETWORKS).filter(options.only)) {
  const {file, layers} = buildTwins(tf, name, SIDE);
  let artifacts;
  await layers.save(tf.io.withSaveHandler(async (saved) => void (artifacts = saved)));
  layers.dispose();
  const models = [await tf.loadLayersModel(tf.io.fromMemory(artifacts)), await tf.loadGraphModel(file)];
  const image = tf.randomUniform([1, SIDE, SIDE, 3]);
  const inputs = [image, image.transpose([0, 3, 1, 2])];
  const actions = models.map(
    (model, index) => () => tf.tidy(() => void model.predict(inputs[index]).dataSync()),
  );
  const [keras, onnx] = await timeInTurn(actions, options.seconds);
  print([name, keras.toFixed(2), onnx.toFixed(2), (onnx / keras).toFixed(2)]);
  tf.dispose(inputs);
  for (const model of models) model.dispose();
}

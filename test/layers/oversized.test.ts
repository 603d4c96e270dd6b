// A small file that asks for much memory is refused before it gets any.
import {readFileSync} from 'node:fs';
import {deflateRawSync} from 'node:zlib';
import {strFromU8, strToU8, unzipSync, zipSync} from 'fflate';
import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {editedHdf5} from './support.js';

const bytesOf = (name: string) => readFileSync(new URL(`fixtures/keras/${name}`, import.meta.url));
const files = unzipSync(bytesOf('mlp.keras'));
const PAST = /takes the model to \d+ MiB, past the \d+ MiB/;
const widened = (config: string) => config.replace('"units": 8', '"units": 100000000');

/** An archive in which one file inflates to a gibibyte, and says that it has some size. */
function bomb(name: string, stated: number) {
  const mebibyte = deflateRawSync(new Uint8Array(2 ** 20), {finishFlush: 2});
  const packed = Buffer.concat([...Array(1024).fill(mebibyte), deflateRawSync(new Uint8Array(0))]);
  const archive = Buffer.from(zipSync({...files, [name]: packed}, {level: 0}));
  const entry = archive.lastIndexOf(name) - 46;
  archive.writeUInt16LE(8, entry + 10);
  archive.writeUInt32LE(stated, entry + 24);
  return archive;
}

function json(config: object, className = 'Dense', shape = [1]) {
  const layers = [{class_name: className, config: {name: 'top', batch_input_shape: [null, 2], ...config}}];
  return tf.io.fromMemory({
    modelTopology: {class_name: 'Sequential', config: {name: 'net', layers}},
    weightSpecs: [{name: 'top/kernel', shape, dtype: 'float32'}],
    weightData: new ArrayBuffer(4),
  });
}

const withConfig = (edit: (config: string) => string) =>
  editedHdf5(bytesOf('mlp.h5'), (root) => {
    const config = edit(root.attrs.model_config.value as string);
    root.delete_attribute('model_config');
    root.create_attribute('model_config', config);
  });

const CASES: [string, () => unknown, RegExp][] = [
  ['weights that inflate', () => bomb('model.weights.h5', 2 ** 30), PAST],
  ['a config that inflates', () => bomb('config.json', 2 ** 30), PAST],
  [
    'a file that inflates past its stated size',
    () => bomb('model.weights.h5', 1000),
    /larger than the 1000 bytes/,
  ],
  [
    'units in a model.json',
    () => json({units: 1e8}),
    /Layer 'top': the weight 'kernel' of shape \[2,100000000\] takes/,
  ],
  ['units and specs in a model.json', () => json({units: 1e8}, 'Dense', [2, 1e8]), /end too soon/],
  ["an input's width", () => json({units: 1, batch_input_shape: [null, 1e9]}), PAST],
  ['a vocabulary', () => json({input_dim: 1e8, output_dim: 4}, 'Embedding'), PAST],
  ['a stateful batch', () => json({units: 2, stateful: true, batch_input_shape: [1e8, 1, 1]}, 'GRU'), PAST],
  [
    'units in an archive',
    () => zipSync({...files, 'config.json': strToU8(widened(strFromU8(files['config.json'])))}),
    PAST,
  ],
  ['units in an .h5 file', () => withConfig(widened), PAST],
  [
    'an array with a huge chunk and no data',
    () => readFileSync(new URL('fixtures/training/hollow.h5', import.meta.url)),
    PAST,
  ],
  [
    'folders that hold themselves',
    async () =>
      zipSync({
        ...files,
        'model.weights.h5': await editedHdf5(files['model.weights.h5'], (root) =>
          root.create_hard_link('/layers', '/layers/again'),
        ),
      }),
    /more than 100 deep/,
  ],
];

test.each(CASES)('%s', async (_, make, message) => {
  const source = await make();
  const [before, {maxRSS}] = [tf.memory().numTensors, process.resourceUsage()];
  await expect(tf.loadLayersModel(source as Uint8Array)).rejects.toThrow(message);
  expect(tf.memory().numTensors).toBe(before);
  expect(process.resourceUsage().maxRSS - maxRSS, 'kilobytes').toBeLessThan(200_000);
});

test("an operation's shape is found without making its tensors", async () => {
  const x = {class_name: '__keras_tensor__', config: {dtype: 'float32', keras_history: ['x', 0, 0]}};
  const layers = [
    {class_name: 'InputLayer', name: 'x', config: {name: 'x', batch_shape: [null, 1e8]}, inbound_nodes: []},
    {
      module: 'keras.src.ops.numpy',
      class_name: 'Tile',
      name: 'y',
      config: {repeats: [1, 4]},
      inbound_nodes: [{args: [x]}],
    },
  ];
  const config = {layers, input_layers: [['x', 0, 0]], output_layers: [['y', 0, 0]]};
  const {maxRSS} = process.resourceUsage();
  const model = await tf.models.modelFromJSON({class_name: 'Functional', config} as any);
  expect(model.outputs[0].shape).toEqual([null, 4e8]);
  expect(process.resourceUsage().maxRSS - maxRSS, 'kilobytes').toBeLessThan(200_000);
});

test('a model that is as large as its weights opens', async () => {
  const large = tf.sequential({
    layers: [tf.layers.dense({units: 4200, inputShape: [4200], kernelInitializer: 'zeros'})],
  });
  let saved: any;
  await large.save({save: async (artifacts) => ((saved = artifacts), {} as any)});
  large.dispose();
  expect((await tf.loadLayersModel(tf.io.fromMemory(saved))).countParams()).toBe(4201 * 4200);
});

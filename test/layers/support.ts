import type {File} from 'h5wasm';
import * as tf from 'tenonjs';
import {expect} from 'vitest';
import {expectClose} from '../support/closeness.js';

/** Fixed values from -1 to 1 that follow no pattern, as a tensor of either library. */
export function wave(lib: any, shape: number[], phase = 0) {
  const size = shape.reduce((a, b) => a * b, 1);
  return lib.tensor(
    Float32Array.from({length: size}, (_, index) => Math.sin(12.9898 * (index + 1) ** 1.3 + 4.1 * phase)),
    shape,
  );
}

/** Gives every weight fixed values. */
export function setWaves(lib: any, model: any) {
  lib.tidy(() => {
    model.setWeights(
      model.weights.map(({name, shape}: any, index: number) =>
        /variance/.test(name) ? wave(lib, shape, index).abs().add(0.5) : wave(lib, shape, index).mul(0.5),
      ),
    );
  });
}

export function expectSameTensors(actual: any, expected: any, tolerance = 1e-4) {
  const [got, wanted] = [[actual].flat(), [expected].flat()];
  expect(got.map(({shape}) => shape)).toEqual(wanted.map(({shape}) => shape));
  got.forEach((tensor, index) => expectClose(tensor.dataSync(), wanted[index].dataSync(), tolerance));
}

/** What a model saves, as it would be after a trip through files. */
export async function artifactsOf(model: any, config?: object) {
  let saved: any;
  await model.save({save: async (artifacts: any) => ((saved = artifacts), {})}, config);
  return {...JSON.parse(JSON.stringify(saved)), weightData: saved.weightData};
}

/** The bytes of an HDF5 file after a change. */
export async function editedHdf5(bytes: Uint8Array, edit: (root: File) => void) {
  const h5wasm = await import('h5wasm');
  const {FS} = await h5wasm.ready;
  FS.writeFile('edited.h5', bytes);
  const root = new h5wasm.File('edited.h5', 'a');
  edit(root);
  root.close();
  return FS.readFile('edited.h5') as Uint8Array;
}

/** Opens an `.h5` file as the model.json that the converter makes of it. */
export async function openConverted(bytes: Uint8Array) {
  const h5wasm = await import('h5wasm');
  const {FS} = await h5wasm.ready;
  FS.writeFile('converted.h5', bytes);
  const root = new h5wasm.File('converted.h5', 'r');
  const groups = root.get('model_weights') as any;
  const arrays = groups.keys().flatMap((layer: string) =>
    [...groups.get(layer).attrs.weight_names.value].map((name) => ({
      name: name.replace(/:0$/, ''),
      array: groups.get(`${layer}/${name}`),
    })),
  );
  const values = arrays.flatMap(({array: {value}}: any) =>
    value.length == null ? [Number(value)] : Array.from(value, Number),
  );
  const model = await tf.loadLayersModel(
    tf.io.fromMemory({
      modelTopology: {
        keras_version: root.attrs.keras_version.value,
        model_config: JSON.parse(root.attrs.model_config.value as string),
      },
      weightSpecs: arrays.map(({name, array}: any) => ({name, shape: array.shape, dtype: 'float32'})),
      weightData: Float32Array.from(values).buffer,
    }),
  );
  root.close();
  return model;
}

/** `y = x · kernel`, with a kernel of ones. */
export function line(args: object = {}, lib: any = tf, inputs = 1): tf.Sequential {
  return lib.sequential({
    layers: [
      lib.layers.dense({units: 1, inputShape: [inputs], useBias: false, kernelInitializer: 'ones', ...args}),
    ],
  });
}

export function kernelOf(model: tf.LayersModel) {
  return [...model.getWeights()[0].dataSync()];
}

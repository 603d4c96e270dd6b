import type {Group} from 'h5wasm';
import {encodeText} from '../../../core/dtypes.js';
import {fail} from '../../../core/errors.js';
import {dispose, keep} from '../../../core/scopes.js';
import type {ConfigDict} from '../../../core/serializable.js';
import {downloadFile} from '../../../io/handlers/browser-files.js';
import type {SaveConfig, SaveResult} from '../../../io/types.js';
import {BuiltIn} from '../../engine/built-in.js';
import type {LayersModel} from '../../models/layers-model.js';
import type {KerasModel} from '../../saving/keras-file.js';
import {gateScales} from '../gates.js';
import type {KerasReaders} from '../readers.js';
import {checkMasks} from './masks.js';
import {ModelWriter} from './models.js';
import {compileConfigOf, stateOf} from './training.js';
import {forKeras3, layerPaths, weightPaths} from './weights.js';
/** The version of Keras whose files these are. */
const VERSION = '3.15.1';

interface Values {
  shape: number[];
  data: Float32Array | BigInt64Array;
}

async function hdf5Of(readers: KerasReaders, arrays: Map<string, Values>): Promise<Uint8Array> {
  const library = await readers.hdf5();
  const {FS} = await library.ready;
  const name = `/tenon-${Math.random()}.h5`;
  const file = new library.File(name, 'w');
  try {
    const groups = new Map<string, Group>([['', file]]);
    const groupAt = (path: string): Group => {
      const cut = path.lastIndexOf('/');
      if (!groups.has(path)) groups.set(path, groupAt(path.slice(0, cut)).create_group(path.slice(cut + 1)));
      return groups.get(path) as Group;
    };
    groupAt('/vars');
    for (const [path, {shape, data}] of arrays) {
      const cut = path.lastIndexOf('/');
      groupAt(path.slice(0, cut)).create_dataset({name: path.slice(cut + 1), data, shape});
    }
    file.close();
    return FS.readFile(name);
  } finally {
    FS.unlink(name);
  }
}

/** The options for which Keras tells 1.0 from 1. */
const FLOATS =
  /learning_rate$|^(warmup_target|decay_rate|values|alpha|power|._mul|bin_boundaries|idf_weights|mean|variance)$|factor$/;

/** JSON as Python writes it: with a point in some whole numbers, and words for what is not finite. */
function jsonOf(value: unknown, key = ''): string {
  if (typeof value === 'number')
    return Number.isInteger(value) && FLOATS.test(key) ? value.toFixed(1) : `${value}`;
  if (Array.isArray(value)) return `[${value.map((member) => jsonOf(member, key))}]`;
  if (typeof value !== 'object' || !value) return JSON.stringify(value ?? null);
  const entries = Object.entries(value).filter(([, member]) => member !== undefined);
  return `{${entries.map(([name, member]) => `${JSON.stringify(name)}:${jsonOf(member, name)}`)}}`;
}

/** The bytes of a `.keras` file, or with `isWhole` false of a `.weights.h5` file. */
async function bytesFor(
  readers: KerasReaders,
  model: KerasModel,
  isWhole: boolean,
  includeOptimizer = isWhole,
): Promise<Uint8Array> {
  const writer = new ModelWriter();
  const config = isWhole ? writer.entryOf(model, true) : undefined;
  const {trainer} = model;
  const compile_config = trainer && includeOptimizer ? compileConfigOf(model, trainer) : undefined;
  const paths = weightPaths(model, writer.orders);
  // The values are taken at once, so that training may go on meanwhile.
  const tensors = new Map(
    [...paths].map(([path, [weight, layer]]) => [
      path,
      keep(isWhole ? forKeras3(weight, layer) : weight.read().clone()),
    ]),
  );
  const arrays = new Map<string, Values>();
  try {
    if (config) checkMasks(model as LayersModel, config, tensors);
    const isRescaled = isWhole && [...paths.values()].some(([, layer]) => gateScales(layer));
    if (trainer && compile_config && !isRescaled && !writer.hasCopies)
      (await stateOf(model, trainer, writer.orders)).forEach((tensor, at) =>
        tensors.set(`/optimizer/vars/${at}`, keep(tensor)),
      );
    for (const [path, tensor] of tensors) {
      const data = await tensor.data();
      arrays.set(path, {
        shape: tensor.shape,
        data: tensor.dtype === 'float32' ? (data as Float32Array) : BigInt64Array.from(data, BigInt),
      });
    }
  } finally {
    dispose([...tensors.values()]);
  }
  for (const [layer, folder] of layerPaths(model, writer.orders)) {
    const {idfWeights, padToMaxTokens, maxTokens} =
      layer instanceof BuiltIn && 'restore' in layer ? layer.getConfig() : ({} as ConfigDict);
    if (!Array.isArray(idfWeights)) continue;
    const data = new Float32Array(padToMaxTokens ? (maxTokens as number) : idfWeights.length);
    data.set(idfWeights as number[]);
    for (const part of 'standardize' in layer ? ['', '/_lookup_layer'] : [''])
      arrays.set(`${folder}${part}/vars/idf_weights`, {shape: [data.length], data});
  }
  const weights = await hdf5Of(readers, arrays);
  if (!config) return weights;
  const date_saved = new Date().toISOString().slice(0, 19).replace('T', '@');
  const files = {
    'metadata.json': encodeText(jsonOf({keras_version: VERSION, date_saved})),
    'config.json': encodeText(jsonOf({...config, compile_config})),
    'model.weights.h5': weights,
  };
  return (await readers.zip()).zipSync(files, {level: 0});
}

export async function writeKerasFile(
  readers: KerasReaders,
  model: KerasModel,
  target: string,
  config: SaveConfig,
): Promise<SaveResult> {
  const [, download] = /^downloads:\/\/(.*)/i.exec(target) ?? [];
  const {disk} = readers;
  if (download == null ? !disk : typeof document === 'undefined')
    fail(`${target} cannot be written here. Give a path in Node.js, or downloads://name.keras in a page.`);
  if (config.trainableOnly) fail("A Keras file holds all weights, so it does not take 'trainableOnly'.");
  const bytes = await bytesFor(readers, model, /\.keras$/i.test(target), config.includeOptimizer);
  await (download == null
    ? disk?.write(target, bytes)
    : downloadFile(download, [bytes as BlobPart], 'application/octet-stream'));
  return {
    modelArtifactsInfo: {dateSaved: new Date(), modelTopologyType: 'JSON', weightDataBytes: bytes.length},
  };
}

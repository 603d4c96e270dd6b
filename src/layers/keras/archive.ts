// The `.keras` format: a zip of config.json and model.weights.h5, in which a layer is known by its class and place.
import {fail, messageOf} from '../../core/errors.js';
import type {Layer} from '../engine/layer.js';
import type {LayerVariable} from '../engine/variable.js';
import type {LayersModel} from '../models/layers-model.js';
import type {Folder, StoredArray} from './hdf5.js';
import type {KerasReaders} from './readers.js';

const DIRECTORY_ENTRY = 0x02014b50;

/** The checksum that the directory at the end of a zip gives for a file. */
function storedChecksum(bytes: Uint8Array, name: string): number | undefined {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = bytes.length - 46 - name.length; at >= 0; at--) {
    if (view.getUint32(at, true) !== DIRECTORY_ENTRY) continue;
    const found = bytes.subarray(at + 46, at + 46 + view.getUint16(at + 28, true));
    if (new TextDecoder().decode(found) === name) return view.getInt32(at + 16, true);
  }
  return undefined;
}

/** The files of an archive that a model needs, each checked against its checksum. */
export async function unzip(
  readers: KerasReaders,
  bytes: Uint8Array,
): Promise<Record<string, Uint8Array | undefined>> {
  const {unzipSync, ZipPassThrough} = await readers.zip();
  try {
    const files = unzipSync(bytes, {
      filter: ({name}) => /^(config\.json|metadata\.json|model\.weights\.h5)$/.test(name),
    });
    for (const [name, content] of Object.entries(files)) {
      // The library checks nothing when it reads, but works the checksum out when it writes.
      const copy = Object.assign(new ZipPassThrough(name), {ondata: () => undefined});
      copy.push(content, true);
      if ((copy.crc | 0) !== storedChecksum(bytes, name)) fail(`${name} does not match its checksum`);
    }
    return files;
  } catch (error) {
    return fail(`The archive is damaged (${messageOf(error)}).`);
  }
}

/** The folders of an attention layer's projections, in the order of its weights. Keras 2 puts `_` before each. */
const PROJECTIONS = ['query_dense', 'key_dense', 'value_dense', 'output_dense'];

/** The folders that hold the layers inside a layer, by the names of Keras's attributes. */
function innerFolders(layer: Layer, folder: Folder | undefined): [Layer, Folder | undefined][] {
  const list = ['layers', '_layer_checkpoint_dependencies', 'cells']
    .map((name) => folder?.folder(name))
    .find(Boolean);
  if ('graph' in layer || 'cells' in layer) {
    const counts = new Map<string, number>();
    return ((layer as LayersModel).layersAsRead ?? layer.innerLayers).map((inner) => {
      const key = kerasKey(inner);
      const count = counts.get(key) ?? 0;
      counts.set(key, count + 1);
      return [inner, list?.folder(count === 0 ? key : `${key}_${count}`)];
    });
  }
  const names =
    'forwardLayer' in layer ? ['forward_layer', 'backward_layer'] : 'cell' in layer ? ['cell'] : ['layer'];
  return layer.innerLayers.map((inner, index) => [
    inner,
    folder?.folder(names[index]) ?? folder?.folder(inner.name),
  ]);
}

/** A class's name as the archive has it: `ConvLSTM2D` is `conv_lstm2d`. */
function kerasKey(layer: Layer): string {
  return layer
    .getClassName()
    .replace(/^.*>/, '')
    .replace(/(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase();
}

function arraysIn(folder: Folder | undefined): StoredArray[] {
  const vars = folder?.folder('vars');
  return vars?.keys().map((_, index) => vars.array(`${index}`)) ?? [];
}

/** The stored values of each weight. */
export function archivedWeights(
  model: Layer,
  root: Folder,
  strict: boolean,
): Map<LayerVariable, StoredArray> {
  const queue: [Layer, Folder | undefined][] = [[model, root]];
  const layers: {layer: Layer; stored: StoredArray[]}[] = [];
  for (const [layer, folder] of queue) {
    const projections = PROJECTIONS.flatMap((name) =>
      arraysIn(folder?.folder(name) ?? folder?.folder(`_${name}`)),
    );
    layers.push({layer, stored: [...arraysIn(folder), ...projections]});
    for (const inner of innerFolders(layer, folder)) queue.push(inner);
  }
  const found = new Map<LayerVariable, StoredArray>();
  for (const {layer, stored} of layers) {
    const own = layer.ownWeights;
    // A layer that nested models share is read once for each of them, but stored once.
    const isElsewhere = stored.length === 0 && own.length > 0;
    const twins = isElsewhere
      ? layers.filter(
          (other) =>
            other.stored.length > 0 && other.layer.ownWeights[0]?.originalName === own[0].originalName,
        )
      : [];
    const values = twins.length === 1 ? twins[0].stored : stored;
    if (values.length === own.length) own.forEach((weight, index) => found.set(weight, values[index]));
    else if (strict)
      fail(
        `The layer '${layer.name}' has ${own.length} weights, but the file holds ${values.length} for it.`,
      );
  }
  return found;
}

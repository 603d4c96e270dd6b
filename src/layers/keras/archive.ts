// The weights of the `.keras` format. A layer's folder is named after the Python attribute that holds it or, in a
// collection, after its class and its place.
import {fail} from '../../core/errors.js';
import type {Layer} from '../engine/layer.js';
import {isLayer, layersInFields, layersWithin, membersOf} from '../engine/sublayers.js';
import type {LayerVariable} from '../engine/variable.js';
import type {LayersModel} from '../models/layers-model.js';
import type {Folder, StoredArray} from './hdf5.js';

/** The folders of an attention layer's projections, in the order of its weights. */
const PROJECTIONS = ['query_dense', 'key_dense', 'value_dense', 'output_dense'];

/** Folders that hold the state of training, and no weights. */
const NOT_WEIGHTS = /(optimizer|metrics)$/;

/** A class's name as the archive has it: `ConvLSTM2D` is `conv_lstm2d`. */
function kerasKey(layer: Layer): string {
  return (layer.getClassName() ?? layer.constructor.name)
    .replace(/^.*>/, '')
    .replace(/^Model$/, 'Functional')
    .replace(/(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase();
}

/** The folder of an attribute. `layerNorm` also finds `layer_norm` and `_layer_norm`. */
function folderFor(attribute: string, folder: Folder): Folder | undefined {
  const plain = (name: string): string => name.replace(/_/g, '').toLowerCase();
  const keys = folder.keys();
  const key = keys.includes(attribute) ? attribute : keys.find((name) => plain(name) === plain(attribute));
  return key == null ? undefined : folder.folder(key);
}

/** A model's own lists of layers. */
const LISTS = ['layers', 'layersAsRead', 'internalContainerRefs'];

/** What a layer holds, by the names of Keras's attributes. */
function attributesOf(layer: Layer): [name: string, value: unknown][] {
  const inner = layer.innerLayers;
  const isModel = 'graph' in layer;
  const fields = Object.entries(layer).filter(([name]) => !isModel || !LISTS.includes(name));
  if (!isModel && !layer.isUserDefined) {
    const held = fields.filter(([, value]) => value === inner || inner.includes(value as Layer));
    return [...held, ...inner.map((one): [string, Layer] => [one.name, one])];
  }
  if (fields.some(([name]) => name === 'layers')) return fields;
  // A subclass of Model also lists the layers in its attributes, in the order in which it set them.
  const held = [...layersInFields<Layer>(Object.fromEntries(fields)).keys()];
  const isAllHeld = inner.every((one) => held.includes(one) || one.weights.length === 0);
  const listed = (layer as LayersModel).layersAsRead ?? (isAllHeld ? held : inner);
  return [['layers', listed], ['_layer_checkpoint_dependencies', listed], ...fields];
}

function arraysIn(folder: Folder | undefined): StoredArray[] {
  const vars = folder?.folder('vars');
  return vars?.keys().map((_, index) => vars.array(`${index}`)) ?? [];
}

/** The arrays of each layer that has any. A layer that is held in several places is stored in one of them. */
function storedByLayer(model: Layer, root: Folder): Map<Layer, StoredArray[]> {
  const stored = new Map<Layer, StoredArray[]>();
  const queue: [value: unknown, folder: Folder | undefined][] = [[model, root]];
  const visited = new Set<unknown>();
  for (const [value, folder] of queue) {
    if (!folder || visited.has(value)) continue;
    if (isLayer<Layer>(value)) {
      visited.add(value);
      const projections = 'heads' in value && !value.isUserDefined ? PROJECTIONS : [];
      stored.set(value, [folder, ...projections.map((name) => folderFor(name, folder))].flatMap(arraysIn));
      for (const [name, held] of attributesOf(value))
        if (isLayer(held) || membersOf(held).length > 0) queue.push([held, folderFor(name, folder)]);
      continue;
    }
    const counts = new Map<string, number>();
    for (const [, member] of membersOf(value)) {
      if (typeof member !== 'object' || !member) continue;
      const key = isLayer<Layer>(member) ? kerasKey(member) : 'container';
      const count = counts.get(key) ?? 0;
      counts.set(key, count + 1);
      queue.push([member, folder.folder(count === 0 ? key : `${key}_${count}`)]);
    }
  }
  return stored;
}

/** The stored values of each weight. */
export function archivedWeights(
  model: Layer,
  root: Folder,
  strict: boolean,
): Map<LayerVariable, StoredArray> {
  const stored = storedByLayer(model, root);
  const found = new Map<LayerVariable, StoredArray>();
  const problems: string[] = [];
  for (const layer of layersWithin(model)) {
    const own = layer.ownWeightsAsInKeras;
    let values = stored.get(layer) ?? [];
    if (values.length === 0 && own.length > 0) {
      // A layer that nested models share is read once for each of them, but stored once.
      const twins = [...stored].filter(
        ([other, {length}]) =>
          length > 0 && other.ownWeightsAsInKeras[0]?.originalName === own[0].originalName,
      );
      if (twins.length === 1 && layer.keras) [[, values]] = twins;
    }
    if (values.length === own.length) own.forEach((weight, index) => found.set(weight, values[index]));
    else
      problems.push(
        `The layer '${layer.name}' has ${own.length} weights, but the file holds ${values.length} for it.`,
      );
  }
  if (!strict) return found;
  const taken = new Set([...stored.values()].flat().map(({path}) => path));
  const stray = root.arrayPaths(NOT_WEIGHTS).find((path) => !taken.has(path));
  if (stray) {
    const hint = "A custom layer must hold each sublayer in a field that is named as Python's attribute.";
    fail([...problems.slice(0, 1), `No weight takes the stored array ${stray}.`, hint].join(' '));
  }
  return problems.length > 0 ? fail(problems[0]) : found;
}

// The `.h5` format: a group for each layer, which lists the names of its weights.
import {fail} from '../../core/errors.js';
import type {Layer} from '../engine/layer.js';
import type {LayerVariable} from '../engine/variable.js';
import type {KerasModel} from '../saving/keras-file.js';
import {findNames, inKerasOrder} from '../saving/weight-names.js';
import type {Folder, StoredArray} from './hdf5.js';

/** The stored values of each weight: by name where that is clear, and otherwise by order, as Keras takes them. */
export function legacyWeights(
  model: KerasModel,
  root: Folder,
  strict: boolean,
): Map<LayerVariable, StoredArray> {
  const groups = root.folder('model_weights') ?? root;
  const found = new Map<LayerVariable, StoredArray>();
  const owners = (model.layersAsRead ?? model.layers).filter(({weights}) => weights.length > 0);
  const listed = groups
    .texts('layer_names')
    .filter((name) => groups.folder(name)?.texts('weight_names').length);
  // Weights alone, as `keras.applications` has them, may come from a model whose layers had other names.
  const isInOrder = listed.length === owners.length && !owners.every(({name}) => listed.includes(name));
  const nameOf = (layer: Layer): string => (isInOrder ? (listed[owners.indexOf(layer)] ?? '') : layer.name);
  for (const layer of isInOrder ? owners : model.layers) {
    const weights = inKerasOrder(layer);
    const group = groups.folder(nameOf(layer));
    const stored = group?.texts('weight_names') ?? [];
    const names = findNames(layer, stored);
    const isByName = names.size === weights.length && new Set(names.values()).size === stored.length;
    const isWhole = isByName || stored.length === weights.length;
    if (!isWhole && strict) {
      fail(
        `The layer '${layer.name}' has ${weights.length} weights, but the file holds ${stored.length} for it.`,
      );
    }
    if (!group || !isWhole) continue;
    weights.forEach((weight, index) =>
      found.set(weight, group.array(isByName ? (names.get(weight) as string) : stored[index])),
    );
  }
  const taken = new Set(model.layers.map(nameOf));
  const stray = [...groups.texts('layer_names'), 'top_level_model_weights'].find(
    (name) => !taken.has(name) && groups.folder(name)?.texts('weight_names').length,
  );
  return stray && strict ? fail(`No layer takes the weights that are stored for '${stray}'.`) : found;
}

// The `.h5` format: a group for each layer, which lists the names of its weights.
import {fail} from '../../core/errors.js';
import type {LayerVariable} from '../engine/variable.js';
import type {LayersModel} from '../models/layers-model.js';
import {findNames, inKerasOrder} from '../saving/weight-names.js';
import type {Folder, StoredArray} from './hdf5.js';

/** The stored values of each weight: by name where that is clear, and otherwise by order, as Keras takes them. */
export function legacyWeights(
  model: LayersModel,
  root: Folder,
  strict: boolean,
): Map<LayerVariable, StoredArray> {
  const groups = root.folder('model_weights') ?? root;
  const found = new Map<LayerVariable, StoredArray>();
  for (const layer of model.layers) {
    const weights = inKerasOrder(layer);
    const group = groups.folder(layer.name);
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
  const taken = new Set(model.layers.map(({name}) => name));
  const stray = [...groups.texts('layer_names'), 'top_level_model_weights'].find(
    (name) => !taken.has(name) && groups.folder(name)?.texts('weight_names').length,
  );
  return stray && strict ? fail(`No layer takes the weights that are stored for '${stray}'.`) : found;
}

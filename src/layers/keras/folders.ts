// Where the `.keras` format keeps each layer. A layer's folder is named after the Python attribute that holds it or, in a
// collection, after its class and its place.
import type {Layer} from '../engine/layer.js';
import {isLayer, kerasVersionOf, layersInFields, membersOf, sublayersOf} from '../engine/sublayers.js';
import type {LayerVariable} from '../engine/variable.js';
import type {KerasModel} from '../saving/keras-file.js';

/** The folders of an attention layer's projections, in the order of its weights. */
const PROJECTIONS = ['query_dense', 'key_dense', 'value_dense', 'output_dense'];

export function projectionsOf(layer: Layer): string[] {
  return 'heads' in layer && !layer.isUserDefined ? PROJECTIONS : [];
}

/** A class's name as the archive has it: `ConvLSTM2D` is `conv_lstm2d`. */
function kerasKey(layer: Layer): string {
  return (layer.getClassName() ?? layer.constructor.name)
    .replace(/^.*>/, '')
    .replace(/^Model$/, 'Functional')
    .replace(/(?<=.)(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase();
}

/** The name of the next folder of a class in a collection. */
export function numberedIn(counts: Map<string, number>, key: string): string {
  const count = counts.get(key) ?? 0;
  counts.set(key, count + 1);
  return count === 0 ? key : `${key}_${count}`;
}

/** The layers of some models, where their order is not that of the file that they came from. */
export type LayerOrders = Map<Layer, Layer[]>;

/** A model's own lists of layers. */
const LISTS = ['layers', 'layersAsRead', 'internalContainerRefs'];

/** What a layer holds, by the names of Keras's attributes. */
function attributesOf(layer: Layer, orders?: LayerOrders): [name: string, value: unknown][] {
  const inner = layer.innerLayers;
  const isModel = 'graph' in layer;
  const fields = Object.entries(layer).filter(([name]) => !isModel || !LISTS.includes(name));
  if (!isModel && !layer.isUserDefined)
    return fields.filter(([, value]) => value === inner || inner.includes(value as Layer));
  if (fields.some(([name]) => name === 'layers')) return fields;
  // A subclass of Model also lists the layers in its attributes, in the order in which it set them.
  const held = [...layersInFields<Layer>(Object.fromEntries(fields)).keys()];
  const isAllHeld = inner.every((one) => held.includes(one) || one.weights.length === 0);
  return [
    ['layers', orders?.get(layer) ?? (layer as KerasModel).layersAsRead ?? (isAllHeld ? held : inner)],
    ...fields,
  ];
}

/**
 * Each layer with each folder in which Keras may keep it. `enter` gives the folder of a name within another, if there is
 * one, and is told the layer if the name is that of its attribute.
 */
export function foldersOf<Folder>(
  model: Layer,
  root: Folder,
  enter: (folder: Folder, name: string, holder?: Layer) => Folder | undefined,
  orders?: LayerOrders,
): [Layer, Folder][] {
  const found: [Layer, Folder][] = [];
  // Keras 2 does not count a layer that it has stored elsewhere.
  const countsOnce = !orders?.size && kerasVersionOf(model) === 2;
  const visit = (value: unknown, folder: Folder | undefined, around: unknown[]): void => {
    if (folder == null || around.includes(value)) return;
    const path = [...around, value];
    if (isLayer<Layer>(value)) {
      found.push([value, folder]);
      for (const [name, held] of attributesOf(value, orders))
        if (layersInFields({held}).size > 0) visit(held, enter(folder, name, value), path);
      return;
    }
    const counts = new Map<string, number>();
    for (const [, member] of membersOf(value)) {
      if (typeof member !== 'object' || !member || (countsOnce && found.some(([layer]) => layer === member)))
        continue;
      const key = isLayer<Layer>(member) ? kerasKey(member) : 'container';
      visit(member, enter(folder, numberedIn(counts, key)), path);
    }
  };
  visit(model, root, []);
  return found;
}

/** The weights that train, in the order in which Keras's optimizers keep their state. */
export function learningWeights(model: Layer, orders?: LayerOrders): LayerVariable[] {
  const inOrder = (layer: Layer): Layer[] => {
    const inner = sublayersOf(layer);
    if (!('graph' in layer)) return inner;
    return [...layersInFields<Layer>(Object.fromEntries(attributesOf(layer, orders))).keys()].filter((one) =>
      inner.includes(one),
    );
  };
  const within = (layer: Layer): LayerVariable[] => [
    ...layer.ownWeightsAsInKeras,
    ...inOrder(layer).flatMap(within),
  ];
  const learning = new Set(model.trainableWeights);
  return [...new Set(within(model))].filter((weight) => learning.has(weight));
}

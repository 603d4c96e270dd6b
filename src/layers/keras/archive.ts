// The weights of the `.keras` format.
import {fail} from '../../core/errors.js';
import {blaming} from '../engine/blame.js';
import {BuiltIn} from '../engine/built-in.js';
import type {Layer} from '../engine/layer.js';
import {layersWithin} from '../engine/sublayers.js';
import {show, type Stored} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import {foldersOf, numberedIn, projectionsOf} from './folders.js';
import type {Contents, StoredArray} from './hdf5.js';
import {originOf} from './origins.js';

/** A folder of the weights and of the assets, which have the same layout. */
export interface Tree {
  folders: Map<string, Tree>;
  arrays: Map<string, StoredArray>;
  vocabulary?: Uint8Array;
}

/** Folders that hold the state of training, and no weights. */
const NOT_WEIGHTS = /(optimizer|metrics)[/\\]/;

/** Keras 2.13 has this name for a model's layers, and leaves gaps in their numbers. */
const OLD_LAYERS = '_layer_checkpoint_dependencies';

function renumber({folders}: Tree): void {
  for (const folder of folders.values()) renumber(folder);
  const old = folders.get(OLD_LAYERS);
  if (!old) return;
  const counts = new Map<string, number>();
  const entries = [...old.folders].sort(([a], [b]) => a.localeCompare(b, 'en', {numeric: true}));
  old.folders = new Map(
    entries.map(([name, folder]) => [numberedIn(counts, name.replace(/_\d+$/, '')), folder]),
  );
  folders.set('layers', old).delete(OLD_LAYERS);
}

/** Joins the contents of one file or of several shards. Keras 2 on Windows writes backslashes in their paths. */
export function treeOf(contents: Contents, vocabularies: [path: string, text: Uint8Array][]): Tree {
  const root: Tree = {folders: new Map(), arrays: new Map()};
  const place = (path: string): [Tree, string] => {
    const names = path.split(/[/\\]+/).filter(Boolean);
    const last = names.pop() as string;
    const folder = names.reduce(({folders}, name) => {
      if (!folders.has(name)) folders.set(name, {folders: new Map(), arrays: new Map()});
      return folders.get(name) as Tree;
    }, root);
    return [folder, last];
  };
  for (const member of contents) {
    const [folder, name] = place(typeof member === 'string' ? member : member.path);
    if (typeof member !== 'string') folder.arrays.set(name, member);
  }
  for (const [path, text] of vocabularies) place(path)[0].vocabulary = text;
  renumber(root);
  return root;
}

function allArrays({folders, arrays}: Tree): StoredArray[] {
  return [...arrays.values(), ...[...folders.values()].flatMap(allArrays)];
}

/** The folder of an attribute. `layerNorm` also finds `layer_norm` and `_layer_norm`. */
function attributeFolder({folders}: Tree, attribute: string, holder: Layer): Tree | undefined {
  const plain = (name: string): string => name.replace(/_/g, '').toLowerCase();
  const key = folders.has(attribute)
    ? attribute
    : [...folders.keys()].find((name) => plain(name) === plain(attribute));
  if (key != null && holder.isUserDefined) originOf(holder).attributes.set(attribute, key);
  return folders.get(key as string);
}

/** The numbered arrays of a layer or an optimizer. */
export function arraysIn(folder: Tree | undefined): StoredArray[] {
  const arrays = folder?.folders.get('vars')?.arrays ?? new Map<string, StoredArray>();
  return [...arrays.keys()].map(
    (name, at) => arrays.get(`${at}`) ?? fail(`No weight takes the stored array ${arrays.get(name)?.path}.`),
  );
}

/** Keras keeps a matrix of int8 first, and last the scales that divide it: one for each output, or each row of a table. */
function widened(layer: Layer, arrays: StoredArray[]): StoredArray[] {
  const [levels, scales] = [arrays[0], arrays[arrays.length - 1]];
  if (!levels?.isInt8 || arrays.length < 2 || arrays.length > 3) return arrays;
  const isByRow = 'embeddings' in layer;
  const lengths = (shape: number[]): string => shape.filter((length) => length > 1).join();
  const [, kernel = '', output = ''] = String((layer as {equation?: string}).equation ?? '').split(/,|->/);
  const isInOrder = kernel.endsWith([...output].filter((letter) => kernel.includes(letter)).join(''));
  if (
    !isInOrder ||
    !`,${lengths(isByRow ? levels.shape.slice(0, 1) : levels.shape)}`.endsWith(lengths(scales.shape))
  )
    fail(
      `The layer '${layer.name}' has int8 weights whose scales, of shape ${show(scales.shape)}, cannot be placed.`,
    );
  const read = (): Float32Array => {
    const divisors = scales.read();
    return levels
      .read()
      .map(
        (level, at) => level / divisors[isByRow ? Math.floor(at / levels.shape[1]) : at % divisors.length],
      );
  };
  return [{...levels, read}, ...arrays.slice(1, -1)];
}

/** Gives a layer that has no weights the vocabulary or the like that is stored for it. */
export function restore(layer: Layer, folder?: Tree): void {
  const arrays = [...(folder?.folders.get('vars')?.arrays ?? [])].map(([name, {read}]) => [name, read]);
  const text = (): string | undefined => {
    try {
      return (
        folder?.vocabulary &&
        new TextDecoder('utf-8', {fatal: true, ignoreBOM: true}).decode(folder.vocabulary)
      );
    } catch {
      return fail('its vocabulary is not UTF-8. On Windows, save it with the variable PYTHONUTF8 set to 1.');
    }
  };
  blaming(layer.name, () =>
    (layer as Restorable).restore?.({arrays: Object.fromEntries(arrays) as Stored['arrays'], text}),
  );
}

type Restorable = Layer & {restore?(stored: Stored): void};

/** The stored values of each weight, and the folder of each layer that keeps something else. */
export function archivedWeights(
  model: Layer,
  root: Tree,
  strict: boolean,
): [Map<LayerVariable, StoredArray>, Map<Layer, Tree>] {
  const stored = new Map<Layer, StoredArray[]>();
  const others = new Map<Layer, Tree>();
  const taken = new Set<StoredArray>();
  const places = foldersOf(model, root, (folder, name, holder) =>
    holder ? attributeFolder(folder, name, holder) : folder.folders.get(name),
  );
  for (const [layer, folder] of places) {
    const isOther = layer instanceof BuiltIn && 'restore' in layer;
    const parts = isOther
      ? []
      : [folder, ...projectionsOf(layer).map((name) => attributeFolder(folder, name, layer))].map(arraysIn);
    for (const array of isOther ? allArrays(folder) : parts.flat()) taken.add(array);
    if (isOther) others.set(layer, folder);
    if (!stored.get(layer)?.length)
      stored.set(
        layer,
        parts.flatMap((arrays) => widened(layer, arrays)),
      );
  }

  const found = new Map<LayerVariable, StoredArray>();
  const problems: string[] = [];
  for (const layer of layersWithin(model)) {
    const own = layer.ownWeightsAsInKeras;
    let values = stored.get(layer) ?? [];
    if (values.length === 0 && own.length > 0) {
      // A layer that nested models share is stored once, also where the config does not say that it is shared.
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
  const stray = allArrays(root).find((array) => !taken.has(array) && !NOT_WEIGHTS.test(array.path));
  if (strict && stray) {
    const hint = layersWithin(model).some(({isUserDefined}) => isUserDefined)
      ? ["A custom layer must hold each sublayer in a field that is named as Python's attribute."]
      : [];
    fail([...problems.slice(0, 1), `No weight takes the stored array ${stray.path}.`, ...hint].join(' '));
  }
  return strict && problems.length > 0 ? fail(problems[0]) : [found, others];
}

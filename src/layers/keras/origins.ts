// What a Keras file said of its layers that their configs here do not, kept so that it can be written again.
import type {ConfigDict} from '../../core/serializable.js';
import type {Layer} from '../engine/layer.js';
import {toSnakeCase} from '../engine/names.js';
import {numberedIn} from './folders.js';

/** A layer's entry in a config, as Python wrote it. */
export interface Entry extends ConfigDict {
  class_name: string;
  config: ConfigDict;
}

interface Origin {
  entry?: Entry;
  /** Python's spelling of the names of fields. */
  attributes: Map<string, string>;
}

const origins = new WeakMap<Layer, Origin>();

export function originOf(layer: Layer): Origin {
  if (!origins.has(layer)) origins.set(layer, {attributes: new Map()});
  return origins.get(layer) as Origin;
}

/** The entries directly inside one. */
function entriesIn({config}: Entry): Entry[] {
  const held = Array.isArray(config)
    ? config
    : [config?.layers, config?.layer, config?.cell, config?.cells].flat();
  return held.filter(
    (entry) => (entry as Entry | undefined)?.class_name && (entry as Entry).config,
  ) as Entry[];
}

export function noteOrigins(layer: Layer, entry: Entry): void {
  originOf(layer).entry = entry;
  const inner = new Map(layer.innerLayers.map((one) => [one.name, one]));
  for (const [at, held] of entriesIn(entry).entries()) {
    const own = 'graph' in layer ? inner.get(String(held.config.name)) : layer.innerLayers[at];
    if (own) noteOrigins(own, held);
  }
}

/** The sorted keys of a model's inputs or outputs, if those were a dictionary. */
export function keysOf(
  entry: Entry | undefined,
  ends: 'input_layers' | 'output_layers',
): string[] | undefined {
  const written = entry?.config?.[ends];
  return typeof written === 'object' && written && !Array.isArray(written) && !('class_name' in written)
    ? Object.keys(written).sort()
    : undefined;
}

/** Writes into a config what its version of Keras implied. */
export function complete(model: Entry, version: string): Entry {
  const [major, minor] = version.split('.').map(Number);
  const unmarked = new Map<string, Entry>();
  const marked = new Set<unknown>();
  const visit = (entry: Entry): void => {
    if (entry.class_name === 'RandomCrop')
      entry.config.outside_training = major < 3 || minor < 7 ? 'resize' : 'unchanged';
    // Keras marks a layer as shared only from the second place that has it.
    if (entry.shared_layer != null) entry.shared_object_id = entry.shared_layer;
    const [key, id] = [`${entry.class_name} ${entry.config?.name}`, entry.shared_object_id];
    if (id == null) unmarked.set(key, entry);
    else if (!marked.has(id) && marked.add(id) && unmarked.has(key))
      (unmarked.get(key) as Entry).shared_object_id ??= id;
    entriesIn(entry).forEach(visit);
  };
  if (model?.config) visit(model);
  return model;
}

/** Where a folder has the vocabularies of a model's layers. A server does not list its files. */
export function vocabularyPaths(entry: Entry, folder = 'assets'): string[] {
  const counts = new Map<string, number>();
  const own = /^(StringLookup|IntegerLookup|TextVectorization)$/.test(entry.class_name)
    ? [`${folder}/vocabulary.txt`]
    : [];
  return own.concat(
    entriesIn(entry).flatMap((inner) => {
      const name = entry.config.layers
        ? `layers/${numberedIn(counts, toSnakeCase(inner.class_name))}`
        : 'layer';
      return vocabularyPaths(inner, `${folder}/${name}`);
    }),
  );
}

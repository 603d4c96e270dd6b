import {fail, messageOf} from '../../core/errors.js';
import {scoped} from '../../core/scopes.js';
import type {ConfigDict} from '../../core/serializable.js';
import {sameShape} from '../../core/shapes.js';
import {tensorOf} from '../../core/tensor.js';
import {bytesOf} from '../../io/composite-array-buffer.js';
import {fetchShard, showUrl} from '../../io/handlers/requests.js';
import {refuseImpostor} from '../../io/impostors.js';
import type {LoadOptions} from '../../io/types.js';
import type {Layer} from '../engine/layer.js';
import {layersWithin} from '../engine/sublayers.js';
import {show} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import type {KerasFile, KerasSource} from '../saving/keras-file.js';
import {assignWeights} from '../saving/weight-names.js';
import {archivedWeights, arraysIn, restore, type Tree, treeOf} from './archive.js';
import {gateScales} from './gates.js';
import {type Contents, type StoredArray, withHdf5} from './hdf5.js';
import {legacyWeights} from './legacy.js';
import {loadOptimizerState} from './optimizer-state.js';
import {complete, type Entry, keysOf, noteOrigins, vocabularyPaths} from './origins.js';
import type {KerasReaders} from './readers.js';
import {unzip} from './zip.js';

type Use<T> = (file: KerasFile) => Promise<T>;

/** Reads the JSON that Python writes, in which a number may be Infinity or NaN. */
function parseJson(what: string, text: string | Uint8Array): ConfigDict {
  const source = typeof text === 'string' ? text : new TextDecoder().decode(text);
  try {
    return JSON.parse(
      source.replace(/"(?:[^"\\]|\\.)*"|Infinity|NaN/g, (token) =>
        token === 'Infinity' ? '1e999' : token === 'NaN' ? 'null' : token,
      ),
    ) as ConfigDict;
  } catch (error) {
    return fail(`Its ${what} is not JSON: ${messageOf(error)}`);
  }
}

function assign(stored: Map<LayerVariable, StoredArray>): void {
  for (const [weight, {shape}] of stored) {
    if (!sameShape(shape, weight.shape))
      fail(
        `The weight '${weight.originalName}' has shape ${show(weight.shape)}, but its values have ${show(shape)}.`,
      );
  }
  scoped(() =>
    assignWeights(
      new Map([...stored].map(([weight, {shape, read}]) => [weight, tensorOf(read(), shape, 'float32')])),
    ),
  );
}

/** What both formats say of a whole model. */
function describe(
  config: Entry | undefined,
  version: string,
  size: number,
  load: KerasFile['loadWeights'],
): Omit<KerasFile, 'loadOptimizer'> {
  let isMade = false;
  return {
    size,
    outputKeys: keysOf(config, 'output_layers'),
    topology() {
      if (!config)
        fail(
          'It holds no model_config. For a file of weights alone, make the model and call its loadWeights(), or save the whole model with model.save().',
        );
      isMade = true;
      return {model_config: complete(config, version), keras_version: version};
    },
    loadWeights(model, strict) {
      load(model, strict);
      if (isMade) noteOrigins(model, config as Entry);
    },
  };
}

/** Gives a file of an archive or a folder, if it has it. */
type Files = (name: string) => Promise<Uint8Array | undefined>;

/** The names of the shards that an index of weights lists. */
function shardsIn(index: Uint8Array): string[] {
  const names = new Set(
    Object.values(
      parseJson('index of weights', index).weight_map ?? fail('It lists no shards of weights.'),
    ).flat(),
  );
  return [...names].map((name) =>
    /^[^/\\]+$/.test(name as string) ? (name as string) : fail(`Its shard ${show(name)} is not beside it.`),
  );
}

/** Opens files of weights in the layout of an archive, for as long as `use` runs. */
function withArrays<T>(
  readers: KerasReaders,
  shards: Uint8Array[],
  size: number,
  use: (arrays: Contents) => Promise<T>,
): Promise<T> {
  if (shards.length === 0) return use([]);
  return withHdf5(readers, shards[0], size, (root) =>
    withArrays(readers, shards.slice(1), size, (others) => use([...root.contents(), ...others])),
  );
}

/** Undoes what saving does to steep gates, for a model that has them. */
function steepen(model: Layer, stored: Map<LayerVariable, StoredArray>): void {
  for (const layer of layersWithin(model)) {
    const gates = gateScales(layer);
    if (!gates) continue;
    for (const weight of layer.ownWeightsAsInKeras) {
      const array = stored.get(weight);
      if (!array) continue;
      const units = (weight.shape.at(-1) as number) / gates.length;
      const read = (): Float32Array =>
        array.read().map((value, at) => value / gates[Math.floor(at / units) % gates.length]);
      stored.set(weight, {...array, read});
    }
  }
}

function archiveOf(tree: Tree, config: Entry | undefined, version: string, size: number): KerasFile {
  const state = tree.folders.get('optimizer');
  return {
    ...describe(config, version, size, (model, strict) => {
      const [weights, others] = archivedWeights(model, tree, strict);
      if (config && version.startsWith('3')) steepen(model, weights);
      assign(weights);
      for (const layer of layersWithin<Layer>(model)) restore(layer, others.get(layer));
    }),
    compileConfig: config?.compile_config as ConfigDict,
    loadOptimizer: (model) =>
      loadOptimizerState(
        model,
        arraysIn(state?.folders.get('inner_optimizer') ?? state),
        config?.compile_config as ConfigDict,
      ),
  };
}

async function shardsOf(files: Files, index: Uint8Array): Promise<Uint8Array[]> {
  const shards: Uint8Array[] = [];
  for (const name of shardsIn(index))
    shards.push((await files(name)) ?? fail(`Its shard ${name} is missing.`));
  return shards;
}

function lengthOf(parts: Uint8Array[]): number {
  return parts.reduce((sum, {length}) => sum + length, 0);
}

async function openArchive<T>(
  readers: KerasReaders,
  files: Files,
  use: Use<T>,
  zipped?: {size: number; assets: string[]},
): Promise<T> {
  const text = (await files('config.json')) ?? fail('It holds no config.json.');
  const config = parseJson('config.json', text) as Entry;
  const metadata = await files('metadata.json');
  const version = String((metadata && parseJson('metadata.json', metadata).keras_version) ?? '3');
  const whole = await files('model.weights.h5');
  const shards = whole
    ? [whole]
    : await shardsOf(files, (await files('model.weights.json')) ?? fail('It holds no model.weights.h5.'));
  const vocabularies: [string, Uint8Array][] = [];
  for (const name of zipped?.assets ?? vocabularyPaths(config)) {
    const vocabulary = await files(name);
    if (vocabulary) vocabularies.push([name.slice('assets'.length), vocabulary]);
  }
  const size = zipped?.size ?? lengthOf([text, ...shards]);
  return withArrays(readers, shards, size, (arrays) =>
    use(archiveOf(treeOf(arrays, vocabularies), config, version, size)),
  );
}

/** An `.h5` file: a whole model, or weights in the layout of either format. */
function openHdf5<T>(readers: KerasReaders, bytes: Uint8Array, use: Use<T>): Promise<T> {
  return withHdf5(readers, bytes, bytes.length, (root) => {
    const [[written], [settings], [version = '2']] = ['model_config', 'training_config', 'keras_version'].map(
      root.texts,
    );
    if (!written && !root.folder('model_weights') && root.texts('layer_names').length === 0)
      return use(archiveOf(treeOf(root.contents(), []), undefined, version, bytes.length));
    const state = root.folder('optimizer_weights');
    const compileConfig = settings ? parseJson('training_config', settings) : undefined;
    return use({
      ...describe(
        written ? (parseJson('model_config', written) as Entry) : undefined,
        version,
        bytes.length,
        (model, strict) => {
          assign(legacyWeights(model, root, strict));
          for (const layer of layersWithin<Layer>(model)) restore(layer);
        },
      ),
      compileConfig,
      loadOptimizer: (model) =>
        loadOptimizerState(model, state?.texts('weight_names').map(state.array) ?? [], compileConfig),
    });
  });
}

/** Gives nothing for a file that a folder may lack. */
async function fileAt(
  location: string,
  options: LoadOptions,
  {disk}: KerasReaders,
  isOptional = false,
): Promise<Uint8Array | undefined> {
  const isLocal = /^file:/i.test(location) || (!/^[a-z][a-z\d+.-]+:/i.test(location) && !options.fetchFunc);
  if (isLocal && disk)
    return (await disk.read(location)) ?? (isOptional ? undefined : fail(`${location} does not exist.`));
  try {
    return new Uint8Array(await fetchShard(location, options));
  } catch (error) {
    if (!isOptional || !/\b40[34]\b/.test(messageOf(error))) throw error;
  }
}

/** Opens a Keras file for as long as `use` runs. Errors name the file. */
export async function readKerasSource<T>(
  readers: KerasReaders,
  source: KerasSource,
  options: LoadOptions,
  use: Use<T>,
): Promise<T> {
  const location = typeof source === 'string' || source instanceof URL ? `${source}` : undefined;
  const name = location ? showUrl(location) : ((source as File).name ?? 'The given data');
  const [, path = '', query = ''] =
    /^(.*?)([?#].*)?$/s.exec(/^https?:/i.test(location ?? '') ? (location as string) : '') ?? [];
  const base = path || location || '';
  const filesIn =
    (folder: string): Files =>
    (file) =>
      fileAt(folder + file + query, options, readers, true);
  const naming = async (open: () => Promise<T>): Promise<T> => {
    try {
      return await open();
    } catch (cause) {
      throw new Error(`${name}: ${messageOf(cause)}`, {cause});
    }
  };
  if (base.endsWith('/') || readers.disk?.isUnzipped(base))
    return naming(() => openArchive(readers, filesIn(base.replace(/\/?$/, '/')), use));

  const bytes = location
    ? ((await fileAt(location, options, readers)) as Uint8Array)
    : source instanceof Blob
      ? new Uint8Array(await source.arrayBuffer())
      : bytesOf(source as Uint8Array);
  options.onProgress?.(1);
  refuseImpostor(name, bytes, 'a Keras model');
  const head = String.fromCharCode(...bytes.subarray(0, 4));
  if (head === '\x89HDF') return naming(() => openHdf5(readers, bytes, use));
  if (/\.weights\.json$/i.test(base)) {
    return naming(async () => {
      const shards = await shardsOf(filesIn(base.replace(/[^/\\]*$/, '')), bytes);
      return withArrays(readers, shards, lengthOf(shards), (arrays) =>
        use(archiveOf(treeOf(arrays, []), undefined, '3', lengthOf(shards))),
      );
    });
  }
  if (!head.startsWith('PK')) fail(`${name} is neither a .keras archive nor an HDF5 file.`);
  return naming(async () => {
    const files = await unzip(readers, bytes);
    const assets = Object.keys(files).filter((file) => file.startsWith('assets'));
    return openArchive(readers, async (file) => files[file], use, {size: bytes.length, assets});
  });
}

import {fail, messageOf} from '../../core/errors.js';
import {scoped} from '../../core/scopes.js';
import type {ConfigDict} from '../../core/serializable.js';
import {sameShape} from '../../core/shapes.js';
import {tensorOf} from '../../core/tensor.js';
import {bytesOf} from '../../io/composite-array-buffer.js';
import {fetchShard, showUrl} from '../../io/handlers/requests.js';
import {refuseImpostor} from '../../io/impostors.js';
import type {LoadOptions} from '../../io/types.js';
import {show} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import type {KerasFile, KerasSource} from '../saving/keras-file.js';
import {archivedWeights} from './archive.js';
import {type StoredArray, withHdf5} from './hdf5.js';
import {legacyWeights} from './legacy.js';
import type {KerasReaders} from './readers.js';
import {unzip} from './zip.js';

type Use<T> = (file: KerasFile) => Promise<T>;

/** Reads the JSON that Python writes, in which a number may be Infinity or NaN. */
function parseJson(what: string, text: string | Uint8Array | undefined): ConfigDict {
  if (text == null)
    fail(
      `It holds no ${what}. A file of weights alone cannot be opened: save the whole model with model.save().`,
    );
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
  for (const [weight, {shape, read}] of stored) {
    if (!sameShape(shape, weight.shape))
      fail(
        `The weight '${weight.originalName}' has shape ${show(weight.shape)}, but its values have ${show(shape)}.`,
      );
    scoped(() => weight.read().assign(tensorOf(read(), shape, 'float32').cast(weight.dtype)));
  }
}

async function openArchive<T>(readers: KerasReaders, bytes: Uint8Array, use: Use<T>): Promise<T> {
  const files = await unzip(readers, bytes);
  const config = parseJson('config.json', files['config.json']);
  const {keras_version = '3'} = files['metadata.json']
    ? parseJson('metadata.json', files['metadata.json'])
    : {};
  return withHdf5(
    readers,
    files['model.weights.h5'] ?? fail('It holds no model.weights.h5.'),
    bytes.length,
    (root) =>
      use({
        size: bytes.length,
        topology: {model_config: config, keras_version},
        compileConfig: config.compile_config as ConfigDict,
        loadWeights: (model, strict) => assign(archivedWeights(model, root, strict)),
      }),
  );
}

function openLegacy<T>(readers: KerasReaders, bytes: Uint8Array, use: Use<T>): Promise<T> {
  return withHdf5(readers, bytes, bytes.length, (root) => {
    const [settings] = root.texts('training_config');
    return use({
      size: bytes.length,
      topology: {
        model_config: parseJson('model_config', root.texts('model_config')[0]),
        keras_version: root.texts('keras_version')[0] ?? '2',
      },
      compileConfig: settings ? parseJson('training_config', settings) : undefined,
      loadWeights: (model, strict) => assign(legacyWeights(model, root, strict)),
    });
  });
}

async function bytesFrom(
  source: KerasSource,
  options: LoadOptions,
  {readFile}: KerasReaders,
): Promise<Uint8Array> {
  if (source instanceof Blob) return new Uint8Array(await source.arrayBuffer());
  if (typeof source !== 'string' && !(source instanceof URL)) return bytesOf(source);
  const isLocal =
    /^file:/i.test(`${source}`) || (!/^[a-z][a-z\d+.-]+:/i.test(`${source}`) && !options.fetchFunc);
  return isLocal && readFile ? readFile(`${source}`) : new Uint8Array(await fetchShard(`${source}`, options));
}

/** Opens a Keras file for as long as `use` runs. Errors name the file. */
export async function readKerasSource<T>(
  readers: KerasReaders,
  source: KerasSource,
  options: LoadOptions,
  use: Use<T>,
): Promise<T> {
  const name =
    typeof source === 'string' || source instanceof URL
      ? showUrl(`${source}`)
      : ((source as File).name ?? 'The given data');
  const bytes = await bytesFrom(source, options, readers);
  options.onProgress?.(1);
  refuseImpostor(name, bytes, 'a Keras model');
  const head = String.fromCharCode(...bytes.subarray(0, 4));
  const open = head.startsWith('PK')
    ? openArchive
    : head === '\x89HDF'
      ? openLegacy
      : fail(`${name} is neither a .keras archive nor an HDF5 file.`);
  try {
    return await open(readers, bytes, use);
  } catch (cause) {
    throw new Error(`${name}: ${messageOf(cause)}`, {cause});
  }
}

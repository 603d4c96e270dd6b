import type {Dataset, Group} from 'h5wasm';
import {fail, messageOf} from '../../core/errors.js';
import {sizeOf} from '../../core/shapes.js';
import {fromHalves} from '../../io/weights/halves.js';
import {allowanceFor} from '../engine/allowance.js';
import type {KerasReaders} from './readers.js';

/** An array in a file, which is read when asked for. */
export interface StoredArray {
  path: string;
  shape: number[];
  isInt8: boolean;
  read(): Float32Array;
}

export type Contents = (StoredArray | string)[];

/** What Keras uses of a group in an HDF5 file. */
export interface Folder {
  folder(path: string): Folder | undefined;
  array(path: string): StoredArray;
  /** What is in it at any depth: arrays, and the paths of folders that are empty. */
  contents(): Contents;
  /** An attribute's texts. Keras cuts a long list into numbered parts. */
  texts(name: string): string[];
}

const [INTEGER, FLOAT] = [0, 1];

function valuesOf(dataset: Dataset, library: Awaited<ReturnType<KerasReaders['hdf5']>>): Float32Array {
  const {type, size, total_size: count} = dataset.metadata;
  // bfloat16 is stored as bytes of no known type.
  const isBrainFloat = size === 2 && dataset.attrs.dtype?.value === 'bfloat16';
  if (type !== INTEGER && type !== FLOAT && !isBrainFloat)
    fail(`${dataset.path} does not hold numbers that can be read here.`);
  if (type !== INTEGER && size === 2) {
    // The library reads 16-bit floats only where JavaScript has them.
    const {Module} = library;
    const address = Module._malloc(2 * count);
    try {
      Module.get_dataset_data(dataset.file_id, dataset.path, null, null, null, BigInt(address));
      const bits = new Uint16Array(Module.HEAPU8.buffer, address, count);
      return isBrainFloat
        ? new Float32Array(Uint32Array.from(bits, (high) => high << 16).buffer)
        : fromHalves(bits);
    } finally {
      Module._free(address);
    }
  }
  const {value} = dataset;
  return value instanceof Float32Array
    ? value
    : Float32Array.from(typeof value === 'object' ? (value as Float64Array) : [value as number], Number);
}

const MOST_DEPTH = 100;

/** What a listed name counts as, in bytes. */
const COST_OF_A_NAME = 2048;

let opened = 0;

/** Opens the bytes of an HDF5 file for as long as `use` runs. They came in a file of `fileBytes`. */
export async function withHdf5<T>(
  readers: KerasReaders,
  bytes: Uint8Array,
  fileBytes: number,
  use: (root: Folder) => Promise<T>,
): Promise<T> {
  const library = await readers.hdf5();
  const module = await library.ready;
  const spend = allowanceFor(fileBytes);
  const contentsOf = (group: Group, depth = 0): Contents =>
    group.keys().flatMap((key) => {
      // Links can make a folder hold itself, or be reached in countless ways.
      if (depth > MOST_DEPTH) fail(`Its folders lie more than ${MOST_DEPTH} deep.`);
      spend(COST_OF_A_NAME, 'Listing its folders');
      const member = group.get(key);
      if (member instanceof library.Group)
        return member.keys().length > 0 ? contentsOf(member, depth + 1) : [member.path];
      return member instanceof library.Dataset ? [folderOf(group).array(key)] : [];
    });
  const folderOf = (group: Group): Folder => ({
    folder(path) {
      const member = group.get(path);
      return member instanceof library.Group ? folderOf(member) : undefined;
    },
    array(path) {
      const member = group.get(path);
      if (!(member instanceof library.Dataset)) fail(`It has no array ${group.path}/${path}.`);
      const read = (): Float32Array => {
        // A chunk is inflated whole, and may be larger than its array.
        const {chunks, size, total_size: count} = member.metadata;
        spend(Math.max(size, 4) * Math.max(count, sizeOf(chunks ?? [])), `The array ${member.path}`);
        return valuesOf(member, library);
      };
      return {path: member.path, shape: member.shape ?? [], isInt8: member.dtype === '<b', read};
    },
    contents: () => contentsOf(group),
    texts(name) {
      const {attrs} = group;
      const parts = name in attrs ? [name] : [];
      for (let part = 0; `${name}${part}` in attrs; part++) parts.push(`${name}${part}`);
      return parts.flatMap((part) => [attrs[part].value].flat()).filter((text) => typeof text === 'string');
    },
  });
  const name = `/tenon-${opened++}.h5`;
  module.FS.writeFile(name, bytes);
  // Otherwise the library prints its errors and goes on.
  module.activate_throwing_error_handler();
  let file: InstanceType<typeof library.File> | undefined;
  try {
    file = new library.File(name, 'r');
    return await use(folderOf(file));
  } catch (error) {
    const isOfLibrary =
      !file ||
      !(error instanceof Error) ||
      /HDF5-DIAG/.test(error.message) ||
      error instanceof WebAssembly.RuntimeError;
    if (!isOfLibrary) throw error;
    const reason = [...messageOf(error).matchAll(/#\d+: .*\(\): (.*)/g)].at(-1)?.[1] ?? messageOf(error);
    throw new Error(`Its HDF5 data is damaged (${reason}).`, {cause: error});
  } finally {
    module.deactivate_throwing_error_handler();
    file?.close();
    module.FS.unlink(name);
  }
}

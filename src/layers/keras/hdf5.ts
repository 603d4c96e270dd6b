import type {Dataset, Group} from 'h5wasm';
import {fail, messageOf} from '../../core/errors.js';
import type {KerasReaders} from './readers.js';

/** An array in a file, which is read when asked for. */
export interface StoredArray {
  shape: number[];
  read(): Float32Array;
}

/** What Keras uses of a group in an HDF5 file. */
export interface Folder {
  /** The names in it. */
  keys(): string[];
  folder(path: string): Folder | undefined;
  array(path: string): StoredArray;
  /** An attribute's texts. Keras cuts a long list into numbered parts. */
  texts(name: string): string[];
}

function halfToFloat(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  const size =
    exponent === 31
      ? fraction
        ? NaN
        : Infinity
      : exponent
        ? (1024 + fraction) * 2 ** (exponent - 25)
        : fraction * 2 ** -24;
  return bits & 0x8000 ? -size : size;
}

function valuesOf(dataset: Dataset, library: Awaited<ReturnType<KerasReaders['hdf5']>>): Float32Array {
  const {type, size, total_size: count} = dataset.metadata;
  const [INTEGER, FLOAT] = [0, 1];
  if (type !== INTEGER && type !== FLOAT)
    fail(`${dataset.path} does not hold numbers that can be read here.`);
  if (type === FLOAT && size === 2) {
    // The library reads 16-bit floats only where JavaScript has them.
    const {Module} = library;
    const address = Module._malloc(2 * count);
    try {
      Module.get_dataset_data(dataset.file_id, dataset.path, null, null, null, BigInt(address));
      return Float32Array.from(new Uint16Array(Module.HEAPU8.buffer, address, count), halfToFloat);
    } finally {
      Module._free(address);
    }
  }
  const {value} = dataset;
  return value instanceof Float32Array
    ? value
    : Float32Array.from(typeof value === 'object' ? (value as Float64Array) : [value as number], Number);
}

let opened = 0;

/** Opens the bytes of an HDF5 file for as long as `use` runs. */
export async function withHdf5<T>(
  readers: KerasReaders,
  bytes: Uint8Array,
  use: (root: Folder) => Promise<T>,
): Promise<T> {
  const library = await readers.hdf5();
  const module = await library.ready;
  const folderOf = (group: Group): Folder => ({
    keys: () => group.keys(),
    folder(path) {
      const member = group.get(path);
      return member instanceof library.Group ? folderOf(member) : undefined;
    },
    array(path) {
      const member = group.get(path);
      if (!(member instanceof library.Dataset)) fail(`It has no array ${group.path}/${path}.`);
      return {shape: member.shape ?? [], read: () => valuesOf(member, library)};
    },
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

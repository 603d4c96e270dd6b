import type * as fflate from 'fflate';
import type * as h5wasm from 'h5wasm';

/** The file system, where there is one. It takes paths and `file://` URLs. */
export interface KerasDisk {
  /** Gives nothing for a file that does not exist. */
  read(location: string): Promise<Uint8Array | undefined>;
  write(location: string, bytes: Uint8Array): Promise<void>;
  /** Of a folder: whether it is an unzipped archive. */
  isUnzipped(location: string): boolean | undefined;
}

/** The libraries that open Keras's files. They are large, so each is loaded only when a file needs it. */
export interface KerasReaders {
  zip(): Promise<typeof fflate>;
  hdf5(): Promise<typeof h5wasm>;
  disk?: KerasDisk;
}

export const libraries: KerasReaders = {zip: () => import('fflate'), hdf5: () => import('h5wasm')};

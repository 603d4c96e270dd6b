import type * as fflate from 'fflate';
import type * as h5wasm from 'h5wasm';

/** The libraries that open Keras's files. They are large, so each is loaded only when a file needs it. */
export interface KerasReaders {
  zip(): Promise<typeof fflate>;
  hdf5(): Promise<typeof h5wasm>;
  /** Reads a path or a `file://` URL, where there is a file system. */
  readFile?(location: string): Promise<Uint8Array>;
}

export const libraries: KerasReaders = {zip: () => import('fflate'), hdf5: () => import('h5wasm')};

import type {ConfigDict} from '../../core/serializable.js';
import type {LoadOptions} from '../../io/types.js';
import type {LayersModel} from '../models/layers-model.js';

export type KerasSource = string | URL | ArrayBuffer | Uint8Array | Blob;

/** An open `.keras` or `.h5` file. */
export interface KerasFile {
  /** Its length in bytes. */
  size: number;
  topology: ConfigDict;
  compileConfig?: ConfigDict;
  loadWeights(model: LayersModel, strict: boolean): void;
}

/** An entry or a bundle adds the reader, which opens a file for as long as `use` runs. */
export const kerasFiles: {
  open?: <T>(source: KerasSource, options: LoadOptions, use: (file: KerasFile) => Promise<T>) => Promise<T>;
} = {};

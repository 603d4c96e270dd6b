import {fail} from '../../core/errors.js';
import type {ConfigDict} from '../../core/serializable.js';
import type {LoadOptions, SaveConfig, SaveResult} from '../../io/types.js';
import type {Layer} from '../engine/layer.js';
import {Container} from '../models/container.js';
import type {Trainer} from '../training/trainer.js';

export type KerasSource = string | URL | ArrayBuffer | Uint8Array | Blob;

/** What Keras's files need of a layers model. */
export interface KerasModel extends Container {
  layersAsRead?: Layer[];
  trainer?: Trainer;
}

/** An open `.keras` or `.h5` file. */
export interface KerasFile {
  /** Its length in bytes. */
  size: number;
  /** A file of weights alone has none, and says so. */
  topology(): ConfigDict;
  compileConfig?: ConfigDict;
  /** The keys of the model's outputs, if those were a dictionary. */
  outputKeys?: string[];
  /** If one does not fit, none is set. */
  loadWeights(model: KerasModel, strict: boolean): void;
  /** Gives a compiled model's optimizer its state. */
  loadOptimizer(model: KerasModel): Promise<void>;
}

export interface KerasFiles {
  /** Opens a file for as long as `use` runs. */
  open<T>(source: KerasSource, options: LoadOptions, use: (file: KerasFile) => Promise<T>): Promise<T>;
  save(model: KerasModel, target: string, config: SaveConfig): Promise<SaveResult>;
  /** Of a folder on disk: whether it is an unzipped archive. */
  isUnzipped?(location: string): boolean | undefined;
}

/** An entry or a bundle adds them. */
export const installed: {kerasFiles?: KerasFiles} = {};

export function kerasFiles(): KerasFiles {
  return installed.kerasFiles ?? fail("For Keras files in a browser, import 'tenonjs/layers/keras' first.");
}

/** Says whether a source is bytes, or is named as a Keras file is. */
export function isKerasSource(source: unknown): source is KerasSource {
  if (typeof source !== 'string' && !(source instanceof URL))
    return ArrayBuffer.isView(source) || source instanceof Blob || 'byteLength' in Object(source);
  return (
    installed.kerasFiles?.isUnzipped?.(`${source}`) ??
    /^(?!indexeddb:|localstorage:).*\.(keras\/?|h5|hdf5|weights\.json)([?#]|$)/i.test(`${source}`)
  );
}

import type {LoadOptions, ModelArtifacts, ModelBytes} from './types.js';

/** A file that may be a whole model in a binary format. */
export interface ModelFile {
  /** What errors call it. */
  name: string;
  /** From a handler, a buffer that nothing else holds. */
  bytes: ModelBytes;
  /** Reads a file in its folder. Bytes that a user gives have no folder. */
  readBeside?(path: string): Promise<ArrayBuffer>;
}

/** An entry or a bundle adds the opener. It gives nothing for a handler's file that may be a `model.json`. */
export const modelFiles: {
  open?: (file: ModelFile, options: LoadOptions) => Promise<ModelArtifacts | undefined>;
} = {};

/** Says whether a value is a buffer or a view, also when another realm made it. */
export function isBytes(value: unknown): boolean {
  return 'byteLength' in Object(value);
}

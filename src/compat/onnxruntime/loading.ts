// From the arguments of `InferenceSession.create` to a model's artifacts.
import {fail} from '../../core/errors.js';
import {URLDataSource} from '../../data/sources.js';
import {onnxFiles} from '../../formats/onnx/files.js';
import {enableFileFormat} from '../../graph/files.js';
import {isBytes, modelFiles} from '../../io/model-files.js';
import {findLoadHandler} from '../../io/routers.js';
import type {ModelArtifacts, ModelBytes} from '../../io/types.js';

/** A path or a URL, or the bytes themselves. */
export type FileType = string | Blob | Uint8Array | ArrayBufferLike;

export interface ExternalDataFileDescription {
  /** What the model calls the file. */
  path: string;
  data: FileType;
}

export type ExternalDataFileType = ExternalDataFileDescription | string;

async function readWhole(location: string): Promise<Blob> {
  const chunks = await new URLDataSource(location, {chunkSize: 2 ** 26}).iterator();
  return new Blob((await chunks.toArray()) as BlobPart[]);
}

/** Reads an ONNX file and its data files. Those that are not given are looked for beside a file that has a location. */
export async function readArtifacts(
  source: FileType,
  files: readonly ExternalDataFileType[] = [],
): Promise<ModelArtifacts> {
  const isLocation = typeof source === 'string';
  if (!isLocation && !isBytes(source))
    throw new TypeError('it needs a path, a URL, a Uint8Array or an ArrayBuffer.');
  // A bare name is relative to a page. Without one, ONNX Runtime too looks beside the model.
  const given = files
    .filter((file) => typeof file !== 'string' || !isLocation || 'location' in globalThis)
    .map((file) => (typeof file === 'string' ? {path: file, data: file} : file))
    .map(async ({path, data}) => [path, typeof data === 'string' ? await readWhole(data) : data]);
  const options = {externalData: Object.fromEntries(await Promise.all(given))};
  enableFileFormat(onnxFiles);
  const artifacts = await (isLocation
    ? findLoadHandler(source, options).load()
    : modelFiles.open?.({name: 'the given data', bytes: source as ModelBytes}, options));
  return artifacts?.format === 'onnx'
    ? artifacts
    : fail(`${isLocation ? source : 'the given data'} is not an ONNX model.`);
}

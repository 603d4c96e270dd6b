// Opens a model that is one binary file, with any data files beside it. Its bytes tell its format.
import {fail, messageOf} from '../core/errors.js';
import {dictionary} from '../core/state.js';
import {bytesOf} from '../io/composite-array-buffer.js';
import {refuseImpostor} from '../io/impostors.js';
import {type ModelFile, modelFiles} from '../io/model-files.js';
import {refuseOtherFormat} from '../io/other-formats.js';
import type {LoadOptions, ModelArtifacts, ModelBytes} from '../io/types.js';
import {type Format, registerFormat} from './format.js';

/** All that is known of a format before a file of it is met. */
export interface FileFormat {
  /** Such as `.onnx`. It counts only where the bytes tell nothing. */
  extension: string;
  recognizes(bytes: Uint8Array): boolean;
  load(): Promise<Format>;
}

const fileFormats: FileFormat[] = [];

/** Lets `loadGraphModel` open files of a format, whose code is loaded with the first one. */
export function enableFileFormat(format: FileFormat): void {
  if (!fileFormats.includes(format)) fileFormats.push(format);
  modelFiles.open = openFile;
}

/** A copy of bytes that a user holds. Weights are views, so they must not change. */
function copyOf(bytes: ArrayBuffer | ArrayBufferView): ArrayBuffer {
  return new Uint8Array(bytesOf(bytes as ArrayBuffer)).buffer;
}

/** The bytes that the user has given for a data file. `./` before its path makes no difference. */
function givenData<T>(given: Record<string, T> = {}, path: string): T | undefined {
  const plain = (name: string): string => name.replace(/^(\.\/)+/, '');
  return Object.entries(given).find(([name]) => plain(name) === plain(path))?.[1];
}

async function ownBytes(bytes: ModelBytes): Promise<ArrayBuffer> {
  return bytes instanceof Blob ? bytes.arrayBuffer() : copyOf(bytes);
}

/** A root, a drive or a scheme; a step up, as paths and URLs spell it; and what a URL's parser would drop. */
// eslint-disable-next-line no-control-regex -- URLs lose their tabs and line ends.
const LEAVES_FOLDER = /^[\\/ ]|^[a-z][a-z\d+.-]*:|(^|[\\/]|%2f|%5c)(\.|%2e){2}([\\/? ]|%2f|%5c|$)|[\0-\x1f]/i;

async function readData(path: string, {readBeside}: ModelFile, options: LoadOptions): Promise<ArrayBuffer> {
  const given = givenData(options.externalData, path);
  if (given) return ownBytes(given);
  if (LEAVES_FOLDER.test(path) && !options.allowOutsideFolder)
    fail(
      `it names the data file ${path}, outside its folder. To allow that, pass {allowOutsideFolder: true}.`,
    );
  if (!readBeside) fail(`its weights are in the data file ${path}. Pass that in the option externalData.`);
  return readBeside(path).catch((error: Error) => {
    if (error?.name === 'AbortError') throw error;
    fail(`its data file ${path} cannot be read. ${messageOf(error)}`);
  });
}

async function openFile(file: ModelFile, options: LoadOptions): Promise<ModelArtifacts | undefined> {
  const {name, readBeside} = file;
  const modelTopology = await (readBeside ? (file.bytes as ArrayBuffer) : ownBytes(file.bytes));
  const bytes = new Uint8Array(modelTopology);
  let found = fileFormats.find((each) => each.recognizes(bytes));
  if (!found) {
    refuseOtherFormat(name, bytes);
    found = fileFormats.find(({extension}) => name.toLowerCase().endsWith(extension));
    const isJSON = /^\s*\{/.test(new TextDecoder().decode(bytes.subarray(0, 16)));
    if (readBeside && (isJSON || !found)) return undefined;
    refuseImpostor(name, bytes, 'a model');
    if (isJSON) fail(`${name} is JSON. Load a model.json by its URL or path, or with io.browserFiles.`);
    if (bytes.length === 0) fail(`${name} is empty.`);
    if (!found)
      fail(`${name} is in none of the formats ${fileFormats.map((each) => each.extension).join(', ')}.`);
  }
  const format = await found.load();
  registerFormat(format);
  const externalData = dictionary<ArrayBuffer>();
  try {
    const paths = format.dataFiles?.(bytes) ?? [];
    for (const [finished, path] of paths.entries()) {
      options.onProgress?.((finished + 1) / (paths.length + 1));
      externalData[path] = await readData(path, file, options);
    }
  } catch (cause) {
    throw (cause as Error)?.name === 'AbortError'
      ? cause
      : new Error(`${name}: ${messageOf(cause)}`, {cause});
  }
  options.onProgress?.(1);
  return {format: format.name, modelTopology, externalData};
}

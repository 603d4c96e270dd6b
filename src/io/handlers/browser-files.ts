// Models as files that the user picks or downloads.
import {fail} from '../../core/errors.js';
import {
  getModelArtifactsForJSON,
  getModelArtifactsInfoForJSON,
  getWeightSpecs,
  modelJSONText,
  parseModelJSON,
} from '../artifacts.js';
import {modelFiles} from '../model-files.js';
import type {IOHandler, ModelArtifacts, SaveResult} from '../types.js';
import {readWeightData} from '../weights/shards.js';

/** How long a download's URL stays valid, in milliseconds. No event says when the browser is done with it. */
const DOWNLOAD_LIFETIME = 60_000;

/** Loads a model from files, as an `<input type="file">` or a drop gives them: its JSON and its shards, or an ONNX or `.tflite` file and its data. */
export function browserFiles(files: ArrayLike<File>): IOHandler {
  const list = Array.from(files ?? []);
  if (list.length === 0) fail('browserFiles: it needs at least 1 file.');
  const model =
    list.find(({name}) => name?.endsWith('.json')) ??
    list.find(({name}) => /\.(onnx|tflite)$/i.test(name)) ??
    list[0];
  const pathsByName = new Map<string, string>();
  const read = async (path: string): Promise<ArrayBuffer> => {
    const name = path.replace(/^.*\//, '');
    const other = pathsByName.get(name) ?? path;
    if (other !== path) fail(`The shards ${other} and ${path} cannot be told apart by their names.`);
    pathsByName.set(name, path);
    const file = list.find((each) => each.name === name) ?? fail(`The shard ${name} is not among the files.`);
    return file.arrayBuffer();
  };
  return {
    load: async () =>
      (!model.name?.endsWith('.json') &&
        (await modelFiles.open?.(
          {name: model.name ?? '', bytes: await model.arrayBuffer(), readBeside: read},
          {},
        ))) ||
      getModelArtifactsForJSON(parseModelJSON(model.name, await model.text()), async (manifest) => [
        getWeightSpecs(manifest),
        await readWeightData(manifest, read),
      ]),
  };
}

export async function downloadFile(name: string, parts: BlobPart[], type: string): Promise<void> {
  const href = URL.createObjectURL(new Blob(parts, {type}));
  // Some browsers drop a download that starts in the same task as another.
  await new Promise((resolve) => setTimeout(resolve));
  Object.assign(document.createElement('a'), {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_LIFETIME);
}

/** Saves a model as the downloads `<name>.json` and `<name>.weights.bin`. */
export function browserDownloads(name: string): IOHandler {
  name ||= 'model';
  return {
    async save(artifacts: ModelArtifacts): Promise<SaveResult> {
      if (typeof document === 'undefined') fail('downloads:// works only in a page.');
      const modelArtifactsInfo = getModelArtifactsInfoForJSON(artifacts);
      const weightsFile = `${name}.weights.bin`;
      await downloadFile(`${name}.json`, [modelJSONText(artifacts, `./${weightsFile}`)], 'application/json');
      if (artifacts.weightData) {
        await downloadFile(weightsFile, [artifacts.weightData].flat(), 'application/octet-stream');
      }
      return {modelArtifactsInfo};
    },
  };
}

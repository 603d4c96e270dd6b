import {existsSync} from 'node:fs';
import {copyFile, link, mkdir, open, rename, rm, writeFile} from 'node:fs/promises';
import {join, resolve} from 'node:path';
import {fail, messageOf} from '../../core/errors.js';
import {getModelArtifactsInfoForJSON, modelJSONText, withWeightData} from '../../io/artifacts.js';
import {bytesOf} from '../../io/composite-array-buffer.js';
import type {ModelArtifacts, SaveResult} from '../../io/types.js';

const WEIGHTS_FILE = 'weights.bin';

/** The last save that was begun in each folder, which the next one waits for. */
const saves = new Map<string, Promise<unknown>>();

export async function writeToDisk(path: string, contents: string | Uint8Array[]): Promise<void> {
  const file = await open(path, 'w');
  try {
    await writeFile(file, contents);
    await file.sync();
  } finally {
    await file.close();
  }
}

/**
 * Two files cannot be replaced in one step. So the new weights first get a name of their own, `model.json` is
 * switched to that, and only then do they take the usual name. At every moment the folder holds a whole model.
 */
async function replaceModel(folder: string, artifacts: ModelArtifacts): Promise<void> {
  const tag = crypto.randomUUID().slice(0, 8);
  const interimName = `weights.${tag}.bin`;
  const [model, weights, interim, draft] = ['model.json', WEIGHTS_FILE, interimName, `draft.${tag}.tmp`].map(
    (name) => join(folder, name),
  );
  const switchTo = async (weightsFile: string): Promise<void> => {
    await writeToDisk(draft, modelJSONText(artifacts, weightsFile));
    await rename(draft, model);
  };
  let needsInterim = false;
  await mkdir(folder, {recursive: true});
  try {
    if (artifacts.weightData) {
      await writeToDisk(interim, [artifacts.weightData].flat().map(bytesOf));
      if (existsSync(model)) {
        await switchTo(interimName);
        needsInterim = true;
      }
      await link(interim, draft).catch(() => copyFile(interim, draft));
      await rename(draft, weights);
    }
    await switchTo(WEIGHTS_FILE);
    needsInterim = false;
  } finally {
    await rm(draft, {force: true});
    if (!needsInterim) await rm(interim, {force: true});
  }
}

/** Writes `model.json` and `weights.bin` in a folder, which it makes if need be. */
export async function writeModel(path: string, artifacts: ModelArtifacts): Promise<SaveResult> {
  const folder = resolve(path);
  const write = async (): Promise<SaveResult> => {
    const whole = await withWeightData(artifacts);
    const modelArtifactsInfo = getModelArtifactsInfoForJSON(whole);
    await replaceModel(folder, whole).catch((error) =>
      fail(`The model cannot be saved in ${path}: ${messageOf(error)}`),
    );
    return {modelArtifactsInfo};
  };
  const save = (saves.get(folder) ?? Promise.resolve()).then(write, write);
  saves.set(folder, save);
  return save.finally(() => saves.get(folder) === save && saves.delete(folder));
}

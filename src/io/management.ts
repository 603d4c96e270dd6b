import {fail} from '../core/errors.js';
import {indexedDBManager} from './handlers/indexed-db.js';
import {localStorageManager} from './handlers/local-storage.js';
import {findLoadHandler, findSaveHandler, splitScheme} from './routers.js';
import type {ModelArtifactsInfo, ModelStoreManager} from './types.js';

const MANAGERS = new Map<string | undefined, ModelStoreManager>([
  ['localstorage', localStorageManager],
  ['indexeddb', indexedDBManager],
]);

function removerOf(url: string): () => Promise<ModelArtifactsInfo> {
  const [scheme, path = ''] = splitScheme(url);
  const manager =
    MANAGERS.get(scheme) ??
    fail(`'${url}' cannot be removed: only localstorage:// and indexeddb:// models can.`);
  return () => manager.removeModel(path);
}

/** The models in `localStorage` and IndexedDB, by URL. */
export async function listModels(): Promise<{[url: string]: ModelArtifactsInfo}> {
  const models: {[url: string]: ModelArtifactsInfo} = {};
  for (const [scheme, manager] of MANAGERS) {
    for (const [path, info] of Object.entries(await manager.listModels()))
      models[`${scheme}://${path}`] = info;
  }
  return models;
}

/** Removes a model from `localStorage` or IndexedDB. */
export async function removeModel(url: string): Promise<ModelArtifactsInfo> {
  return removerOf(url)();
}

/** Copies a model from any URL that loads to any that saves. */
export async function copyModel(sourceURL: string, destURL: string): Promise<ModelArtifactsInfo> {
  const canonical = (url: string): string => splitScheme(url).join() || url;
  if (canonical(sourceURL) === canonical(destURL))
    fail(`The source and the destination are both '${sourceURL}'.`);
  const destination = findSaveHandler(destURL);
  return (await destination.save(await findLoadHandler(sourceURL).load())).modelArtifactsInfo;
}

/** Copies a model, and then removes it from `localStorage` or IndexedDB. */
export async function moveModel(sourceURL: string, destURL: string): Promise<ModelArtifactsInfo> {
  const remove = removerOf(sourceURL);
  const info = await copyModel(sourceURL, destURL);
  await remove();
  return info;
}

// The database and its records are those of TensorFlow.js, so each opens what the other has saved.
import {fail} from '../../core/errors.js';
import {getModelArtifactsInfoForJSON, withWeightData} from '../artifacts.js';
import type {IOHandler, ModelArtifacts, ModelArtifactsInfo, ModelStoreManager, SaveResult} from '../types.js';

const STORES = ['models_store', 'model_info_store'];

interface ModelRecord {
  modelPath: string;
  modelArtifacts: ModelArtifacts;
  modelArtifactsInfo: ModelArtifactsInfo;
}

/** Makes requests in one transaction, all of which happen or none, and gives the result of the one returned. */
async function transact<T>(
  mode: IDBTransactionMode,
  act: (models: IDBObjectStore, infos: IDBObjectStore) => IDBRequest<T>,
): Promise<T> {
  if (typeof indexedDB === 'undefined') fail('indexeddb:// works only in a browser.');
  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    const opening = indexedDB.open('tensorflowjs', 1);
    opening.onupgradeneeded = () =>
      STORES.forEach((name) => opening.result.createObjectStore(name, {keyPath: 'modelPath'}));
    opening.onsuccess = () => resolve(opening.result);
    opening.onerror = () => reject(opening.error);
  });
  return new Promise<T>((resolve, reject) => {
    const transaction = database.transaction(STORES, mode);
    const request = act(transaction.objectStore(STORES[0]), transaction.objectStore(STORES[1]));
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  }).finally(() => database.close());
}

function found(path: string, record: ModelRecord | undefined): ModelRecord {
  return record ?? fail(`There is no model at indexeddb://${path}.`);
}

/** Loads and saves the model of that name in IndexedDB. */
export function indexedDBHandler(modelPath: string): IOHandler {
  return {
    load: async () =>
      found(modelPath, await transact('readonly', (models) => models.get(modelPath))).modelArtifacts,
    async save(artifacts: ModelArtifacts): Promise<SaveResult> {
      const modelArtifacts = await withWeightData(artifacts);
      const modelArtifactsInfo = getModelArtifactsInfoForJSON(modelArtifacts);
      await transact('readwrite', (models, infos) => {
        models.put({modelPath, modelArtifacts, modelArtifactsInfo});
        return infos.put({modelPath, modelArtifactsInfo});
      });
      return {modelArtifactsInfo};
    },
  };
}

export const indexedDBManager: ModelStoreManager = {
  async listModels() {
    if (typeof indexedDB === 'undefined') return {};
    const records: ModelRecord[] = await transact('readonly', (_, infos) => infos.getAll());
    return Object.fromEntries(records.map((record) => [record.modelPath, record.modelArtifactsInfo]));
  },
  async removeModel(path) {
    const record = await transact('readwrite', (models, infos) => {
      const request = infos.get(path);
      models.delete(path);
      infos.delete(path);
      return request;
    });
    return found(path, record).modelArtifactsInfo;
  },
};

// The keys and their values are those of TensorFlow.js, so each opens what the other has saved.
import {fail, messageOf} from '../../core/errors.js';
import {getModelArtifactsInfoForJSON, metadataOf} from '../artifacts.js';
import {CompositeArrayBuffer} from '../composite-array-buffer.js';
import type {IOHandler, ModelArtifacts, ModelArtifactsInfo, ModelStoreManager, SaveResult} from '../types.js';

const PARTS = ['info', 'model_topology', 'weight_specs', 'model_metadata', 'weight_data'];

/** Few enough bytes to pass as arguments. */
const CHUNK = 0x4000;

function storage(): Storage {
  return globalThis.localStorage ?? fail('localstorage:// works only in a page.');
}

function keyOf(path: string, part: string): string {
  return `tensorflowjs_models/${path}/${part}`;
}

function readParts(path: string): (string | null)[] {
  return PARTS.map((part) => storage().getItem(keyOf(path, part)));
}

function replaceParts(path: string, texts: (string | null)[]): void {
  for (const part of PARTS) storage().removeItem(keyOf(path, part));
  texts.forEach((text, index) => text !== null && storage().setItem(keyOf(path, PARTS[index]), text));
}

function infoOf(path: string): ModelArtifactsInfo {
  return JSON.parse(
    storage().getItem(keyOf(path, 'info')) ?? fail(`There is no model at localstorage://${path}.`),
  );
}

function toBase64(bytes: CompositeArrayBuffer): string {
  let text = '';
  for (let start = 0; start < bytes.byteLength; start += CHUNK) {
    text += String.fromCharCode(...new Uint8Array(bytes.slice(start, start + CHUNK)));
  }
  return btoa(text);
}

/** Loads and saves the model of that name in `localStorage`. */
export function localStorageHandler(path: string): IOHandler {
  return {
    async load(): Promise<ModelArtifacts> {
      infoOf(path);
      const [, topology, specs, metadata, weights] = readParts(path);
      if (topology === null || specs === null || weights === null)
        fail(`Part of localstorage://${path} is missing.`);
      return {
        modelTopology: JSON.parse(topology),
        weightSpecs: JSON.parse(specs),
        ...metadataOf(JSON.parse(metadata ?? '{}')),
        weightData: Uint8Array.from(atob(weights), (character) => character.charCodeAt(0)).buffer,
      };
    },
    async save(artifacts: ModelArtifacts): Promise<SaveResult> {
      const info = getModelArtifactsInfoForJSON(artifacts);
      const values = [
        info,
        artifacts.modelTopology ?? null,
        artifacts.weightSpecs ?? [],
        metadataOf(artifacts),
      ];
      const texts = values.map((value) => JSON.stringify(value));
      texts.push(toBase64(new CompositeArrayBuffer(artifacts.weightData)));
      const earlier = readParts(path);
      try {
        replaceParts(path, texts);
      } catch (error) {
        replaceParts(path, earlier);
        fail(
          `${info.weightDataBytes} bytes do not fit in localstorage://${path}; try indexeddb://. ${messageOf(error)}`,
        );
      }
      return {modelArtifactsInfo: info};
    },
  };
}

export const localStorageManager: ModelStoreManager = {
  async listModels() {
    const keys = Object.keys(globalThis.localStorage ?? {});
    const paths = keys.flatMap((key) => /^tensorflowjs_models\/(.+)\/info$/s.exec(key)?.[1] ?? []);
    return Object.fromEntries(paths.map((path) => [path, infoOf(path)]));
  },
  async removeModel(path) {
    const info = infoOf(path);
    replaceParts(path, []);
    return info;
  },
};

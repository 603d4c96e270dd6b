// Loading weights by a manifest alone, with no model.
import {fail} from '../../core/errors.js';
import type {NamedTensorMap} from '../../core/types.js';
import {checkManifest} from '../artifacts.js';
import {bytesOf} from '../composite-array-buffer.js';
import {fetchShard} from '../handlers/requests.js';
import {refuseImpostor} from '../impostors.js';
import type {WeightsManifestConfig} from '../types.js';
import {decodeWeights} from './decode.js';
import {totalBytes} from './layout.js';
import {checkLengths} from './shards.js';

type WeightsLoader = (
  manifest: WeightsManifestConfig,
  filePathPrefix?: string,
  weightNames?: string[],
) => Promise<NamedTensorMap>;

/** Makes a `loadWeights` that gets its files from a function. */
export function weightsLoaderFactory(readFiles: (urls: string[]) => Promise<ArrayBuffer[]>): WeightsLoader {
  return async (manifest, filePathPrefix = '', weightNames) => {
    checkManifest('loadWeights: the first argument', manifest);
    const known = new Set(manifest.flatMap(({weights}) => weights.map(({name}) => name)));
    const missing = weightNames?.filter((name) => !known.has(name)) ?? [];
    if (missing.length > 0) fail(`Could not find weights in the manifest: ${missing.join(', ')}.`);
    const wanted = new Set(weightNames ?? known);
    const groups = manifest.filter(({weights}) => weights.some(({name}) => wanted.has(name)));
    const folder = filePathPrefix.replace(/[^/]$/, '$&/');
    const files = await readFiles(groups.flatMap(({paths}) => paths.map((path) => folder + path)));

    const tensors = [];
    try {
      let next = 0;
      for (const group of groups) {
        const shards = files.slice(next, (next += group.paths.length));
        shards.forEach((shard, index) => refuseImpostor(group.paths[index], bytesOf(shard), 'weights'));
        const lengths = shards.map(({byteLength}) => byteLength);
        // A manifest may be cut down to the first weights of its files, so bytes to spare are no fault here.
        const isShort =
          lengths.reduce((sum, length) => sum + length, 0) < (totalBytes(group.weights) ?? Infinity);
        if (isShort) checkLengths(group, lengths);
        for (const entry of Object.entries(decodeWeights(shards, group.weights))) {
          if (wanted.delete(entry[0])) tensors.push(entry);
          else entry[1].dispose();
        }
      }
      return Object.fromEntries(tensors);
    } catch (error) {
      for (const [, tensor] of tensors) tensor.dispose();
      throw error;
    }
  };
}

/** Fetches the weights of a manifest, or only those named. */
export function loadWeights(
  manifest: WeightsManifestConfig,
  filePathPrefix = '',
  weightNames?: string[],
  requestInit?: RequestInit,
): Promise<NamedTensorMap> {
  const fetchAll = (urls: string[]): Promise<ArrayBuffer[]> =>
    Promise.all(urls.map((url) => fetchShard(url, {requestInit})));
  return weightsLoaderFactory(fetchAll)(manifest, filePathPrefix, weightNames);
}

import {open, stat} from 'node:fs/promises';
import {dirname, isAbsolute, join, relative, resolve, sep} from 'node:path';
import {fail, messageOf} from '../../core/errors.js';
import {getModelArtifactsForJSON, getWeightSpecs, parseModelJSON} from '../../io/artifacts.js';
import {HEAD_LENGTH, refuseImpostor} from '../../io/impostors.js';
import {modelFiles} from '../../io/model-files.js';
import type {LoadOptions, ModelArtifacts, WeightsManifestGroupConfig} from '../../io/types.js';
import {asWeightData, checkLengths} from '../../io/weights/shards.js';

/** Node.js reads less than 2 GiB in one call. */
const LONGEST_READ = 2 ** 30;

/** The length of an ordinary file. Reading a pipe or a device might never end. */
async function lengthOf(path: string): Promise<number> {
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) =>
    fail(error.code === 'ENOENT' ? `${path} does not exist.` : `${path} cannot be read: ${messageOf(error)}`),
  );
  return stats.isFile() ? stats.size : fail(`${path} is not a file.`);
}

/** Fills the bytes from the start of a file. */
async function readInto(path: string, bytes: Uint8Array): Promise<Uint8Array> {
  const file = await open(path);
  try {
    for (let filled = 0; filled < bytes.length;) {
      const {bytesRead} = await file.read(bytes, filled, Math.min(bytes.length - filled, LONGEST_READ));
      filled += bytesRead || fail(`${path} became shorter while it was read.`);
    }
    return bytes;
  } finally {
    await file.close();
  }
}

async function readWhole(path: string): Promise<ArrayBuffer> {
  return (await readInto(path, new Uint8Array(await lengthOf(path)))).buffer as ArrayBuffer;
}

async function shardPath(modelFile: string, name: string, options: LoadOptions): Promise<string> {
  if (options.weightUrlConverter) return (await options.weightUrlConverter(name)).replace(/^file:\/\//, '');
  const folder = options.weightPathPrefix?.replace(/^file:\/\//, '') || dirname(modelFile);
  const path = isAbsolute(name) ? name : join(folder, name);
  const way = relative(resolve(folder), resolve(path));
  if (!options.allowOutsideFolder && (way.split(sep)[0] === '..' || isAbsolute(way))) {
    fail(
      `${modelFile} names the shard ${name}, outside its folder. To allow that, pass {allowOutsideFolder: true}.`,
    );
  }
  return path;
}

/** Reads a group's shards straight into one buffer, which is made only when their lengths are right. */
async function readGroup(group: WeightsManifestGroupConfig, onShard: () => void): Promise<ArrayBuffer> {
  const {paths} = group;
  const lengths: number[] = [];
  for (const path of paths) lengths.push(await lengthOf(path));
  try {
    checkLengths(group, lengths);
  } catch (error) {
    for (const [index, path] of paths.entries()) {
      refuseImpostor(
        path,
        await readInto(path, new Uint8Array(Math.min(lengths[index], HEAD_LENGTH))),
        'weights',
      );
    }
    throw error;
  }
  const bytes = new Uint8Array(lengths.reduce((sum, length) => sum + length, 0));
  let filled = 0;
  for (const [index, path] of paths.entries()) {
    refuseImpostor(path, await readInto(path, bytes.subarray(filled, (filled += lengths[index]))), 'weights');
    onShard();
  }
  return bytes.buffer;
}

/** Reads a `model.json`, or the one in a folder, and its shards; or a model in a binary format, and its data. */
export async function readModel(path: string, options: LoadOptions): Promise<ModelArtifacts> {
  const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
  const modelFile = isFolder ? join(path, 'model.json') : path;
  const bytes = await readWhole(modelFile);
  const readBeside = async (name: string): Promise<ArrayBuffer> =>
    readWhole(await shardPath(modelFile, name, options));
  const artifacts = await modelFiles.open?.({name: modelFile, bytes, readBeside}, options);
  if (artifacts) return artifacts;
  const json = parseModelJSON(modelFile, new TextDecoder().decode(bytes));
  return getModelArtifactsForJSON(json, async (manifest) => {
    const shardCount = manifest.reduce((sum, {paths}) => sum + paths.length, 0);
    let finished = 0;
    const buffers: ArrayBuffer[] = [];
    for (const {paths: names, weights} of manifest) {
      const paths = await Promise.all(names.map((name) => shardPath(modelFile, name, options)));
      buffers.push(await readGroup({paths, weights}, () => options.onProgress?.(++finished / shardCount)));
    }
    return [getWeightSpecs(manifest), asWeightData(buffers)];
  });
}

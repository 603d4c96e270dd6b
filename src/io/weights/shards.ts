// Reading a manifest's files, and saying which of them is damaged.
import {fail} from '../../core/errors.js';
import {bytesOf, CompositeArrayBuffer} from '../composite-array-buffer.js';
import {refuseImpostor} from '../impostors.js';
import type {WeightData, WeightsManifestConfig, WeightsManifestGroupConfig} from '../types.js';
import {loadedBuffers} from './decode.js';
import {storedBytes, totalBytes} from './layout.js';

/** Reads the shard that a manifest names. */
export type ShardReader = (path: string) => Promise<ArrayBuffer>;

/** How many shards are on their way at once. */
const PARALLEL_READS = 12;

/** The shards that may be the one at fault. Converters make all of one length but the last, which is no longer. */
function suspects(paths: string[], lengths: number[], excess: number): string[] {
  const explains = (_: string, suspect: number): boolean => {
    const lengthAt = (index: number): number => lengths[index] - (index === suspect ? excess : 0);
    const last = lengths.length - 1;
    const fits = (_: number, index: number): boolean =>
      index < last ? lengthAt(index) === lengthAt(0) : lengthAt(index) > 0 && lengthAt(index) <= lengthAt(0);
    return lengths.every(fits);
  };
  const found = paths.filter(explains);
  return found.length > 0 ? found : paths;
}

/** Refuses shards that do not hold exactly the group's weights. With strings, it knows only the least that they must. */
export function checkLengths({paths, weights}: WeightsManifestGroupConfig, lengths: number[]): void {
  const found = lengths.reduce((sum, length) => sum + length, 0);
  let needed = 0;
  let cut: string | undefined;
  for (const spec of weights) if ((needed += storedBytes(spec)) > found) cut ??= spec.name;
  if (found === needed || (found > needed && totalBytes(weights) === undefined)) return;
  if (paths.length === 0) fail(`The manifest names no file for the weight '${cut}'.`);
  const names = suspects(paths, lengths, found - needed);
  const shard = names.length > 4 ? `One of ${names[0]} to ${names.at(-1)}` : names.join(' or ');
  fail(
    `${shard} is ${Math.abs(found - needed)} bytes too ${found < needed ? 'short' : 'long'}: the manifest ` +
      `declares ${needed} bytes, but there are ${found}${cut === undefined ? '' : `, which end in '${cut}'`}.`,
  );
}

/** Yields the shards in order, each checked, while the next few are being read. */
export async function* readShards(
  manifest: WeightsManifestConfig,
  read: ShardReader,
): AsyncGenerator<ArrayBuffer, void> {
  const paths = manifest.flatMap((group) => group.paths);
  const pending: Promise<ArrayBuffer>[] = [];
  let started = 0;
  for (const {weights} of manifest) totalBytes(weights);
  for (const group of manifest) {
    const lengths: number[] = [];
    if (group.paths.length === 0) checkLengths(group, lengths);
    for (const path of group.paths) {
      while (started < paths.length && pending.length < PARALLEL_READS) {
        pending.push(read(paths[started++]));
        // Its failure is reported when its turn comes, or never if an earlier shard fails.
        pending.at(-1)?.catch(() => undefined);
      }
      const shard = await (pending.shift() as Promise<ArrayBuffer>);
      refuseImpostor(path, bytesOf(shard), 'weights');
      if (lengths.push(shard.byteLength) === group.paths.length) checkLengths(group, lengths);
      yield shard;
    }
  }
}

/** Room for a group's shards, which is touched only as they arrive. A manifest may ask for more than there is. */
function roomFor({paths, weights}: WeightsManifestGroupConfig): Uint8Array<ArrayBuffer> | undefined {
  const length = totalBytes(weights);
  try {
    return paths.length > 1 && length !== undefined ? new Uint8Array(length) : undefined;
  } catch {
    return undefined;
  }
}

/** Marks buffers as Tenon's own, and gives them in the form that artifacts hold. */
export function asWeightData(buffers: ArrayBuffer[]): WeightData {
  for (const buffer of buffers) loadedBuffers.add(buffer);
  return buffers.length > 1 ? buffers : (buffers[0] ?? CompositeArrayBuffer.join());
}

/** Reads every shard. Those of a group are gathered in one buffer, so that no weight needs a copy to be whole. */
export async function readWeightData(
  manifest: WeightsManifestConfig,
  read: ShardReader,
): Promise<WeightData> {
  const shards = readShards(manifest, read);
  const buffers: ArrayBuffer[] = [];
  for (const group of manifest) {
    const room = roomFor(group);
    if (room) buffers.push(room.buffer);
    for (let left = group.paths.length, filled = 0; left > 0; left--) {
      const shard = (await shards.next()).value as ArrayBuffer;
      if (!room) buffers.push(shard);
      else if (filled + shard.byteLength <= room.length) room.set(bytesOf(shard), filled);
      filled += shard.byteLength;
    }
  }
  await shards.next();
  return asWeightData(buffers);
}

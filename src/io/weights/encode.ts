import type {NamedTensor, NamedTensorMap} from '../../core/types.js';
import {CompositeArrayBuffer} from '../composite-array-buffer.js';
import type {WeightGroup, WeightsManifestEntry} from '../types.js';

/** The bytes of tensors, one after another, and the entries that describe them. */
export async function encodeWeights(
  tensors: NamedTensorMap | NamedTensor[],
  group?: WeightGroup,
): Promise<{data: ArrayBuffer; specs: WeightsManifestEntry[]}> {
  const named = Array.isArray(tensors)
    ? tensors
    : Object.entries(tensors).map(([name, tensor]) => ({name, tensor}));
  const specs = named.map(({name, tensor: {shape, dtype}}) => ({name, shape, dtype, ...(group && {group})}));
  const contents = await Promise.all(named.map(({tensor}) => tensor.bytes()));
  const parts = contents.flatMap((bytes) =>
    Array.isArray(bytes) ? bytes.flatMap((text) => [Int32Array.of(text.length), text]) : [bytes],
  );
  return {data: new CompositeArrayBuffer(parts).slice(), specs};
}

import {backend} from '../../core/backend-registry.js';
import {BufferBackend} from '../../core/buffer-backend.js';
import {type DataType, isBoxed, type TypedArray} from '../../core/dtypes.js';
import type {EncodedValues} from '../../core/encoded.js';
import {fail} from '../../core/errors.js';
import {showShape, sizeOf} from '../../core/shapes.js';
import {adopt, type Tensor, tensorOf} from '../../core/tensor.js';
import type {NamedTensorMap} from '../../core/types.js';
import {bytesOf, CompositeArrayBuffer} from '../composite-array-buffer.js';
import type {ModelArtifacts, WeightData, WeightsManifestEntry} from '../types.js';
import {LEAST_ENCODED} from './encoded.js';
import {LENGTH_BYTES, storedBytes} from './layout.js';
import {numericValues} from './values.js';

/** Buffers that Tenon's handlers have read. Nobody writes to them, so a model's tensors can be views of them. */
export const loadedBuffers = new WeakSet<object>();

/** What a decoder waits for: so many bytes of that weight. */
type Need = {length: number; spec: WeightsManifestEntry};
type Decoder<T> = Generator<Need, T, Uint8Array>;

function* decodeWeight(spec: WeightsManifestEntry, mayShare: boolean): Decoder<Tensor> {
  const {shape, dtype} = spec;
  const length = storedBytes(spec);
  if (dtype === 'string') {
    const strings: Uint8Array[] = [];
    for (let left = sizeOf(shape); left > 0; left--) {
      const {buffer, byteOffset} = yield {length: LENGTH_BYTES, spec};
      strings.push((yield {length: new DataView(buffer, byteOffset).getUint32(0, true), spec}).slice());
    }
    return tensorOf(strings, shape, dtype);
  }
  const bytes = yield {length, spec};
  const isOwn = mayShare && loadedBuffers.has(bytes.buffer);
  const given = numericValues(spec, isOwn ? bytes : bytes.slice());
  // A copy of plain values is better not kept beside the backend's.
  return weightTensor('form' in given && !isOwn && !spec.quantization ? given.values() : given, shape, dtype);
}

/** A tensor that takes over its values. Encoded ones stay so, where they are many and the backend can read them. */
export function weightTensor(given: TypedArray | EncodedValues, shape: number[], dtype: DataType): Tensor {
  const active = backend();
  const valuesOf = (): TypedArray => ('form' in given ? given.values() : given);
  if (!(active instanceof BufferBackend)) return tensorOf(valuesOf(), shape, dtype);
  const staysEncoded =
    'form' in given && active.keepsEncoded && !isBoxed(dtype) && sizeOf(shape) >= LEAST_ENCODED;
  const info = active.makeTensorInfo(shape, dtype, staysEncoded ? undefined : valuesOf());
  if (staysEncoded) active.buffer(info.dataId).encoded = given;
  return adopt(info);
}

/** Decodes weights from bytes that it asks for in turn. It leaves no tensor behind if it throws or is thrown into. */
function* decodeAll(specs: WeightsManifestEntry[], mayShare: boolean): Decoder<NamedTensorMap> {
  const tensors = new Map<string, Tensor>();
  try {
    for (const spec of specs) {
      const tensor = yield* decodeWeight(spec, mayShare);
      tensors.get(spec.name)?.dispose();
      tensors.set(spec.name, tensor);
    }
    return Object.fromEntries(tensors);
  } catch (error) {
    for (const tensor of tensors.values()) tensor.dispose();
    throw error;
  }
}

function shortOf({spec, length}: Need, available: number): Error {
  const weight = `'${spec.name}' (${spec.dtype} ${showShape(spec.shape)})`;
  return new Error(`The weights end too soon: ${weight} needs ${length} bytes, but ${available} are left.`);
}

function decodeBuffers(
  data: WeightData | undefined,
  specs: WeightsManifestEntry[],
  mayShare: boolean,
): NamedTensorMap {
  const bytes = new CompositeArrayBuffer(data);
  const decoder = decodeAll(specs, mayShare);
  let step = decoder.next();
  for (let position = 0; !step.done;) {
    const {length} = step.value;
    const available = bytes.byteLength - position;
    step =
      length > available
        ? decoder.throw(shortOf(step.value, available))
        : decoder.next(bytes.view(position, (position += length)));
  }
  return step.value;
}

/** Tensors of the weights that lie one after another in the data. */
export function decodeWeights(data: WeightData, specs: WeightsManifestEntry[]): NamedTensorMap {
  return decodeBuffers(data, specs, false);
}

/** Tensors of the weights that lie one after another in a stream. Each is made as its bytes arrive. */
export async function decodeWeightsStream(
  stream: ReadableStream<ArrayBuffer>,
  specs: WeightsManifestEntry[],
): Promise<NamedTensorMap> {
  const reader = stream.getReader();
  let rest: Uint8Array = new Uint8Array(0);
  const take = async (need: Need): Promise<Uint8Array> => {
    const pieces = [rest];
    let available = rest.length;
    while (available < need.length) {
      const {done, value} = await reader.read();
      if (done) throw shortOf(need, available);
      pieces.push((rest = bytesOf(value)));
      available += rest.length;
    }
    rest = rest.subarray(rest.length - (available - need.length));
    return new CompositeArrayBuffer(pieces).view(0, need.length);
  };
  const decoder = decodeAll(specs, false);
  try {
    let step = decoder.next();
    while (!step.done) {
      step = await take(step.value).then(
        (bytes) => decoder.next(bytes),
        (error) => decoder.throw(error),
      );
    }
    return step.value;
  } finally {
    reader.cancel().catch(() => undefined);
  }
}

/** The weights of a model whose artifacts hold all their bytes. They share memory with what Tenon has loaded. */
export function weightsOfSync({weightData, weightSpecs, getWeightStream}: ModelArtifacts): NamedTensorMap {
  if (!weightData && getWeightStream) fail('Streamed weights cannot be loaded synchronously.');
  return decodeBuffers(weightData, weightSpecs ?? [], true);
}

/** The weights of a model, from its bytes or its stream. */
export async function weightsOf(artifacts: ModelArtifacts): Promise<NamedTensorMap> {
  const {weightData, weightSpecs = [], getWeightStream} = artifacts;
  return !weightData && getWeightStream
    ? decodeWeightsStream(getWeightStream(), weightSpecs)
    : weightsOfSync(artifacts);
}

// Quantizes the weights of a model.json. Its topology stays as it is.
import {sizeOf} from '../../core/shapes.js';
import {CompositeArrayBuffer} from '../../io/composite-array-buffer.js';
import type {ModelArtifacts, WeightsManifestEntry} from '../../io/types.js';
import {LENGTH_BYTES, storedBytes} from '../../io/weights/layout.js';
import {numericValues} from '../../io/weights/values.js';
import {
  BLOCK_SIZE,
  isInRange,
  isWorthQuantizing,
  type Precision,
  type Quantized,
  toHalves,
  toNibbles,
} from './levels.js';

/** How many times the middle channel's largest value the largest of all may be, in a weight of 8 bits. */
const MAX_SPREAD = 8;

type Part = Uint8Array | Uint16Array;
type Quantization = NonNullable<WeightsManifestEntry['quantization']>;

/**
 * Says whether most channels would keep a fair number of levels in one range for all. Folding a batch norm into a
 * filter can leave a few channels a thousand times as large as the rest.
 */
function sharesRange(values: Float32Array, shape: number[]): boolean {
  const peaks = new Float32Array(shape.findLast((length) => length > 1) as number);
  values.forEach(
    (value, at) => (peaks[at % peaks.length] = Math.max(peaks[at % peaks.length], Math.abs(value))),
  );
  const used = peaks.filter(Boolean).sort();
  return !(MAX_SPREAD * used[used.length >> 1] < used[used.length - 1]);
}

function precisionFor(values: Float32Array, shape: number[], to: Precision): Precision {
  if (to === 'float16' || (to === 'int4' && shape.length === 2 && shape[0] % BLOCK_SIZE === 0)) return to;
  return sharesRange(values, shape) ? 'int8' : 'float16';
}

/** The format has one range for a whole weight. It is moved so that a level stands for 0, as pruning needs. */
function toRange(values: Float32Array): [Quantization, Part[]] {
  const low = values.reduce((least, value) => Math.min(least, value), 0);
  const high = values.reduce((most, value) => Math.max(most, value), 0);
  const scale = (high - low) / 255 || 1;
  const zero = Math.round(-low / scale);
  const levels = new Uint8Array(values.length).map((_, at) =>
    Math.min(255, zero + Math.round(values[at] / scale)),
  );
  return [{dtype: 'uint8', min: -zero * scale, scale}, [levels]];
}

function encode(values: Float32Array, shape: number[], to: Precision): [Quantization, Part[]] {
  if (to === 'float16') return [{dtype: 'float16'}, [toHalves(values)]];
  if (to === 'int8') return toRange(values);
  const [levels, scales] = toNibbles(values, shape[1]);
  return [{dtype: 'uint4', blockSize: BLOCK_SIZE}, [toHalves(scales), levels]];
}

export function quantizeManifest(artifacts: ModelArtifacts, to: Precision): Quantized {
  const data = new CompositeArrayBuffer(artifacts.weightData);
  const changed: Precision[] = [];
  const pieces: Part[] = [];
  let end = 0;
  const weightSpecs = (artifacts.weightSpecs ?? []).map((spec) => {
    const {dtype, shape, group} = spec;
    const start = end;
    if (dtype !== 'string') end += storedBytes(spec);
    for (let left = dtype === 'string' ? sizeOf(shape) : 0; left > 0; left--)
      end += LENGTH_BYTES + Buffer.from(data.view(end, end + LENGTH_BYTES)).readUInt32LE();
    const bytes = data.view(start, end);
    const given =
      dtype === 'float32' && group !== 'optimizer' && isWorthQuantizing(shape) && numericValues(spec, bytes);
    const values = given && (('form' in given ? given.values() : given) as Float32Array);
    const precision = values ? precisionFor(values, shape, to) : to;
    const [quantization, parts = []] = values && isInRange(values) ? encode(values, shape, precision) : [];
    const smaller = {...spec, quantization};
    const isSmaller = quantization && storedBytes(smaller) < bytes.length;
    pieces.push(...(isSmaller ? parts : [bytes]));
    if (isSmaller) changed.push(precision);
    return isSmaller ? smaller : spec;
  });
  return {
    artifacts: {...artifacts, weightSpecs, weightData: new CompositeArrayBuffer(pieces).slice()},
    changed,
  };
}

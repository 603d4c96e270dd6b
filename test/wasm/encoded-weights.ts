// Weights in each form that a manifest has, with the values that their bytes stand for. It also runs in pages.
import {Float16Array} from '@petamoriken/float16';
import * as tf from 'tenonjs';
import {firstDifference} from '../support/closeness.js';

const [DEPTH, COLUMNS] = [256, 264];
const SIZE = DEPTH * COLUMNS;

const levelsOf = (count: number) =>
  Array.from({length: SIZE}, (_, at) => Math.floor(count * Math.sin(at * at) ** 2 * 0.99999));
const bytesOf = ({buffer}) => [...new Uint8Array(buffer)];

function inRange(dtype: string, kind: typeof Uint8Array | typeof Uint16Array) {
  const count = 256 ** kind.BYTES_PER_ELEMENT;
  const [levels, scale, min] = [levelsOf(count), 0.2 / count, -0.07];
  return {
    quantization: {dtype, scale, min},
    bytes: bytesOf(new kind(levels)),
    values: levels.map((level) => level * scale + min),
  };
}

export const FORMS = {
  float16() {
    const halves = new Float16Array(levelsOf(999).map((level) => (level - 500) / 5000));
    return {quantization: {dtype: 'float16'}, bytes: bytesOf(halves), values: [...halves]};
  },
  uint8: () => inRange('uint8', Uint8Array),
  uint16: () => inRange('uint16', Uint16Array),
  uint4() {
    const levels = levelsOf(16);
    const scales = Array.from({length: SIZE / 32}, (_, at) => ((at % 13) - 6) / 512);
    const pairs = levels.flatMap((level, at) => (at % 2 ? [] : level + 16 * levels[at + 1]));
    return {
      quantization: {dtype: 'uint4', blockSize: 32},
      bytes: [...bytesOf(new Float16Array(scales)), ...pairs],
      values: levels.map(
        (level, at) => (level - 8) * scales[Math.floor(at / (32 * COLUMNS)) * COLUMNS + (at % COLUMNS)],
      ),
    };
  },
};

const rows = (count: number, length: number) =>
  tf
    .range(0, count * length)
    .sin()
    .reshape([count, length]);

const USES: Record<string, (weight: tf.Tensor) => (x: tf.Tensor) => tf.Tensor> = {
  'one row': (w) => (x) => x.slice(0, [1, DEPTH]).matMul(w),
  'a few rows, with an epilogue': (w) => (x) => x.slice(0, [3, DEPTH]).matMul(w).add(x.slice(1, 1)).relu(),
  'many rows, with an epilogue': (w) => (x) => x.slice(0, [-1, DEPTH]).matMul(w).add(x).tanh(),
  'its transposition': (w) => (x) => x.slice(0, 2).matMul(w, false, true),
  'a gather': (w) => (x) => w.gather(x.argMax(1).mod(tf.scalar(DEPTH, 'int32'))),
  'a sum': (w) => (x) => w.slice(5, 13).add(x),
};

/** Each use of a weight in that form, eager and compiled, that differs from the same use of its values. */
export async function encodedDifferences(form: string) {
  const {quantization, bytes, values} = FORMS[form]();
  const spec = {name: 'w', shape: [DEPTH, COLUMNS], dtype: 'float32', quantization} as const;
  const {w} = tf.io.decodeWeights(Uint8Array.from(bytes).buffer, [spec as never]);
  const [plain, x] = tf.tidy(() => [tf.tensor(values, [DEPTH, COLUMNS]), rows(13, COLUMNS)]);
  const differences = [];
  for (const [name, use] of Object.entries(USES)) {
    const compiled = tf.jit(use(w));
    const results = [use(plain), use(w), compiled].map((fn) => tf.tidy(() => fn(x)));
    const [expected, ...others] = await Promise.all(results.map((y) => y.data()));
    differences.push(
      ...others.flatMap((actual) => firstDifference(actual, expected, 1e-4)?.concat(` in ${name}`) ?? []),
    );
    compiled.dispose();
    tf.dispose(results);
  }
  tf.dispose([w, plain, x]);
  return differences;
}

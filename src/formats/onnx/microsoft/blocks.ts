// Weights of a few bits each, packed into bytes, with a scale for each block.
import {fail} from '../../../core/errors.js';
import {parseAxis, showShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {valuesOf} from '../../../graph/values.js';
import {weightTensor} from '../../../io/weights/decode.js';
import {add, bitwiseAnd, floorDiv} from '../../../ops/arithmetic.js';
import {gather} from '../../../ops/gathering.js';
import {matMul} from '../../../ops/matmul.js';
import {expandDims} from '../../../ops/shaping.js';
import {ignoring, reading, typed} from '../executor.js';
import {fromStart, integers} from '../indices.js';
import {decodedOnce} from '../quantization/decoded.js';
import {dequantize, spread} from '../quantization/linear.js';
import {sliceAlong} from '../quantization/products.js';
import {inputType} from '../typing.js';

function checkBlocks(bits: number, blockSize: number): void {
  if (![2, 4, 8].includes(bits)) fail(`weights of ${bits} bits are not supported, only of 2, 4 or 8.`);
  if (!(blockSize > 0 && blockSize % 8 === 0)) fail(`a block size of ${blockSize} is not a multiple of 8.`);
}

function checkedValues(x: Tensor, name: string, size: number): Float32Array {
  if (x.size !== size)
    fail(`its ${name} must have ${size} values, but have the shape ${showShape(x.shape)}.`);
  return valuesOf(x);
}

/** `x` times the transpose of a matrix with a row for each output. */
function project(x: Tensor, rows: Tensor, bias?: Tensor): Tensor {
  const product = matMul(x.rank === 1 ? x.reshape([1, x.size]) : x, rows, false, true);
  return (bias ? add(product, bias) : product).reshape([...x.shape.slice(0, -1), rows.shape[0]]);
}

/** A decoded matrix counts as a view, so that it leaves the device once it has been packed. */
function rowsOf(values: Float32Array, rows: number, columns: number): Tensor {
  return weightTensor(values, [rows, columns], 'float32', true);
}

export const MatMulNBits = reading(
  [1, 2, 3, 4],
  // The level only allows the activations to be rounded.
  ignoring(['accuracy_level'], ([x, packed, scales, zeros, groups, bias], attrs, run, node) => {
    const {K, N, bits = 4, block_size} = attrs;
    checkBlocks(bits, block_size);
    // This runs on the host, since ops would hold several copies of a matrix that may be half a gigabyte.
    const decode = (): Tensor => {
      const blocks = Math.ceil(K / block_size);
      const [rowBytes, zeroBytes] = [(blocks * block_size * bits) / 8, Math.ceil((blocks * bits) / 8)];
      const hasPackedZeros = inputType(node, 3) === 'uint8';
      const bytes = checkedValues(packed, 'weights', N * rowBytes);
      const factors = checkedValues(scales, 'scales', N * blocks);
      const points = zeros && checkedValues(zeros, 'zero points', N * (hasPackedZeros ? zeroBytes : blocks));
      const blockOf = groups ? valuesOf(groups) : Int32Array.from({length: K}, (_, k) => k / block_size);
      if (blockOf.length < K || blockOf.some((block) => block < 0 || block >= blocks))
        fail(`its g_idx must name one of ${blocks} blocks for each of ${K} inputs.`);
      const field = (from: Float32Array, start: number, index: number): number =>
        (from[start + ((index * bits) >> 3)] >> ((index * bits) & 7)) & ((1 << bits) - 1);
      const values = new Float32Array(N * K);
      const rowZeros = new Float32Array(blocks).fill(2 ** (bits - 1));
      for (let n = 0; n < N; n++) {
        for (let block = 0; points && block < blocks; block++)
          rowZeros[block] = hasPackedZeros ? field(points, n * zeroBytes, block) : points[n * blocks + block];
        for (let k = 0; k < K; k++)
          values[n * K + k] =
            (field(bytes, n * rowBytes, k) - rowZeros[blockOf[k]]) * factors[n * blocks + blockOf[k]];
      }
      return rowsOf(values, N, K);
    };
    const recipe = `blocks ${[K, N, bits, block_size]}`;
    return project(x, decodedOnce(run, recipe, [packed, scales, zeros, groups], decode), bias);
  }),
);

/** What the codes of bitsandbytes' FP4 and NF4 stand for. */
const CODEBOOKS = [
  [1, -1].flatMap((sign) => [0, 0.0625, 8, 12, 4, 6, 2, 3].map((size) => (sign * size) / 12)),
  [
    -1, -0.6961928, -0.52507305, -0.39491749, -0.28444138, -0.18477343, -0.09105004, 0, 0.0795803, 0.1609302,
    0.2461123, 0.33791524, 0.44070983, 0.562617, 0.72295684, 1,
  ],
];

export const MatMulBnb4 = reading([1, 2], ([x, packed, peaks], attrs, run) => {
  const {K, N, block_size, quant_type, transB = 1} = attrs;
  checkBlocks(4, block_size);
  const codebook = CODEBOOKS[quant_type] ?? fail(`there is no quant_type ${quant_type}.`);
  if (!transB) fail('its attribute transB=0 is not supported.');
  const decode = (): Tensor => {
    const bytes = checkedValues(packed, 'weights', Math.ceil((N * K) / 2));
    const factors = checkedValues(peaks, 'scales', Math.ceil((N * K) / block_size));
    // Here the first of a byte's two codes is in its high bits.
    const values = new Float32Array(N * K).map(
      (_, at) => codebook[(bytes[at >> 1] >> (at & 1 ? 0 : 4)) & 15] * factors[Math.floor(at / block_size)],
    );
    return rowsOf(values, N, K);
  };
  return project(x, decodedOnce(run, `codes ${[K, N, quant_type, block_size]}`, [packed, peaks], decode));
});

/** The fields of each byte along the last axis, the lowest first. */
function unpack(bytes: Tensor, bits: number): Tensor {
  const units = Array.from({length: 8 / bits}, (_, place) => 2 ** (place * bits));
  const fields = bitwiseAnd(floorDiv(expandDims(bytes, -1), integers(units)), integers(2 ** bits - 1));
  return fields.reshape([...bytes.shape.slice(0, -1), bytes.shape[bytes.rank - 1] * units.length]);
}

/** Only the rows that are picked are decoded. */
export const GatherBlockQuantized = typed(
  ([, , type]) => type,
  ([table, indices, scales, zeros], attrs, _, node) => {
    const {bits = 4, block_size = 128, gather_axis = 0, quantize_axis = 1} = attrs;
    checkBlocks(bits, block_size);
    const [along, across] = [gather_axis, quantize_axis].map((axis) => parseAxis(axis, table.rank));
    const isPacked = inputType(node) === 'uint8';
    if (isPacked && (across !== table.rank - 1 || along === across))
      fail('a table of bytes must be quantized along its last axis, and gathered along another.');
    const places = fromStart(indices, table.shape[along]);
    const blocks = along === across ? floorDiv(places, integers(block_size)) : places;
    let [rows, zero] = [gather(table, places, along), zeros && gather(zeros, blocks, along)];
    const scale = gather(scales, blocks, along);
    const axis = across < along ? across : across + indices.rank - 1;
    if (isPacked) {
      rows = unpack(rows, bits);
      zero = zero ? sliceAlong(unpack(zero, bits), axis, [0, scale.shape[axis]]) : integers(2 ** (bits - 1));
    }
    if (along === across) return dequantize(rows, scale, zero);
    return dequantize(
      rows,
      spread(scale, rows.shape, axis, block_size),
      spread(zero, rows.shape, axis, block_size),
    );
  },
);

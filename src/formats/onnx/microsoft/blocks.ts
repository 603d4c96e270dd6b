// Weights of a few bits each, packed into bytes, with a scale for each block.
import {encodedOf} from '../../../compiler/calls.js';
import {fail} from '../../../core/errors.js';
import {parseAxis, showShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {PlannedNode} from '../../../graph/executor.js';
import type {Node} from '../../../graph/graph.js';
import {valuesOf} from '../../../graph/values.js';
import {weightTensor} from '../../../io/weights/decode.js';
import {encodedValues, scaledLevels} from '../../../io/weights/encoded.js';
import {add, bitwiseAnd, floorDiv} from '../../../ops/arithmetic.js';
import {gather} from '../../../ops/gathering.js';
import {matMul} from '../../../ops/matmul.js';
import {expandDims} from '../../../ops/shaping.js';
import {everyInput, type Executor, ignoring, reading, typed} from '../executor.js';
import {fromStart, integers} from '../indices.js';
import {decodedOnce, readerOf} from '../quantization/decoded.js';
import {dequantize, spread} from '../quantization/linear.js';
import {sliceAlong} from '../quantization/products.js';
import {inputType} from '../typing.js';

function checkBlocks(bits: number, blockSize: number): void {
  if (![2, 4, 8].includes(bits)) fail(`weights of ${bits} bits are not supported, only of 2, 4 or 8.`);
  if (!(blockSize > 0 && blockSize % 8 === 0)) fail(`a block size of ${blockSize} is not a multiple of 8.`);
}

function requireSize(x: Tensor, name: string, size: number): Tensor {
  if (x.size !== size)
    fail(`its ${name} must have ${size} values, but have the shape ${showShape(x.shape)}.`);
  return x;
}

/** The elements of a tensor of uint8. */
function bytesOf(x: Tensor): Uint8Array {
  return encodedOf(x)?.bytes ?? new Uint8Array(valuesOf(x));
}

/** The node of the matrix reads these, or refuses them. */
const MATRIX_ATTRIBUTES = ['K', 'N', 'bits', 'block_size', 'accuracy_level', 'quant_type', 'transB'];

/**
 * A product with a matrix that has a row for each output, and comes from the `count` inputs after the first. It is
 * planned as two nodes, so that the matrix is a constant and layers that differ only in theirs share a program.
 */
function withMatrix(count: number, matrixOf: Executor): Executor {
  const executor = ignoring(MATRIX_ATTRIBUTES, ([x, rows, bias]) => {
    const product = matMul(x.rank === 1 ? x.reshape([1, x.size]) : x, rows, false, true);
    return (bias ? add(product, bias) : product).reshape([...x.shape.slice(0, -1), rows.shape[0]]);
  });
  const substitute = (node: Node): PlannedNode => {
    const [x, ...rest] = node.edges;
    const edges = rest.splice(0, count);
    const matrix = {
      ...node,
      name: `${node.name} (matrix)`,
      op: `${node.op} matrix`,
      edges,
      executor: matrixOf,
    };
    return {...node, edges: [x, {node: matrix, index: 0}, ...rest], executor};
  };
  return Object.assign(executor, {substitute});
}

const matrixOfLevels = reading(
  everyInput,
  // The level only allows the activations to be rounded.
  ignoring(['accuracy_level'], ([packed, scales, zeros, groups], attrs, run, node) => {
    const {K, N, bits = 4, block_size} = attrs;
    checkBlocks(bits, block_size);
    const blocks = Math.ceil(K / block_size);
    const [depth, count] = [blocks * block_size, N * blocks];
    const form = {kind: 'uint', bits} as const;
    const zeroPoints = (given: Tensor): ArrayLike<number> => {
      if (inputType(node, 2) !== 'uint8') return valuesOf(requireSize(given, 'zero points', count));
      const rowBytes = Math.ceil((blocks * bits) / 8);
      const bytes = bytesOf(requireSize(given, 'zero points', N * rowBytes));
      const all = encodedValues(form, bytes, (8 * bytes.length) / bits).values();
      return new Uint8Array(count).map(
        (_, at) => all[(Math.floor(at / blocks) * 8 * rowBytes) / bits + (at % blocks)],
      );
    };
    const decode = (): Tensor => {
      const bytes = bytesOf(requireSize(packed, 'weights', (N * depth * bits) / 8));
      const factors = readerOf(requireSize(scales, 'scales', count));
      const points = zeros ? zeroPoints(zeros) : [2 ** (bits - 1)];
      if (depth === K && !groups) {
        const matrix = scaledLevels(
          {form, bytes},
          N * K,
          {run: block_size, inner: 1, count},
          factors,
          points,
        );
        return weightTensor(matrix, [N, K], 'float32');
      }
      const blockOf = groups ? valuesOf(groups) : Int32Array.from({length: K}, (_, k) => k / block_size);
      if (blockOf.length < K || blockOf.some((block) => block < 0 || block >= blocks))
        fail(`its g_idx must name one of ${blocks} blocks for each of ${K} inputs.`);
      const [levels, factor] = [encodedValues(form, bytes, N * depth).values(), factors()];
      const values = new Float32Array(N * K).map((_, at) => {
        const [n, k] = [Math.floor(at / K), at % K];
        const group = n * blocks + blockOf[k];
        return (levels[n * depth + k] - points[group % points.length]) * factor[group];
      });
      return weightTensor(values, [N, K], 'float32');
    };
    return decodedOnce(run, `blocks ${[K, N, bits, block_size]}`, [packed, scales, zeros, groups], decode);
  }),
);

export const MatMulNBits = withMatrix(4, matrixOfLevels);

/** What the codes of bitsandbytes' FP4 and NF4 stand for. */
const CODEBOOKS = [
  [1, -1].flatMap((sign) => [0, 0.0625, 8, 12, 4, 6, 2, 3].map((size) => (sign * size) / 12)),
  [
    -1, -0.6961928, -0.52507305, -0.39491749, -0.28444138, -0.18477343, -0.09105004, 0, 0.0795803, 0.1609302,
    0.2461123, 0.33791524, 0.44070983, 0.562617, 0.72295684, 1,
  ],
];

const matrixOfCodes = reading(everyInput, ([packed, peaks], attrs, run) => {
  const {K, N, block_size, quant_type, transB = 1} = attrs;
  checkBlocks(4, block_size);
  const codebook = CODEBOOKS[quant_type] ?? fail(`there is no quant_type ${quant_type}.`);
  if (!transB) fail('its attribute transB=0 is not supported.');
  const decode = (): Tensor => {
    const bytes = bytesOf(requireSize(packed, 'weights', Math.ceil((N * K) / 2)));
    const factors = valuesOf(requireSize(peaks, 'scales', Math.ceil((N * K) / block_size)));
    // Here the first of a byte's two codes is in its high bits.
    const values = new Float32Array(N * K).map(
      (_, at) => codebook[(bytes[at >> 1] >> (at & 1 ? 0 : 4)) & 15] * factors[Math.floor(at / block_size)],
    );
    return weightTensor(values, [N, K], 'float32');
  };
  return decodedOnce(run, `codes ${[K, N, quant_type, block_size]}`, [packed, peaks], decode);
});

export const MatMulBnb4 = withMatrix(2, matrixOfCodes);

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

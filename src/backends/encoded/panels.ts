// Lays an encoded matrix out for a product, still encoded: as panels of a few columns, in rows of one word for each.
// A word of levels holds the next few of its column, less the middle of their range. Before each block of them stands a
// row of scales, and unless the levels are centered a row of what the level 0 stands for.
import type {EncodedForm, EncodedValues, Scaling} from '../../core/encoded.js';

/** A smaller matrix stays in a cache as floats, where widening it would cost more than it saves. */
const LEAST_WEIGHTS = 2 ** 16;

export interface EncodedMatrix {
  depth: number;
  columns: number;
  /** Whether it is stored column by column. */
  isTransposed: boolean;
}

export interface PanelLayout extends EncodedMatrix {
  bits: number;
  /** The depth that shares a scale. It is 0 for float16, whose rows are half a word for each column. */
  block: number;
  hasOffsets: boolean;
}

/** The layout of a matrix in that form, if it is worth keeping so and each scale is for whole words of one column. */
export function panelLayout(
  {kind, bits, groups, isCentered}: EncodedForm,
  matrix: EncodedMatrix,
): PanelLayout | undefined {
  const {depth, columns, isTransposed} = matrix;
  if (depth * columns < LEAST_WEIGHTS || bits === 32) return undefined;
  if (!groups) return kind === 'float' ? {...matrix, bits, block: 0, hasOffsets: false} : undefined;
  const block = groups.count === 1 ? depth : groups.run;
  const fits = groups.count === 1 || groups.inner === (isTransposed ? 1 : columns);
  return fits && depth % block === 0 && (block * bits) % 32 === 0
    ? {...matrix, bits, block, hasOffsets: !isCentered}
    : undefined;
}

/** The words that a panel has for each of its columns. */
export function wordsPerColumn({depth, bits, block, hasOffsets}: PanelLayout): number {
  return (depth * bits) / 32 + (block && depth / block) * (hasOffsets ? 2 : 1);
}

function packHalves({bytes}: EncodedValues, layout: PanelLayout, width: number, out: Int32Array): void {
  const {depth, columns, isTransposed} = layout;
  const [from, to] = [
    new DataView(bytes.buffer, bytes.byteOffset),
    new Uint16Array(out.buffer, out.byteOffset),
  ];
  const [rowBytes, columnBytes] = isTransposed ? [2, 2 * depth] : [2 * columns, 2];
  for (let first = 0; first < columns; first += width) {
    const count = Math.min(width, columns - first);
    for (let row = 0; row < depth; row++) {
      const at = first * depth + row * width;
      for (let column = 0; column < count; column++)
        to[at + column] = from.getUint16(row * rowBytes + (first + column) * columnBytes, true);
    }
  }
}

/** The word of the levels at `index`, `index + stride` and so on. */
function gatherLevels(bytes: Uint8Array, bits: number, index: number, stride: number): number {
  let word = 0;
  for (let shift = 0; shift < 32; shift += bits, index += stride) {
    const byte = Math.floor((index * bits) / 8);
    const level =
      bits === 16 ? bytes[byte] | (bytes[byte + 1] << 8) : bytes[byte] >> (((index & 7) * bits) & 7);
    word |= (level & ((1 << bits) - 1)) << shift;
  }
  return word;
}

function packLevels(encoded: EncodedValues, layout: PanelLayout, width: number, out: Int32Array): void {
  const {depth, columns, isTransposed, bits, block, hasOffsets} = layout;
  const {bytes, form} = encoded;
  const {scales, zeros, offsets} = encoded.scaling?.() as Scaling;
  const [from, floats] = [
    new DataView(bytes.buffer, bytes.byteOffset),
    new Float32Array(out.buffer, out.byteOffset),
  ];
  const [perWord, blocks] = [32 / bits, depth / block];
  const middle = form.kind === 'uint' ? 2 ** (bits - 1) : 0;
  const signs = ((2 ** 32 - 1) / (2 ** bits - 1)) * middle;
  let at = 0;
  for (let first = 0; first < columns; first += width) {
    const count = Math.min(width, columns - first);
    for (let index = 0; index < blocks; index++) {
      for (let column = 0; column < count; column++) {
        const place = isTransposed ? (first + column) * blocks + index : index * columns + first + column;
        const group = place < scales.length ? place : place % scales.length;
        floats[at + column] = scales[group];
        if (hasOffsets)
          floats[at + width + column] =
            (middle - zeros[group % zeros.length]) * scales[group] + offsets[group % offsets.length];
      }
      at += hasOffsets ? 2 * width : width;
      for (let row = index * block; row < (index + 1) * block; row += perWord, at += width) {
        const [start, pitch] = [(first * depth + row) / perWord, depth / perWord];
        for (let column = 0; column < count; column++)
          out[at + column] =
            signs ^
            (isTransposed
              ? from.getInt32(4 * (start + column * pitch), true)
              : gatherLevels(bytes, bits, row * columns + first + column, columns));
      }
    }
  }
}

/** Fills `out` with panels of `width` columns. The spare columns of the last one are zero. */
export function packPanels(
  encoded: EncodedValues,
  layout: PanelLayout,
  width: number,
  out: Int32Array,
): void {
  out.fill(0, Math.floor(layout.columns / width) * width * wordsPerColumn(layout));
  (layout.block ? packLevels : packHalves)(encoded, layout, width, out);
}

// The tuned shaders. An invocation computes four channels of four pixels, so that each weight is loaded once for all.
// The pixels lie a quarter of the output apart, which makes each part of the output one colour attachment in WebGL.
import {each} from '../code/language.js';
import {abilities, dispatch, type Operand} from '../dispatch.js';
import {writeRows} from './epilogue.js';
import type {WindowCode} from './window-code.js';

/** `groups` times `rows` pixels of `columns` channels. Each group has weights of its own. */
export interface Tiling {
  window: WindowCode;
  groups: number;
  rows: number;
  columns: number;
  channelsFirst?: boolean;
  /** What the distance between an invocation's pixels should be a multiple of. */
  rowGrain?: number;
}

/** The code for one tap, which adds to each `sum<part>` what `pixel<part>` gives, unless that is negative. */
type Accumulate = (parts: number, Vector: string) => string;

/** A workgroup is this many invocations along the rows and along the columns. */
const SIDE = 8;

function runTiles(
  tiling: Tiling,
  x: Operand,
  weights: Operand,
  accumulate: Accumulate,
  out: Operand,
  isShared = false,
): void {
  const {window, groups, rows, columns, rowGrain = 1} = tiling;
  const {scatters} = abilities();
  const parts = scatters || groups === 1 ? abilities().parts : 1;
  const partRows = rowGrain * Math.ceil(rows / parts / rowGrain);
  const vectors = Math.ceil(columns / 4);
  const side = isShared ? SIDE : 1;
  const [down, across] = [Math.ceil(partRows / side), Math.ceil(vectors / side)];
  const Vector = out.dtype === 'float32' ? 'vec4' : 'ivec4';
  const source = `${isShared ? `shared vec4 panel[${4 * SIDE * SIDE}];\nshared vec4 strip[${4 * SIDE * SIDE}];\n` : ''}${window.functions}
    void compute(int id) {
      int tile = id${isShared ? ` / ${SIDE * SIDE}` : ''};
      int tileRow = tile / across;
      int group = tileRow / down;
      int column = 4 * (tile - tileRow * across);
      int first = tileRow - group * down;
      ${isShared ? `int localRow = id / ${SIDE} % ${SIDE};\nint localColumn = id % ${SIDE};\nfirst = first * ${SIDE} + localRow;\ncolumn = column * ${SIDE} + 4 * localColumn;` : ''}
      ${each(
        parts,
        (part) => `int row${part} = group * rows + first + ${part} * partRows;
        int image${part} = imageOf(row${part});
        ${window.Place} origin${part} = originOf(row${part});
        ${Vector} sum${part} = ${Vector}(0);`,
      )}
      ${window.forEachTap(`${each(parts, (part) => `int pixel${part} = pixelAt(image${part}, origin${part}, tap);`)}
        int weightsAt = group * groupWeights + column;
        ${accumulate(parts, Vector)}`)}
      ${each(
        parts,
        (part) => `if (first + ${part} * partRows < rows && first < partRows && column < width) {
          store(${part}, (row${part} * width + column) >> 2, finish(row${part}, column, ${Vector === 'vec4' ? 'bitsOf' : ''}(sum${part})));
        }`,
      )}
    }`;
  const depth = x.shape[x.shape.length - 1];
  const uniforms = {
    ...window.uniforms,
    across,
    down,
    rows,
    partRows,
    depth,
    width: 4 * vectors,
    groupWeights: weights.block.size / groups,
  };
  writeRows(out, tiling, (target, finish) =>
    dispatch({
      ...finish({source, inputs: {x: x.block, weights: weights.block}, uniforms}),
      output: target.block,
      count: groups * down * across * side * side,
      parts,
      steps: (2 * uniforms.groupWeights) / uniforms.width,
    }),
  );
}

/** Adds `a` times the four rows of weights `w0` to `w3`. */
function multiplyAdd(total: string, a: string): string {
  return `${total} += ${[...'xyzw'].map((lane, row) => `${a}.${lane} * w${row}`).join(' + ')};`;
}

/** Wraps a loop that adds to each `partial<part>`. Padding is dropped after it, so that the loop has no test. */
function overTap(parts: number, Vector: string, loop: string): string {
  return `${each(parts, (part) => `${Vector} partial${part} = ${Vector}(0);\nint at${part} = max(pixel${part}, 0) * depth;`)}
    weightsAt += tapIndex * depth * width;
    ${loop}
    ${each(parts, (part) => `sum${part} += select(${Vector}(0), partial${part}, pixel${part} >= 0);`)}`;
}

const inRegisters: Accumulate = (parts, Vector) => {
  const kind = Vector === 'vec4' ? 'Floats' : 'Ints';
  const anyPixel = Array.from({length: parts}, (_, part) => `pixel${part} >= 0`).join(' || ');
  return overTap(
    parts,
    Vector,
    `int end = select(0, depth, ${anyPixel});
    for (int k = 0; k < end; k += 4) {
      ${each(4, (row) => `${Vector} w${row} = weights${kind}(weightsAt);\nweightsAt += width;`)}
      ${each(parts, (part) => `${Vector} a${part} = x${kind}(at${part} + k);\n${multiplyAdd(`partial${part}`, `a${part}`)}`)}
    }`,
  );
};

/** The workgroup loads 32 rows and 32 columns, 32 deep, and each value is then used by eight invocations. */
const inWorkgroups: Accumulate = (parts, Vector) =>
  overTap(
    parts,
    Vector,
    `for (int start = 0; start < depth; start += ${4 * SIDE}) {
      ${each(
        4,
        (
          part,
        ) => `strip[(4 * localRow + ${part}) * ${SIDE} + localColumn] = xFloats(at${part} + start + 4 * localColumn);
        panel[(4 * localRow + ${part}) * ${SIDE} + localColumn] = weightsFloats(weightsAt + (start + 4 * localRow + ${part}) * width);`,
      )}
      workgroupBarrier();
      for (int k = 0; k < min(${SIDE}, (depth - start) >> 2); k++) {
        ${each(4, (row) => `vec4 w${row} = panel[(4 * k + ${row}) * ${SIDE} + localColumn];`)}
        ${each(4, (part) => `vec4 a${part} = strip[(4 * localRow + ${part}) * ${SIDE} + k];\n${multiplyAdd(`partial${part}`, `a${part}`)}`)}
      }
      workgroupBarrier();
    }`,
  );

/** Sums over taps and input channels. `weights` is `[groups, taps, depth, columns]`, with its last two axes `aligned`, as is the last of `x`. */
export function multiplyTiles(tiling: Tiling, x: Operand, weights: Operand, out: Operand): void {
  const fillsWorkgroups = Math.min(tiling.rows, tiling.columns, x.shape[x.shape.length - 1]) >= 4 * SIDE;
  const isShared = abilities().sharesMemory && fillsWorkgroups && out.dtype === 'float32';
  runTiles(tiling, x, weights, isShared ? inWorkgroups : inRegisters, out, isShared);
}

/** Sums over taps, each channel by itself. The last axes of `x` and `weights` are `aligned`. */
export function depthwiseTiles(tiling: Tiling, x: Operand, weights: Operand, out: Operand): void {
  const accumulate: Accumulate = (parts) => `vec4 weight = weightsFloats(weightsAt + tapIndex * width);
    ${each(parts, (part) => `sum${part} += select(vec4(0), weight * xFloats(max(pixel${part}, 0) * width + column), pixel${part} >= 0);`)}`;
  runTiles(tiling, x, weights, accumulate, out);
}

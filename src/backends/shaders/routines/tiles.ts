// The tuned shaders. An invocation computes four channels of four pixels, so that each weight is loaded once for all.
// The pixels lie a quarter of the output apart, which makes each part of the output one colour attachment in WebGL.
import {sizeOf} from '../../../core/shapes.js';
import {
  add,
  type Expression,
  less,
  max,
  min,
  mul,
  select,
  shiftRight,
  sub,
} from '../../../formulas/expression.js';
import type {Seen} from '../code/arguments.js';
import type {ShaderBuilder, Variable} from '../code/builder.js';
import type {BoundChain} from '../code/chain.js';
import {all, indexAt, lanesIn} from '../code/nodes.js';
import {dispatch} from '../dispatch.js';
import {type Operand, vectorsIn} from '../operand.js';
import {finish, writeRows} from './epilogue.js';
import {forEachTap, pixelsUnder, type WindowArguments} from './window.js';

/** `groups` times `rows` pixels of `columns` channels. Each group has weights of its own. */
export interface Tiling {
  window: WindowArguments;
  groups: number;
  rows: number;
  columns: number;
  channelsFirst?: boolean;
  /** What the distance between an invocation's pixels should be a multiple of. */
  rowGrain?: number;
}

/** `depth` and `width` are the lengths of a row of `x` and of the weights, and there are `down` by `across` tiles. */
type Tiles = {x: Operand; weights: Operand; epilogue: BoundChain; window: WindowArguments} & Record<
  'depth' | 'width' | 'down' | 'across' | 'rows' | 'partRows' | 'groupWeights' | 'tapWeights',
  number
>;

/** An invocation at one tap. Each part's sum takes what its pixel gives, unless that is negative. */
interface Tap extends Seen<Tiles> {
  parts: {sum: Variable; pixel: Expression}[];
  column: Expression;
  /** The index of the tap's first weight for that column. */
  weightsAt: Expression;
  /** Its row and column in the workgroup. */
  local: Expression[];
}

/** The ways to add a tap to the sums. */
const WAYS = {inRegisters, inWorkgroups, byChannel};

type Way = keyof typeof WAYS;

/** A workgroup is this many invocations along the rows and along the columns. */
const SIDE = 8;

function computeTile(fn: ShaderBuilder, tiles: Seen<Tiles>, way: Way, side: number, count: number): void {
  const {x, epilogue, window, width, down, across, rows, partRows, groupWeights, tapWeights} = tiles;
  const grid = side > 1 ? [down, across, side, side] : [down, across];
  const [group, tileRow, tileColumn, ...local] = fn.coordinates(fn.id, grid);
  const first = fn.let(add(mul(tileRow, side), local[0] ?? 0));
  const column = fn.let(mul(add(mul(tileColumn, side), local[1] ?? 0), 4));
  const tile = Array.from({length: count}, (_, part) => {
    const inGroup = fn.let(add(first, mul(part, partRows)));
    const row = fn.let(indexAt([group, inGroup], [rows]));
    return {inGroup, row, pixelAt: pixelsUnder(fn, window, row), sum: fn.accumulator(x.kind)};
  });
  forEachTap(fn, window, (tap, tapIndex) => {
    const weightsAt = fn.let(add(add(mul(group, groupWeights), mul(tapIndex, tapWeights)), column));
    const parts = tile.map(({sum, pixelAt}) => ({sum, pixel: pixelAt(tap)}));
    WAYS[way](fn, {...tiles, parts, column, weightsAt, local});
  });
  tile.forEach(({inGroup, row, sum}, part) =>
    fn.when(all([less(inGroup, rows), less(first, partRows), less(column, width)]), () =>
      fn.store(part, shiftRight(add(mul(row, width), column), 2), finish(fn, epilogue, [row, column], sum)),
    ),
  );
}

/** A device that does not share memory works in registers, whatever is `wanted`. */
function runTiles(tiling: Tiling, x: Operand, weights: Operand, wanted: Way, out: Operand): void {
  const {window, groups, rows, columns, rowGrain = 1} = tiling;
  const [depth, width] = [x.shape[x.shape.length - 1], 4 * vectorsIn(columns)];
  const groupWeights = weights.block.size / groups;
  const sizes = {depth, width, rows, groupWeights, tapWeights: groupWeights / sizeOf(window.taps)};
  writeRows(out, tiling, (target, epilogue) =>
    dispatch<Tiles>(target, (abilities) => {
      const name = wanted === 'inWorkgroups' && !abilities.sharesMemory ? 'inRegisters' : wanted;
      const side = name === 'inWorkgroups' ? SIDE : 1;
      const parts = abilities.scatters || groups === 1 ? abilities.parts : 1;
      const partRows = rowGrain * Math.ceil(rows / parts / rowGrain);
      const [down, across] = [Math.ceil(partRows / side), Math.ceil(width / 4 / side)];
      const args = {x, weights, epilogue, window, ...sizes, down, across, partRows};
      const [count, steps] = [groups * down * across * side * side, (2 * groupWeights) / width];
      return {
        name,
        args,
        parts,
        count,
        steps,
        generate: (fn, seen) => computeTile(fn, seen, name, side, parts),
      };
    }),
  );
}

/** Four channels of a pixel times four rows of weights. */
function product(fn: ShaderBuilder, channels: Expression, rows: Expression[]): Expression {
  return lanesIn(fn.let(channels))
    .map((channel, row) => mul(channel, rows[row]))
    .reduce((sum, term) => add(sum, term));
}

/** Has `loop` add to a total for each part, whose pixel starts `at`. Padding is dropped after, so that it has no test. */
function overTap(
  fn: ShaderBuilder,
  {x, parts, depth}: Tap,
  loop: (parts: {total: Variable; at: Expression}[]) => void,
): void {
  const totals = parts.map(({pixel}) => ({
    total: fn.accumulator(x.kind),
    at: fn.let(mul(max(pixel, 0), depth)),
  }));
  loop(totals);
  parts.forEach(({sum, pixel}, part) => sum.add(select(less(pixel, 0), 0, totals[part].total)));
}

function inRegisters(fn: ShaderBuilder, tap: Tap): void {
  const {x, weights, depth, width} = tap;
  const next = fn.variable(tap.weightsAt);
  const end = select(all(tap.parts.map(({pixel}) => less(pixel, 0))), 0, depth);
  overTap(fn, tap, (parts) =>
    fn.range(0, end, 4, (k) => {
      const rows = [0, 1, 2, 3].map(() => {
        const row = fn.let(weights.load(next));
        next.add(width);
        return row;
      });
      for (const {total, at} of parts) total.add(product(fn, x.load(add(at, k)), rows));
    }),
  );
}

/** The workgroup loads 32 rows and 32 columns, 32 deep, and each value is then used by eight invocations. */
function inWorkgroups(fn: ShaderBuilder, tap: Tap): void {
  const {x, weights, depth, width, weightsAt} = tap;
  const [row, column] = tap.local;
  const [strip, panel] = [fn.sharedArray(4 * SIDE * SIDE), fn.sharedArray(4 * SIDE * SIDE)];
  const cell = (line: Expression, part: number, across: Expression): Expression =>
    add(mul(add(mul(line, 4), part), SIDE), across);
  overTap(fn, tap, (parts) =>
    fn.range(0, depth, 4 * SIDE, (start) => {
      parts.forEach(({at}, part) => {
        const k = add(add(start, mul(row, 4)), part);
        fn.assign(strip(cell(row, part, column)), x.load(add(add(at, start), mul(column, 4))));
        fn.assign(panel(cell(row, part, column)), weights.load(add(weightsAt, mul(k, width))));
      });
      fn.barrier();
      fn.range(0, min(shiftRight(sub(depth, start), 2), SIDE), 1, (k) => {
        const rows = [0, 1, 2, 3].map((part) => fn.let(panel(cell(k, part, column))));
        parts.forEach(({total}, part) => total.add(product(fn, strip(cell(row, part, k)), rows)));
      });
      fn.barrier();
    }),
  );
}

function byChannel(fn: ShaderBuilder, {x, weights, parts, width, column, weightsAt}: Tap): void {
  const weight = fn.let(weights.load(weightsAt));
  for (const {sum, pixel} of parts)
    sum.add(select(less(pixel, 0), 0, mul(weight, x.load(indexAt([max(pixel, 0), column], [width])))));
}

/** Sums over taps and input channels. `weights` is `[groups, taps, depth, columns]`, with its last two axes `aligned`, as is the last of `x`. */
export function multiplyTiles(tiling: Tiling, x: Operand, weights: Operand, out: Operand): void {
  const fillsWorkgroups = Math.min(tiling.rows, tiling.columns, x.shape[x.shape.length - 1]) >= 4 * SIDE;
  const way = fillsWorkgroups && out.dtype === 'float32' ? 'inWorkgroups' : 'inRegisters';
  runTiles(tiling, x, weights, way, out);
}

/** Sums over taps, each channel by itself. The last axes of `x` and `weights` are `aligned`. */
export function depthwiseTiles(tiling: Tiling, x: Operand, weights: Operand, out: Operand): void {
  runTiles(tiling, x, weights, 'byChannel', out);
}

// A 3×3 convolution with 2.25 or 4 times fewer multiplications. A task transforms some tiles of the input into the
// workspace, runs one GEMM for each point of a tile, and transforms the products back.
import {sizeOf} from '../../../core/shapes.js';
import type {Window} from '../../../contracts/geometry/window.js';
import {choose, isLess, isWithin, minus, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import type {Dim} from '../../../codegen/ir.js';
import {Pointer} from '../../../codegen/pointer.js';
import type {Address, Routine, Seen, Shortcut} from '../launch.js';
import {
  emitEpilogue,
  type EpilogueSources,
  type EpilogueVariant,
  PLAIN_SITE,
  planEpilogue,
} from '../loops/epilogue.js';
import {type Block, emitBlock} from '../loops/gemm-tiles.js';
import {panelWidth} from '../loops/packing.js';
import {evenPart, partSize, roundUp} from '../loops/parts.js';
import {targetForColumns} from '../loops/widths.js';
import {emitFilter} from './winograd-filter.js';
import {transform, TRANSFORMS} from './winograd-transforms.js';

/** About how many elements of workspace stay in the second-level cache. */
const WORKSPACE = 64 * 1024;
/** Machine code waits for the transformed filter, so up to this many tiles share one pass over it. */
const MANY_TILES = 64;
/** Keeps the points of a tile out of each other's cache sets. */
const STAGGER = 16;

type Winograd = {
  x: Address;
  zeros: Address;
  packed: Address;
  out: Address;
  sources: EpilogueSources;
  /** Heights and widths. */
  input: number[];
  output: number[];
  pad: number[];
  channels: number;
  columns: number;
  /** The elements from one pixel of the output to the next. */
  pitch: number;
  /** The images, and the tiles down and across one. */
  tileGrid: number[];
  /** The blocks of columns, and those of tiles. */
  grid: number[];
  blockTiles: number;
  blockColumns: number;
  /** The elements between one point and the next: in the transformed input, the products, and the filter. */
  pointSizes: number[];
  /** The channels, in whole vectors. */
  tileSize: number;
};

/** Transforms, in place, each of `count` sets of vectors that lie `step` apart and whose members lie `stride` apart. */
function transformInPlace(
  fn: FunctionBuilder,
  matrix: number[][],
  start: Pointer,
  [count, step, stride, width]: Dim[],
): void {
  fn.repeat(count, (index) =>
    fn.range(0, width, fn.lanes, (channel) => {
      const at = fn.cursor(start.at(plus(times(index, step), channel)));
      const values = matrix[0].map((_, member) => fn.let(at.at(times(member, stride)).load()));
      transform(fn, matrix, values).forEach((value, member) => at.at(times(member, stride)).store(value));
    }),
  );
}

function emitInput(
  fn: FunctionBuilder,
  args: Seen<Winograd>,
  side: number,
  [image, top, left]: Dim[],
  to: Pointer,
): void {
  const {
    input,
    pad,
    channels,
    pointSizes: [pointSize],
  } = args;
  const matrix = TRANSFORMS[side].input;
  const points = matrix.length;
  fn.repeat(points, (y) => {
    const row = fn.let(minus(plus(top, y), pad[0]));
    const pixels = matrix.map((_, x) => {
      const column = fn.let(minus(plus(left, x), pad[1]));
      const pixel = args.x.at(
        times(plus(times(plus(times(image, input[0]), row), input[1]), column), channels),
      );
      return fn.cursor(
        new Pointer(
          fn,
          choose(
            times(isWithin(row, input[0]), isWithin(column, input[1])),
            pixel.address,
            args.zeros.address,
          ),
        ),
      );
    });
    fn.vectors(channels, (channel, lanes) => {
      const at = fn.cursor(to.at(plus(times(y, points, pointSize), channel)));
      const values = pixels.map((pixel) => fn.let(pixel.at(channel).load(lanes)));
      transform(fn, matrix, values).forEach((value, x) => at.at(times(x, pointSize)).store(value));
    });
  });
  transformInPlace(fn, matrix, to, [points, pointSize, times(points, pointSize), channels]);
}

function emitOutput(
  fn: FunctionBuilder,
  args: Seen<Winograd>,
  side: number,
  [image, top, left]: Dim[],
  from: Pointer,
  block: Pick<Block, 'firstColumn' | 'columns' | 'siteAt'>,
): void {
  const {
    output,
    pitch,
    pointSizes: [, pointSize],
  } = args;
  const matrix = TRANSFORMS[side].output;
  const points = matrix[0].length;
  transformInPlace(fn, matrix, from, [points, pointSize, times(points, pointSize), block.columns]);
  fn.repeat(partSize(fn, output[0], top, side), (y) =>
    fn.vectors(block.columns, (first, lanes) => {
      const column = fn.let(plus(block.firstColumn, first));
      const element = fn.let(
        plus(times(plus(times(plus(times(image, output[0]), top, y), output[1]), left), pitch), column),
      );
      const site = block.siteAt(column, element);
      const at = fn.cursor(from.at(plus(times(y, points, pointSize), first)));
      transform(
        fn,
        matrix,
        matrix[0].map((_, x) => fn.let(at.at(times(x, pointSize)).load())),
      ).forEach((value, x) =>
        fn.when(x === 0 ? 1 : isLess(plus(left, x), output[1]), () =>
          args.out
            .at(element)
            .at(times(x, pitch))
            .store(site.apply(value, 0, times(x, pitch), lanes), lanes),
        ),
      );
    }),
  );
}

const emitWinograd: Routine<Winograd, {side: number; epilogue: EpilogueVariant; prefetches: boolean}> = (
  fn,
  args,
  {side, epilogue, prefetches},
) => {
  const {tileGrid, blockTiles, blockColumns, tileSize, pointSizes} = args;
  const points = (side + 2) ** 2;
  const siteAt = emitEpilogue(fn, args.sources, epilogue);
  const products = fn.cursor(fn.workspace.at(times(points, pointSizes[0])));
  const product = {
    rowStride: tileSize,
    depths: [args.channels],
    depthStrides: [1],
    outRowStride: blockColumns,
  };
  const allTiles = fn.let(times(...tileGrid));
  fn.tasks((task) => {
    const [columnBlock, tileBlock] = fn.coordinates(task, args.grid);
    const firstTile = fn.let(times(tileBlock, blockTiles));
    const firstColumn = fn.let(times(columnBlock, blockColumns));
    const tiles = partSize(fn, allTiles, firstTile, blockTiles);
    const columns = partSize(fn, args.columns, firstColumn, blockColumns);
    const eachTile = (start: Pointer, size: Dim, body: (corner: Dim[], own: Pointer) => void): void =>
      fn.repeat(tiles, (tile) => {
        const [image, down, across] = fn.coordinates(plus(firstTile, tile), tileGrid);
        body(
          [image, fn.let(times(down, side)), fn.let(times(across, side))],
          fn.cursor(start.at(times(tile, size))),
        );
      });

    eachTile(fn.workspace, tileSize, (corner, to) => emitInput(fn, args, side, corner, to));
    fn.repeat(points, (point) => {
      const left = fn.cursor(fn.workspace.at(times(point, pointSizes[0])));
      const packed = fn.cursor(
        args.packed.at(plus(times(point, pointSizes[2]), times(firstColumn, args.channels))),
      );
      const element = fn.let(times(point, pointSizes[1]));
      emitBlock(
        fn,
        product,
        {
          left,
          packed,
          out: products,
          element,
          depth: args.channels,
          ahead: prefetches ? {distance: pointSizes[2], rows: blockTiles, firstRow: 0} : undefined,
          rows: tiles,
          blockColumns,
          firstColumn: 0,
          columns,
          siteAt: () => PLAIN_SITE,
        },
        allTiles,
        args.columns,
      );
    });
    eachTile(products, blockColumns, (corner, from) =>
      emitOutput(fn, args, side, corner, from, {firstColumn, columns, siteAt}),
    );
  });
};

/** The time with tiles of that side, in multiply-adds: products, transforms, and reading or making the larger filter. */
function costOf(
  {batch, output, inChannels, outChannels}: Window,
  side: number,
  isConstant?: boolean,
): number {
  const tiles = batch * Math.ceil(output[0] / side) * Math.ceil(output[1] / side);
  const perPoint =
    tiles * (inChannels * outChannels + (4 + side) * (inChannels + outChannels)) +
    (isConstant ? 6 : 16) * inChannels * outChannels;
  return (side + 2) ** 2 * perPoint;
}

/** Convolutions by 3×3 filters with a stride of one and enough channels. */
export const winogradShortcut: Shortcut = {
  convolution(launcher, x, filter, window, out, isTransposed = false) {
    const {batch, input, output, inChannels: channels, outChannels: columns} = window;
    if (
      `${window.filter},${window.strides},${window.dilations}` !== '3,3,1,1,1,1' ||
      window.groups > 1 ||
      Math.min(channels, columns) < 8
    )
      return false;
    // Tiles of two are exact on small integers, as a direct sum is. Tiles of four round a little more, so only trained filters get them.
    const side = filter.isTrained?.() && costOf(window, 4, true) < 0.9 * costOf(window, 2, true) ? 4 : 2;
    const cost = costOf(window, side, filter.isConstant);
    if (cost > 0.85 * 9 * channels * sizeOf(out.shape)) return false;

    const points = (side + 2) ** 2;
    const tileGrid = [batch, ...output.map((length) => Math.ceil(length / side))];
    const tiles = sizeOf(tileGrid);
    const target = targetForColumns(launcher.target, columns);
    const width = panelWidth(target);
    const tileSize = roundUp(channels, target.lanes);
    // A small image is cut by columns as well, so that threads can share it.
    const blockColumns = roundUp(
      evenPart(columns, tiles > 64 ? 128 : 64, (target.load ? 1 : 2) * width),
      width,
    );
    const blockTiles = evenPart(
      tiles,
      target.load
        ? tiles > MANY_TILES
          ? MANY_TILES / 2
          : tiles
        : Math.min(32, Math.max(16, WORKSPACE / points / (channels + blockColumns))),
      target.tile.rows,
    );
    const grid = [Math.ceil(columns / blockColumns), Math.ceil(tiles / blockTiles)];
    const pointSizes = [
      blockTiles * tileSize,
      blockTiles * blockColumns,
      channels * roundUp(columns, width),
    ].map((size) => size + STAGGER);
    const packed = launcher.derived(
      filter,
      `winograd ${target.name} ${side} ${filter.shape} ${isTransposed}`,
      points * pointSizes[2],
      (to, setup) =>
        setup.launch(
          emitFilter,
          {side, isTransposed},
          {filter, to, channels, columns, pointSize: pointSizes[2]},
          {target, tasks: Math.ceil(columns / width), cost: 8 * points * pointSizes[2]},
        ),
    );
    const [sources, epilogue] = planEpilogue(out, false);
    const zeros = launcher.table(new Float32Array(channels));
    launcher.launch(
      emitWinograd,
      {
        side,
        epilogue,
        prefetches: !!target.load && points * channels * blockColumns > WORKSPACE,
      },
      {
        x,
        zeros,
        packed,
        out,
        sources,
        input,
        output,
        pad: window.padBefore,
        channels,
        columns,
        pitch: out.pitch ?? columns,
        tileGrid,
        grid,
        blockTiles,
        blockColumns,
        pointSizes,
        tileSize,
      },
      {
        target,
        tasks: sizeOf(grid),
        cost,
        specializesWhenHot: true,
        workspace: points * (pointSizes[0] + pointSizes[1]),
      },
    );
    return true;
  },
};

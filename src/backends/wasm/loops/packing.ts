// The right operand of a GEMM is read as panels of a few columns, each contiguous from its first row to its last.
import {sizeOf} from '../../../core/shapes.js';
import {greater, isLess, lesser, minus, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import type {Dim} from '../../../codegen/ir.js';
import type {Cursor} from '../../../codegen/pointer.js';
import type {Target} from '../../../codegen/target.js';
import type {Address, Launcher, Operand, Routine} from '../launch.js';
import type {Matrices} from './gemm-layout.js';
import {roundUp} from './parts.js';

/** The columns of a panel, which are those of a tile. */
export function panelWidth({lanes, tile}: Target): number {
  return lanes * tile.vectors;
}

/** Where each vector of a panel's row starts. */
export function vectorOffsets({lanes, target}: FunctionBuilder): number[] {
  return Array.from({length: target.tile.vectors}, (_, vector) => vector * lanes);
}

/** A contiguous tensor as one matrix, with its last axis as the columns. */
export function asMatrix(source: Operand): Matrices<Operand> {
  const columns = source.shape.at(-1) as number;
  const depths = [sizeOf(source.shape.slice(0, -1))];
  return {source, count: 1, stride: 0, depths, depthStrides: [columns], columns, columnStride: 1};
}

/** Emits nested loops over axes, in which `cursor` steps by their strides. It ends past the last element. */
export function emitAxes(
  fn: FunctionBuilder,
  cursor: Cursor,
  lengths: Dim[],
  strides: Dim[],
  body: () => void,
): void {
  const nest = (axis: number): void => {
    if (axis === lengths.length) return body();
    const covered = axis + 1 < lengths.length ? times(lengths[axis + 1], strides[axis + 1]) : 0;
    const step = fn.let(minus(strides[axis], covered));
    fn.repeat(lengths[axis], () => {
      nest(axis + 1);
      cursor.advance(step);
    });
  };
  nest(0);
}

/**
 * Emits `body` for a panel that has `left` real columns or more, with the first column and the lanes of each of its
 * vectors. The spare columns of the last panel repeat real ones, and their results are never stored.
 */
export function emitPanel(fn: FunctionBuilder, left: Dim, body: (vectors: Dim[][]) => void): void {
  const firsts = vectorOffsets(fn);
  const clamped = (first: number): Dim[] => [
    fn.let(lesser(first, minus(left, 1))),
    fn.laneCount(fn.let(greater(1, lesser(fn.lanes, minus(left, first))))),
  ];
  fn.when(
    isLess(left, panelWidth(fn.target)),
    () => body(firsts.map(clamped)),
    () => body(firsts.map((first) => [first, fn.lanes])),
  );
}

type PackArguments = {to: Address; matrices: Matrices<Operand>; panels: number; panelSize: number};

const emitPack: Routine<PackArguments, {width: number; isContiguous: boolean}> = (
  fn,
  {to, matrices, panels, panelSize},
  {width, isContiguous},
) => {
  const {count, stride, depths, depthStrides, columns} = matrices;
  const columnStride = isContiguous ? 1 : matrices.columnStride;
  fn.tasks((task) => {
    const [matrix, panel] = fn.coordinates(task, [count, panels]);
    const source = fn.cursor(
      matrices.source.at(plus(times(matrix, stride), times(panel, width, columnStride))),
    );
    const packed = fn.cursor(to.at(times(task, panelSize)));
    const copy = (vectors: Dim[][]): void =>
      emitAxes(fn, source, depths, depthStrides, () => {
        vectors.forEach(([first, lanes], index) =>
          packed
            .at(fn.lanes * index)
            .store(
              source.at(times(first, columnStride)).load(lanes, columnStride),
              Math.min(width, fn.lanes),
            ),
        );
        packed.advance(width);
      });
    if (width === 1) copy([[0, 1]]);
    else emitPanel(fn, fn.let(minus(columns, times(panel, width))), copy);
  });
};

/** The elements of one packed matrix. */
export function packedSize({depths, columns}: Matrices<Operand>, width: number): number {
  return roundUp(columns, width) * sizeOf(depths);
}

/** The matrices in a target's panels, or in panels of one column. Constant ones are packed only once. */
export function pack(
  launcher: Launcher,
  matrices: Matrices<Operand>,
  target: Target,
  width = panelWidth(target),
): Address {
  const {source, ...layout} = matrices;
  const {count, stride, depths, depthStrides, columns, columnStride} = layout;
  const panelSize = width * sizeOf(depths);
  const isContiguous = columnStride === 1;
  if (
    isContiguous &&
    columns === width &&
    `${depthStrides}` === `${width}` &&
    (count === 1 || stride === panelSize)
  )
    return source;
  const size = count * packedSize(matrices, width);
  const panels = Math.ceil(columns / width);
  return launcher.derived(source, JSON.stringify([target.name, layout, width]), size, (to, setup) =>
    setup.launch(
      emitPack,
      {width, isContiguous},
      {to, matrices, panels, panelSize},
      {target, tasks: size && count * panels, cost: 4 * size},
    ),
  );
}

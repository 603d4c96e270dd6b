// The right operand of a GEMM is read as panels of a few columns, each contiguous from its first row to its last.
import {sizeOf} from '../../../core/shapes.js';
import {greater, isLess, lesser, minus, plus, times} from '../code/dims.js';
import type {FunctionBuilder} from '../code/function-builder.js';
import type {Dim} from '../code/instructions.js';
import {type Cursor, LANES} from '../code/pointer.js';
import {type Address, derived, launch, offsetBy, type Routine} from '../launch.js';

/** The columns of a panel. */
export const PANEL = 8;

/** Matrices whose rows may be spread over several axes, as a filter's are over its taps and channels. */
export type Matrices = {
  /** How many matrices there are, and how far apart. */
  count: number;
  stride: number;
  depths: number[];
  depthStrides: number[];
  columns: number;
  columnStride: number;
};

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

type PackArguments = {from: Address; to: Address; matrices: Matrices; panels: number; panelSize: number};

const emitPack: Routine<PackArguments, boolean> = (
  fn,
  {from, to, matrices, panels, panelSize},
  isContiguous,
) => {
  const {count, stride, depths, depthStrides, columns} = matrices;
  const columnStride = isContiguous ? 1 : matrices.columnStride;
  fn.tasks((task) => {
    const [matrix, panel] = fn.coordinates(task, [count, panels]);
    const left = fn.let(minus(columns, times(panel, PANEL)));
    const source = fn.cursor(from.at(plus(times(matrix, stride), times(panel, PANEL, columnStride))));
    const packed = fn.cursor(to.at(times(task, panelSize)));
    const copy = (vectors: Dim[][]): void =>
      emitAxes(fn, source, depths, depthStrides, () => {
        vectors.forEach(([first, lanes], index) =>
          packed.at(LANES * index).store(source.at(times(first, columnStride)).load(lanes, columnStride)),
        );
        packed.advance(PANEL);
      });
    const firsts = Array.from({length: PANEL / LANES}, (_, index) => LANES * index);
    // The spare columns of the last panel repeat real ones, and their results are never stored.
    const clamped = (first: number): Dim[] => [
      fn.let(lesser(first, minus(left, 1))),
      fn.let(greater(1, lesser(LANES, minus(left, first)))),
    ];
    fn.when(
      isLess(left, PANEL),
      () => copy(firsts.map(clamped)),
      () => copy(firsts.map((first) => [first, LANES])),
    );
  });
};

/** The elements of one packed matrix. */
export function packedSize({depths, columns}: Matrices): number {
  return Math.ceil(columns / PANEL) * PANEL * sizeOf(depths);
}

/** The matrices that start `offset` into `source`, packed. Constant ones are packed only once. */
export function pack(source: Address, matrices: Matrices, offset = 0): Address {
  const from = offsetBy(source, offset);
  const size = matrices.count * packedSize(matrices);
  const panels = Math.ceil(matrices.columns / PANEL);
  return derived(from, `${Object.values(matrices)}`, size, (to) =>
    launch(
      emitPack,
      matrices.columnStride === 1,
      {from, to, matrices, panels, panelSize: PANEL * sizeOf(matrices.depths)},
      {tasks: size && matrices.count * panels, cost: 4 * size},
    ),
  );
}

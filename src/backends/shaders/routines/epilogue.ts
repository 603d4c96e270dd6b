import {type Chain, withHead} from '../../../compiler/fusion.js';
import {sizeOf, stridesOf} from '../../../core/shapes.js';
import {add, equal, type Expression, mul, select} from '../../../formulas/expression.js';
import type {ShaderBuilder} from '../code/builder.js';
import {BoundChain, type ChainCode, tensorsOf} from '../code/chain.js';
import {lane} from '../code/nodes.js';
import {type Operand, temporary} from '../operand.js';
import {computeChain} from './elementwise.js';

/** Applies an epilogue to the vector of a kernel's result at a row and a column. */
export function finish(
  fn: ShaderBuilder,
  epilogue: ChainCode,
  [row, column]: Expression[],
  head: Expression,
): Expression {
  return epilogue((x, [rowStep, columnStep]) => {
    const run = fn.let(x.load(add(mul(row, rowStep), mul(column, columnStep))));
    return select(equal(columnStep, 0), lane(run, 0), run);
  }, head);
}

function bind(epilogue: Chain<Operand>, width: number): BoundChain {
  return new BoundChain(epilogue, true, ({block: {size}}) =>
    size === 1 ? [0, 0] : [size === width ? 0 : width, 1],
  );
}

/**
 * Has `write` compute and `finish` a result in rows of `columns` elements, each filled up to whole vectors, and gets
 * it into `out` through `out.epilogue`. That takes a second pass if there is filling to drop, if `channelsFirst` asks
 * for the columns to become axis 1, or if the epilogue reads a tensor that is not a scalar, a row or of the whole shape.
 */
export function writeRows(
  out: Operand,
  {columns, channelsFirst}: {columns: number; channelsFirst?: boolean},
  write: (target: Operand, epilogue: BoundChain) => void,
): void {
  const {shape, dtype, epilogue = withHead(out)} = out;
  const width = 4 * Math.ceil(columns / 4);
  const isReadable = ({shape: own, block: {size}}: Operand): boolean =>
    size === 1 || size === out.block.size || (size === columns && own.at(-1) === columns);
  if (width === columns && !channelsFirst && tensorsOf(epilogue, true).every(isReadable)) {
    return write(out, bind(epilogue, width));
  }
  const rows = temporary([sizeOf(shape) / columns, width], dtype);
  write(rows, bind(withHead(rows), width));
  const strides = stridesOf([...(channelsFirst ? [shape[0], ...shape.slice(2)] : shape.slice(0, -1)), width]);
  if (channelsFirst) strides.splice(1, 0, ...strides.splice(-1));
  const source = {...rows, view: {shape, offset: 0, strides: strides.slice(0, shape.length)}};
  computeChain(withHead<Operand>(source, epilogue), out);
}

import {type Chain, withHead} from '../../../compiler/fusion.js';
import {sizeOf, stridesOf} from '../../../core/shapes.js';
import {bindChain, tensorsOf} from '../code/chain.js';
import {type Fragment, type Operand, temporary} from '../dispatch.js';
import {computeChain} from './elementwise.js';

/** A kernel's fragment, with `ivec4 finish(int row, int column, ivec4 head)` for it to call on each vector of its result. */
export type Finishing = (fragment: Fragment) => Fragment;

const FINISH = 'ivec4 finish(int row, int column, ivec4 head) {\n#chain\n}\n';

function finishing(epilogue: Chain<Operand>, width: number): Finishing {
  const {code, tensors, uniforms} = bindChain(epilogue, true);
  const inputs: Fragment['inputs'] = {};
  const loads = tensors.map(({block}, slot) => {
    const t = `t${slot}`;
    inputs[t] = block;
    uniforms[`${t}Steps`] = block.size === 1 ? [0, 0] : [block.size === width ? 0 : width, 1];
    return `s${slot} = ${t}Ints(row * ${t}Steps.x + column * ${t}Steps.y);
      s${slot} = select(s${slot}, s${slot}.xxxx, ${t}Steps.y == 0);`;
  });
  return (fragment) => ({
    source: FINISH + fragment.source,
    inputs: {...fragment.inputs, ...inputs},
    uniforms: {...fragment.uniforms, ...uniforms},
    chain: {loads, code},
  });
}

/**
 * Has `write` compute a result in rows of `columns` elements, each filled up to whole vectors, and gets it into
 * `out` through `out.epilogue`. That takes a second pass if there is filling to drop, if `channelsFirst` asks for
 * the columns to become axis 1, or if the epilogue reads a tensor that is not a scalar, a row or of the whole shape.
 */
export function writeRows(
  out: Operand,
  {columns, channelsFirst}: {columns: number; channelsFirst?: boolean},
  write: (target: Operand, finish: Finishing) => void,
): void {
  const {shape, dtype, epilogue = withHead(out)} = out;
  const width = 4 * Math.ceil(columns / 4);
  const isReadable = ({shape: own, block: {size}}: Operand): boolean =>
    size === 1 || size === out.block.size || (size === columns && own.at(-1) === columns);
  if (width === columns && !channelsFirst && tensorsOf(epilogue, true).every(isReadable)) {
    return write(out, finishing(epilogue, width));
  }
  const rows = temporary([sizeOf(shape) / columns, width], dtype);
  write(rows, finishing(withHead(rows), width));
  const strides = stridesOf([...(channelsFirst ? [shape[0], ...shape.slice(2)] : shape.slice(0, -1)), width]);
  if (channelsFirst) strides.splice(1, 0, ...strides.splice(-1));
  const source = {...rows, view: {shape, offset: 0, strides: strides.slice(0, shape.length)}};
  computeChain(withHead<Operand>(source, epilogue), out);
}

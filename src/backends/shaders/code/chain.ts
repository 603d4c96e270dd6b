import {type Chain, chainFormulas, chainKey, resultOf} from '../../../compiler/fusion.js';
import {BoundedCache} from '../../../core/bounded-cache.js';
import {bitsOf, hostValues, type Operand, type Uniforms} from '../dispatch.js';
import {renderFormula} from './render-formula.js';

/** The most tensors that a chain reads. With a kernel's two inputs and output, that is the 8 that WebGPU promises. */
export const MAX_TENSORS = 5;

/** The bits of a source that is one value which the host knows. It is passed as a uniform. */
function scalarOf(source: Operand | {float: number}): number | undefined {
  if ('float' in source) return bitsOf(source.float);
  const value = source.block.fill ?? (source.block.size === 1 ? hostValues(source)?.[0] : undefined);
  return value === undefined ? undefined : bitsOf(value, source.dtype);
}

/** The sources that a shader must load. */
export function tensorsOf({sources}: Chain<Operand>, isEpilogue = false): Operand[] {
  return sources
    .slice(Number(isEpilogue))
    .filter((source): source is Operand => scalarOf(source) === undefined);
}

const codes = new BoundedCache<string, string>(512);

/** What a shader needs to compute a chain. It loads tensor `i` into `s<i>`, and has the head in `head`. */
export function bindChain(
  chain: Chain<Operand>,
  isEpilogue = false,
): {code: string; tensors: Operand[]; uniforms: Uniforms} {
  const tensors: Operand[] = [];
  const uniforms: Uniforms = {};
  let scalars = 0;
  const leaves = chain.sources.map((source, index) => {
    if (isEpilogue && index === 0) return 'head';
    const bits = scalarOf(source);
    if (bits === undefined) return `s${tensors.push(source as Operand) - 1}`;
    uniforms[`n${scalars}`] = bits;
    return `ivec4(n${scalars++})`;
  });
  const code = codes.obtain(chainKey(chain) + leaves, () =>
    renderFormula(chainFormulas(chain, [resultOf(chain)])[0], leaves),
  );
  return {code, tensors, uniforms};
}

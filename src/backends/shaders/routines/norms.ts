// A norm in two passes: the moments of a few chunks of each row, and then each element, for which those are joined.
import type {Each} from '../../../core/contract.js';
import {add, convert, div, type Expression, mul, sqrt, sub, type Term} from '../../../formulas/expression.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import type {NormInputs} from '../../../contracts/transformer.js';
import {bitsAs, indexAt, lanesIn, over, vector} from '../code/nodes.js';
import {MAX_TURNS, perElement, perVector} from '../dispatch.js';
import {bitsOf, type Operand, temporary} from '../operand.js';

/** More chunks give a lone row more invocations, but each element reads them all. */
const CHUNKS = 8;
const SHORTEST_CHUNK = 128;

/** For each row and chunk: its mean, or 0 unless it `centers`; the sum of its squares about that; and its length. */
function momentsOf(x: Operand, rows: number, length: number, chunks: number, centers: boolean): Operand {
  const moments = temporary([rows, chunks, 4]);
  const args = {x, length, chunks, centers, isAligned: length % 4 === 0};
  perVector(moments, {name: 'moments', steps: (2 * length) / chunks}, args, (fn, _, seen) => {
    const {x, length, chunks, centers, isAligned} = seen;
    const lanes = isAligned ? 4 : 1;
    const [row, chunk] = fn.coordinates(fn.id, [chunks]);
    // Chunks interleave, so that neighbours read neighbours.
    const sumOf = (term: (value: Expression) => Expression): Expression => {
      const total = fn.variable(convert(0, 'float'), lanes);
      fn.range(mul(chunk, lanes), length, mul(chunks, lanes), (at) =>
        total.add(term(fn.let(x.load(indexAt([row, at], [length]), lanes)))),
      );
      return fn.let(isAligned ? lanesIn(total).reduce((a, b) => add(a, b)) : total);
    };
    const steps = over(add(sub(over(length, lanes), chunk), sub(chunks, 1)), chunks);
    const count = fn.let(convert(mul(steps, lanes), 'float'));
    const mean = fn.let(
      centers
        ? div(
            sumOf((value) => value),
            count,
          )
        : convert(0, 'float'),
    );
    return vector([mean, sumOf((value) => mul(sub(value, mean), sub(value, mean))), count, count], 'float');
  });
  return moments;
}

/** RMS norm along the last axis, or with `centers` layer norm. */
export function normalizeRows(
  {x, scale, offset}: Each<NormInputs, Operand>,
  epsilon: number,
  centers: boolean,
  out: Operand,
): void {
  const {outer, length} = lanesAlong(x.shape, -1);
  const chunks = Math.max(
    Math.min(CHUNKS, Math.ceil(length / SHORTEST_CHUNK)),
    Math.ceil(length / MAX_TURNS),
  );
  const moments = momentsOf(x, outer, length, chunks, centers);
  const args = {x, scale, offset, moments, length, chunks, epsilon: bitsOf(epsilon)};
  perElement(out, {name: 'norm', run: length, steps: chunks}, args, (fn, at, seen) => {
    const {x, scale, offset, moments, length, chunks, epsilon} = seen;
    const [row, column] = fn.coordinates(at, [length]);
    const chunkAt = (chunk: Term): Expression[] =>
      lanesIn(fn.let(moments.load(mul(add(mul(row, chunks), chunk), 4), 4)));
    // Sums are about the first chunk's mean, which is near enough that nothing cancels.
    const [origin] = chunkAt(0);
    const [shifts, squares] = [0, 0].map((zero) => fn.variable(convert(zero, 'float')));
    fn.range(0, chunks, 1, (chunk) => {
      const [mean, sum, count] = chunkAt(chunk);
      const shift = fn.let(sub(mean, origin));
      shifts.add(mul(count, shift));
      squares.add(add(sum, mul(count, mul(shift, shift))));
    });
    const shift = fn.let(div(shifts, length));
    const variance = sub(div(squares, length), mul(shift, shift));
    let y = div(sub(sub(x.load(at), origin), shift), sqrt(add(variance, bitsAs('float', epsilon))));
    if (scale) y = mul(y, scale.load(column));
    return offset ? add(y, offset.load(column)) : y;
  });
}

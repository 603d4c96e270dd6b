import type {Contract} from '../../../core/contract.js';
import type {UnaryInputs} from '../../../core/contracts.js';
import type {KernelConfig} from '../../../core/kernel-registry.js';
import {add, equal, less, min, mul, select} from '../../../formulas/expression.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {All, Any, ArgMax, ArgMin, Max, Mean, Min, Prod, Sum} from '../../../contracts/reduction.js';
import * as cpu from '../../cpu/kernels/reduction.js';
import {evaluate} from '../code/evaluate.js';
import {bitsAs, indexAt} from '../code/nodes.js';
import {perElement} from '../dispatch.js';
import {implement, implementBeside, withEpilogue} from '../forms.js';
import {bitsOf, type Operand, temporary} from '../operand.js';
import {maximumFold, minimumFold, productFold, sumFold} from '../routines/folds.js';
import {reduce} from '../routines/reduce.js';

/** The candidates that one invocation compares. A longer lane takes rounds, in each of which the winners meet. */
const MAX_CANDIDATES = 256;

function locate(contract: Contract<UnaryInputs, {axis: number}>, isMaximum: boolean): KernelConfig {
  return implement(contract, ({x}, {axis}, out) => {
    const {outer, length, inner} = lanesAlong(x.shape, axis);
    const worst = bitsOf((isMaximum ? maximumFold : minimumFold).initial(x.dtype), x.dtype);
    const playRound = (earlier: Operand, candidates: number): void => {
      const chunks = Math.ceil(candidates / MAX_CANDIDATES);
      const winners = chunks > 1 ? temporary([outer, chunks, inner], 'int32') : out;
      const args = {x, earlier, inner, chunks, candidates, length, worst};
      perElement(winners, {name: contract.name, steps: MAX_CANDIDATES}, args, (fn, at, seen) => {
        const {x, earlier, inner, chunks, candidates, length, worst} = seen;
        const [plane, chunk, column] = fn.coordinates(at, [chunks, inner]);
        const [best, winner] = [fn.variable(bitsAs(x.kind, worst)), fn.variable(0)];
        const first = fn.let(mul(chunk, MAX_CANDIDATES));
        fn.range(first, min(add(first, MAX_CANDIDATES), candidates), 1, (turn) => {
          const entrant = earlier.element(indexAt([plane, turn, column], [candidates, inner]));
          const index = fn.let(select(equal(candidates, length), turn, entrant));
          const value = fn.let(x.element(indexAt([plane, index, column], [length, inner])));
          const wins = evaluate(fn, isMaximum ? less(best, value) : less(value, best));
          best.set(select(wins, value, best));
          winner.set(select(wins, index, winner));
        });
        return winner;
      });
      if (chunks > 1) playRound(winners, chunks);
    };
    playRound(temporary([0], 'int32'), length);
  });
}

export const sumKernel = withEpilogue(
  implementBeside(Sum, cpu.sumKernel, ({x}, {axis}, out) => reduce(x, axis, sumFold, out)),
);

export const meanKernel = withEpilogue(
  implement(Mean, ({x}, {axis}, out) => reduce(x, axis, sumFold, out, true)),
);

export const prodKernel = withEpilogue(
  implementBeside(Prod, cpu.prodKernel, ({x}, {axis}, out) => reduce(x, axis, productFold, out)),
);

export const minKernel = withEpilogue(
  implementBeside(Min, cpu.minKernel, ({x}, {axis}, out) => reduce(x, axis, minimumFold, out)),
);

export const maxKernel = withEpilogue(
  implementBeside(Max, cpu.maxKernel, ({x}, {reductionIndices}, out) =>
    reduce(x, reductionIndices, maximumFold, out),
  ),
);

export const allKernel = implementBeside(All, cpu.allKernel, ({x}, {axis}, out) =>
  reduce(x, axis, minimumFold, out),
);

export const anyKernel = implementBeside(Any, cpu.anyKernel, ({x}, {axis}, out) =>
  reduce(x, axis, maximumFold, out),
);

export const argMaxKernel = locate(ArgMax, true);

export const argMinKernel = locate(ArgMin, false);

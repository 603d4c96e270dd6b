import type {Contract} from '../../../core/contract.js';
import type {UnaryInputs} from '../../../core/contracts.js';
import type {KernelConfig} from '../../../core/kernel-registry.js';
import {lanesAlong} from '../../../kernels/geometry/lanes.js';
import {All, Any, ArgMax, ArgMin, Max, Mean, Min, Prod, Sum} from '../../../kernels/reduction.js';
import {
  allKernel as cpuAll,
  anyKernel as cpuAny,
  maxKernel as cpuMax,
  minKernel as cpuMin,
  prodKernel as cpuProd,
  sumKernel as cpuSum,
} from '../../cpu/kernels/reduction.js';
import {bitsOf, type Operand, perElement, temporary} from '../dispatch.js';
import {implement, implementBeside, withEpilogue} from '../forms.js';
import {maximumFold, minimumFold, productFold, sumFold} from '../routines/folds.js';
import {type Fold, reduce} from '../routines/reduce.js';

/** The candidates that one invocation compares. A longer lane takes rounds, in each of which the winners meet. */
const MAX_CANDIDATES = 256;

function locate(
  contract: Contract<UnaryInputs, {axis: number}>,
  beats: '<' | '>',
  {initial}: Fold,
): KernelConfig {
  return implement(contract, ({x}, {axis}, out) => {
    const {outer, length, inner} = lanesAlong(x.shape, axis);
    const [type, load, worst] =
      x.dtype === 'float32' ? ['float', 'xFloat', 'floatOf(worst)'] : ['int', 'xInt', 'worst'];
    const source = `int element(int at) {
      int column = at % inner;
      int chunk = at / inner % chunks;
      int plane = at / inner / chunks;
      ${type} best = ${worst};
      int winner = 0;
      for (int turn = chunk * ${MAX_CANDIDATES}; turn < min(candidates, (chunk + 1) * ${MAX_CANDIDATES}); turn++) {
        int index = select(earlierInt((plane * candidates + turn) * inner + column), turn, candidates == steps);
        ${type} value = ${load}((plane * steps + index) * inner + column);
        if (value ${beats} best) {
          best = value;
          winner = index;
        }
      }
      return winner;
    }`;
    const playRound = (earlier: Operand, candidates: number): void => {
      const chunks = Math.ceil(candidates / MAX_CANDIDATES);
      const winners = chunks > 1 ? temporary([outer, chunks, inner], 'int32') : out;
      perElement(
        source,
        {x, earlier},
        {inner, chunks, candidates, steps: length, worst: bitsOf(initial(x.dtype), x.dtype)},
        winners,
      );
      if (chunks > 1) playRound(winners, chunks);
    };
    playRound(temporary([0]), length);
  });
}

export const sumKernel = withEpilogue(
  implementBeside(Sum, cpuSum, ({x}, {axis}, out) => reduce(x, axis, sumFold, out)),
);

export const meanKernel = withEpilogue(
  implement(Mean, ({x}, {axis}, out) => reduce(x, axis, sumFold, out, true)),
);

export const prodKernel = withEpilogue(
  implementBeside(Prod, cpuProd, ({x}, {axis}, out) => reduce(x, axis, productFold, out)),
);

export const minKernel = withEpilogue(
  implementBeside(Min, cpuMin, ({x}, {axis}, out) => reduce(x, axis, minimumFold, out)),
);

export const maxKernel = withEpilogue(
  implementBeside(Max, cpuMax, ({x}, {reductionIndices}, out) =>
    reduce(x, reductionIndices, maximumFold, out),
  ),
);

export const allKernel = implementBeside(All, cpuAll, ({x}, {axis}, out) =>
  reduce(x, axis, minimumFold, out),
);

export const anyKernel = implementBeside(Any, cpuAny, ({x}, {axis}, out) =>
  reduce(x, axis, maximumFold, out),
);

export const argMaxKernel = locate(ArgMax, '>', maximumFold);

export const argMinKernel = locate(ArgMin, '<', minimumFold);

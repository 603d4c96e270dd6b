import type {Contract, NoAttributes} from '../../../core/contract.js';
import type {BinaryInputs} from '../../../core/contracts.js';
import {isBoxed} from '../../../core/dtypes.js';
import {type HostConfig, type HostTensor, stringsOf} from '../../../core/kernel-forms.js';
import * as contracts from '../../../contracts/logic.js';
import {implement} from '../forms.js';
import {forEachBroadcast, implementBinary, implementUnary, mapBinary, pairAt} from '../loops/elementwise.js';

/** The bytes of a string, or the two parts of a complex number. */
function partsAt(x: HostTensor, at: number): ArrayLike<number> {
  return x.dtype === 'string' ? stringsOf(x)[at] : pairAt(x, at);
}

/** A comparison. Strings and complex numbers are compared at the first part in which they differ. */
function implementComparison(
  contract: Contract<BinaryInputs, NoAttributes>,
  holds: (a: number, b: number) => boolean,
): HostConfig {
  return implement(contract, ({a, b}, _, out) => {
    if (!isBoxed(a.dtype)) return mapBinary(a, b, out, holds);
    forEachBroadcast([a, b], out, (at, [i, j]) => {
      const [left, right] = [partsAt(a, i), partsAt(b, j)];
      let part = 0;
      while (part < left.length && left[part] === right[part]) part++;
      out.values[at] = Number(holds(left[part] ?? -1, right[part] ?? -1));
    });
  });
}

export const equalKernel = implementComparison(contracts.Equal, (a, b) => a === b);
export const notEqualKernel = implementComparison(contracts.NotEqual, (a, b) => a !== b);
export const lessKernel = implementComparison(contracts.Less, (a, b) => a < b);
export const lessEqualKernel = implementComparison(contracts.LessEqual, (a, b) => a <= b);
export const greaterKernel = implementComparison(contracts.Greater, (a, b) => a > b);
export const greaterEqualKernel = implementComparison(contracts.GreaterEqual, (a, b) => a >= b);
export const logicalAndKernel = implementBinary(contracts.LogicalAnd, (a, b) => a !== 0 && b !== 0);
export const logicalOrKernel = implementBinary(contracts.LogicalOr, (a, b) => a !== 0 || b !== 0);
export const logicalXorKernel = implementBinary(contracts.LogicalXor, (a, b) => (a !== 0) !== (b !== 0));
export const logicalNotKernel = implementUnary(contracts.LogicalNot, (x) => x === 0);
export const isNanKernel = implementUnary(contracts.IsNan, Number.isNaN);
export const isInfKernel = implementUnary(contracts.IsInf, (x) => Math.abs(x) === Infinity);
export const isFiniteKernel = implementUnary(contracts.IsFinite, Number.isFinite);

export const selectKernel = implement(contracts.Select, ({condition, t, e}, _, out) =>
  forEachBroadcast([condition, t, e], out, (at, offsets) => {
    out.values[at] = condition.values[offsets[0]] ? t.values[offsets[1]] : e.values[offsets[2]];
  }),
);

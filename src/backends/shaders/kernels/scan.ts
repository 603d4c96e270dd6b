import type {Contract} from '../../../core/contract.js';
import type {UnaryInputs} from '../../../core/contracts.js';
import type {KernelConfig} from '../../../core/kernel-registry.js';
import {add, less, mul, select, sub} from '../../../formulas/expression.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {Cumprod, Cumsum, type ScanAttributes} from '../../../contracts/scan.js';
import {evaluate} from '../code/evaluate.js';
import {bitsAs, vector} from '../code/nodes.js';
import {perVector} from '../dispatch.js';
import {implement} from '../forms.js';
import {bitsOf, type Operand, temporary} from '../operand.js';
import {type Fold, productFold, sumFold} from '../routines/folds.js';

/** Each pass folds this many elements, which lie as far apart as the passes before it have reached. */
const RADIX = 16;

function scan(contract: Contract<UnaryInputs, ScanAttributes>, fold: Fold): KernelConfig {
  return implement(contract, ({x}, {axis, exclusive, reverse}, out) => {
    const {length, inner} = lanesAlong(x.shape, axis);
    const [direction, initial] = [reverse ? -1 : 1, bitsOf(fold.initial(x.dtype), x.dtype)];
    const runPass = (source: Operand, gap: number, skip: number): void => {
      const result = gap * RADIX < length ? temporary(x.shape, x.dtype) : out;
      const turns = Math.min(RADIX, Math.ceil(length / gap));
      const args = {
        source,
        dtype: x.dtype,
        length,
        inner,
        direction,
        initial,
        gap,
        turns,
        farthest: (turns - 1) * gap + skip,
      };
      perVector(result, {name: contract.name}, args, (fn, at, seen) => {
        const {source, dtype, length, inner, direction, initial, gap, turns, farthest} = seen;
        const index = fn.let(add(at, vector([0, 1, 2, 3])));
        const [, place] = fn.coordinates(index, [length, inner]);
        const before = fn.let(select(less(direction, 0), sub(sub(length, 1), place), place));
        const total = fn.variable(bitsAs(source.kind, initial), 4);
        fn.range(0, turns, 1, (turn) => {
          const back = fn.let(sub(farthest, mul(turn, gap)));
          const next = source.element(sub(index, mul(mul(direction, back), inner)));
          const folded = evaluate(fn, fold.formula.build({a: total, b: next}, dtype));
          total.set(select(less(before, back), total, folded));
        });
        return total;
      });
      if (result !== out) runPass(result, gap * RADIX, 0);
    };
    runPass(x, 1, exclusive ? 1 : 0);
  });
}

export const cumsumKernel = scan(Cumsum, sumFold);

export const cumprodKernel = scan(Cumprod, productFold);

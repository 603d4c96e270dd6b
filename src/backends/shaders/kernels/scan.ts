import type {Contract} from '../../../core/contract.js';
import type {UnaryInputs} from '../../../core/contracts.js';
import type {KernelConfig} from '../../../core/kernel-registry.js';
import {lanesAlong} from '../../../kernels/geometry/lanes.js';
import {Cumprod, Cumsum, type ScanAttributes} from '../../../kernels/scan.js';
import {bitsOf, type Operand, perVector, temporary} from '../dispatch.js';
import {implement} from '../forms.js';
import {productFold, sumFold} from '../routines/folds.js';
import {combineSource, type Fold} from '../routines/reduce.js';

/** Each pass folds this many elements, which lie as far apart as the passes before it have reached. */
const RADIX = 16;

function scan(contract: Contract<UnaryInputs, ScanAttributes>, fold: Fold): KernelConfig {
  return implement(contract, ({x}, {axis, exclusive, reverse}, out) => {
    const {length, inner} = lanesAlong(x.shape, axis);
    const source = `${combineSource(fold, x.dtype)}
      ivec4 vector(int at) {
        ivec4 index = at + ivec4(0, 1, 2, 3);
        ivec4 place = index / inner % steps;
        ivec4 before = select(place, steps - 1 - place, direction < 0);
        ivec4 total = ivec4(initial);
        for (int turn = min(${RADIX - 1}, (steps - 1) / gap); turn >= 0; turn--) {
          int back = turn * gap + skip;
          total = select(total, combine(total, xGather(index - direction * back * inner)), lessThanEqual(ivec4(back), before));
        }
        return total;
      }`;
    const uniforms = {
      inner,
      steps: length,
      direction: reverse ? -1 : 1,
      initial: bitsOf(fold.initial(x.dtype), x.dtype),
    };
    const runPass = ({block}: Operand, gap: number, skip: number): void => {
      const result = gap * RADIX < length ? temporary(x.shape, x.dtype) : out;
      perVector({source, inputs: {x: block}, uniforms: {...uniforms, gap, skip}}, result);
      if (result !== out) runPass(result, gap * RADIX, 0);
    };
    runPass(x, 1, exclusive ? 1 : 0);
  });
}

export const cumsumKernel = scan(Cumsum, sumFold);

export const cumprodKernel = scan(Cumprod, productFold);

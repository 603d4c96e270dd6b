import type {KernelConfig} from '../../../core/kernel-registry.js';
import {parseAxes} from '../../../core/shapes.js';
import type {Axes} from '../../../contracts/geometry/lanes.js';
import {All, Any, ArgMax, ArgMin, Max, Mean, Min, Prod, Sum} from '../../../contracts/reduction.js';
import {Cumprod, Cumsum} from '../../../contracts/scan.js';
import {call, constant} from '../eager.js';
import {FLOATS, implement, NUMBERS, Operand} from '../forms.js';
import type {Handle} from '../handles.js';

function reduce(op: string, x: Operand, axes: Axes): Handle {
  return call(op, [x.handle, constant([...new Set(parseAxes(axes, x.shape.length))])]);
}

export const sumKernel = implement(Sum, NUMBERS, ({x}, {axis}) => reduce('Sum', x, axis));
export const meanKernel = implement(Mean, FLOATS, ({x}, {axis}) => reduce('Mean', x, axis));
export const prodKernel = implement(Prod, NUMBERS, ({x}, {axis}) => reduce('Prod', x, axis));
export const minKernel = implement(Min, NUMBERS, ({x}, {axis}) => reduce('Min', x, axis));
export const allKernel = implement(All, ['bool'], ({x}, {axis}) => reduce('All', x, axis));
export const anyKernel = implement(Any, ['bool'], ({x}, {axis}) => reduce('Any', x, axis));
export const maxKernel = implement(Max, NUMBERS, ({x}, {reductionIndices}) =>
  reduce('Max', x, reductionIndices),
);

function argReduction(contract: typeof ArgMax): KernelConfig {
  return implement(contract, NUMBERS, ({x}, {axis}) =>
    call(contract.name, [x.handle, constant(axis)], {output_type: {type: 'int32'}}),
  );
}

export const argMaxKernel = argReduction(ArgMax);
export const argMinKernel = argReduction(ArgMin);

function scan(contract: typeof Cumsum): KernelConfig {
  return implement(contract, NUMBERS, ({x}, {axis, exclusive, reverse}) =>
    call(contract.name, [x.handle, constant(axis)], {
      exclusive: Boolean(exclusive),
      reverse: Boolean(reverse),
    }),
  );
}

export const cumsumKernel = scan(Cumsum);
export const cumprodKernel = scan(Cumprod);

import {type Contract, kernel, type Traits} from '../core/contract.js';
import type {UnaryInputs} from '../core/contracts.js';
import type {DataType} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {parseAxes, parseAxis, showShape} from '../core/shapes.js';
import {requireDataType} from './checks.js';
import {type Axes, reducedShape} from './geometry/lanes.js';
import {byParts} from './traits/by-parts.js';

export type ReductionAttributes = {axis?: Axes; keepDims?: boolean};

function reduction(
  name: string,
  dtypes: DataType[],
  traits?: Traits,
): Contract<UnaryInputs, ReductionAttributes> {
  return kernel<UnaryInputs, ReductionAttributes>(
    name,
    ({x}, {axis, keepDims}) => {
      requireDataType(dtypes, {x});
      return {shape: reducedShape(x.shape, axis, keepDims), dtype: x.dtype};
    },
    {...traits, role: 'reduce'},
  );
}

function argReduction(name: string): Contract<UnaryInputs, {axis: number}> {
  return kernel<UnaryInputs, {axis: number}>(name, ({x}, {axis}) => {
    requireDataType(['float32', 'int32'], {x});
    if (x.shape[parseAxis(axis, x.shape.length)] === 0) {
      fail(`the axis ${axis} of the shape ${showShape(x.shape)} has no element to choose.`);
    }
    return {shape: reducedShape(x.shape, axis), dtype: 'int32'};
  });
}

const linear = byParts<ReductionAttributes>(({axis}, rank) => ({axis: parseAxes(axis, rank)}));

export const Sum = reduction('Sum', ['float32', 'int32', 'complex64'], linear);
export const Mean = reduction('Mean', ['float32', 'complex64'], linear);
export const Prod = reduction('Prod', ['float32', 'int32']);
export const All = reduction('All', ['bool']);
export const Any = reduction('Any', ['bool']);

/** NaN wins, in this and in `Max`. Over no elements the result is the far end of the dtype's range. */
export const Min = reduction('Min', ['float32', 'int32', 'bool']);

export const Max = kernel<UnaryInputs, {reductionIndices?: Axes; keepDims?: boolean}>(
  'Max',
  ({x}, {reductionIndices, keepDims}) => ({
    shape: reducedShape(x.shape, reductionIndices, keepDims),
    dtype: x.dtype,
  }),
  {role: 'reduce'},
);

/** The first of equal elements wins. NaN is passed over, and a lane with nothing else gives 0. */
export const ArgMax = argReduction('ArgMax');
export const ArgMin = argReduction('ArgMin');

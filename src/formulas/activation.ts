import * as contracts from '../contracts/activation.js';
import {SELU_SCALE, SELU_SCALE_ALPHA} from '../contracts/activation.js';
import {Gelu} from '../contracts/transformer.js';
import {
  abs,
  add,
  convert,
  div,
  type Expression,
  formula,
  less,
  lessEqual,
  max,
  mul,
  neg,
  select,
} from './expression.js';
import {boundedExpm1, gelu, quickExp} from './functions/exponential.js';
import {clamp} from './functions/floats.js';
import {log1p} from './functions/logarithm.js';

function leak(x: Expression, alpha: Expression): Expression {
  return select(less(x, 0), mul(convert(x, 'float'), alpha), x);
}

/** `exp(x) - 1` where `x` is negative. */
function decay(x: Expression): Expression {
  return boundedExpm1(max(convert(x, 'float'), -20));
}

export const reluFormula = formula(contracts.Relu, ({x}) => max(x, 0));

export const relu6Formula = formula(contracts.Relu6, ({x}) => clamp(x, 0, 6));

export const leakyReluFormula = formula(contracts.LeakyRelu, ({x, alpha}) => leak(x, alpha), ['alpha']);

export const preluFormula = formula(contracts.Prelu, ({x, alpha}) => leak(x, alpha));

export const eluFormula = formula(contracts.Elu, ({x}) => select(less(x, 0), decay(x), x));

export const eluGradFormula = formula(contracts.EluGrad, ({dy, y}) =>
  select(less(y, 0), mul(dy, add(convert(y, 'float'), 1)), dy),
);

export const seluFormula = formula(contracts.Selu, ({x}) =>
  select(less(x, 0), mul(decay(x), SELU_SCALE_ALPHA), mul(x, SELU_SCALE)),
);

export const sigmoidFormula = formula(contracts.Sigmoid, ({x}) =>
  div(1, add(quickExp(neg(convert(x, 'float'))), 1)),
);

export const geluFormula = formula(Gelu, ({x}) => gelu(x));

export const softplusFormula = formula(contracts.Softplus, ({x}) => {
  const value = convert(x, 'float');
  return add(max(value, 0), log1p(quickExp(neg(abs(value)))));
});

export const stepFormula = formula(
  contracts.Step,
  ({x, alpha}) => select(less(0, x), 1, select(lessEqual(x, 0), alpha, x)),
  ['alpha'],
);

export const clipByValueFormula = formula(
  contracts.ClipByValue,
  ({x, clipValueMin, clipValueMax}) => clamp(x, convert(clipValueMin, x.kind), convert(clipValueMax, x.kind)),
  ['clipValueMin', 'clipValueMax'],
);

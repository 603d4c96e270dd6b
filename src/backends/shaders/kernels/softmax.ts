import {realDivFormula, subFormula} from '../../../formulas/arithmetic.js';
import type {Formula} from '../../../formulas/expression.js';
import {expFormula, logFormula} from '../../../formulas/math.js';
import {LogSoftmax, Softmax} from '../../../kernels/softmax.js';
import {stepOf, type Term} from '../code/chain.js';
import {type Operand, temporary} from '../dispatch.js';
import {implement} from '../forms.js';
import {computeTerm} from '../routines/elementwise.js';
import {maximumFold, sumFold} from '../routines/folds.js';
import {type Fold, reduce} from '../routines/reduce.js';

function apply(formula: Formula, inputs: Record<string, Term>): Term {
  return stepOf(formula, inputs, {}, 'float32');
}

function foldRows(x: Operand, fold: Fold): Operand {
  const out = temporary([...x.shape.slice(0, -1), 1]);
  reduce(x, -1, fold, out);
  return out;
}

/** Each logit less the greatest in its row, the exponentials of those, and the sum of each row of them. */
function exponentiate(logits: Operand): {shifted: Term; powers: Operand; totals: Operand} {
  const shifted = apply(subFormula, {a: logits, b: foldRows(logits, maximumFold)});
  const powers = temporary(logits.shape);
  computeTerm(apply(expFormula, {x: shifted}), powers);
  return {shifted, powers, totals: foldRows(powers, sumFold)};
}

export const softmaxKernel = implement(Softmax, ({logits}, _, out) => {
  const {powers, totals} = exponentiate(logits);
  computeTerm(apply(realDivFormula, {a: powers, b: totals}), out);
});

export const logSoftmaxKernel = implement(LogSoftmax, ({logits}, _, out) => {
  const {shifted, totals} = exponentiate(logits);
  computeTerm(apply(subFormula, {a: shifted, b: apply(logFormula, {x: totals})}), out);
});

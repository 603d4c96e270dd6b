import {addStep, chainOf, resultOf} from '../../../compiler/fusion.js';
import {realDivFormula, subFormula} from '../../../formulas/arithmetic.js';
import {expFormula, logFormula} from '../../../formulas/math.js';
import {LogSoftmax, Softmax} from '../../../contracts/softmax.js';
import {implement} from '../forms.js';
import {type Operand, temporary} from '../operand.js';
import {computeChain} from '../routines/elementwise.js';
import {type Fold, maximumFold, sumFold} from '../routines/folds.js';
import {reduce} from '../routines/reduce.js';

function foldRows(x: Operand, fold: Fold): Operand {
  const out = temporary([...x.shape.slice(0, -1), 1]);
  reduce(x, -1, fold, out);
  return out;
}

/** The greatest logit of each row, the exponential of each logit less that, and the sum of each row of those. */
function exponentiate(logits: Operand): {greatest: Operand; powers: Operand; totals: Operand} {
  const [greatest, powers] = [foldRows(logits, maximumFold), temporary(logits.shape)];
  const chain = chainOf(subFormula, {a: logits, b: greatest}, {}, 'float32');
  addStep(chain, expFormula, {x: resultOf(chain)}, {}, 'float32');
  computeChain(chain, powers);
  return {greatest, powers, totals: foldRows(powers, sumFold)};
}

export const softmaxKernel = implement(Softmax, ({logits}, _, out) => {
  const {powers, totals} = exponentiate(logits);
  computeChain(chainOf(realDivFormula, {a: powers, b: totals}, {}, 'float32'), out);
});

export const logSoftmaxKernel = implement(LogSoftmax, ({logits}, _, out) => {
  const {greatest, totals} = exponentiate(logits);
  const chain = chainOf(subFormula, {a: logits, b: greatest}, {}, 'float32');
  const terms = {a: resultOf(chain), b: addStep(chain, logFormula, {x: totals}, {}, 'float32')};
  addStep(chain, subFormula, terms, {}, 'float32');
  computeChain(chain, out);
});

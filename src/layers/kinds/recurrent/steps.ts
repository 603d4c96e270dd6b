import {stepByStep} from '../../../compiler/loops/steps.js';
import type {Step} from '../../../compiler/loops/trace.js';
import {fail} from '../../../core/errors.js';
import {sameShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {zeros, zerosLike} from '../../../ops/filling.js';
import {where} from '../../../ops/logic.js';
import {reverse, transpose} from '../../../ops/movement.js';
import {extensions} from '../../engine/extensions.js';
import {axesFrom, type Mask} from '../../engine/types.js';
import type {Stepper} from './cell.js';

export interface StepOptions {
  /** That of one step. */
  outputShape: number[];
  /** Has a trace record every step, in place of one for all. */
  unrolls: boolean;
  goBackwards: boolean;
  returnSequences: boolean;
  mask: Mask;
  /** What a masked step gives. */
  masked: 'zeros' | 'lastOutput' | 'firstState';
  /** Frees each step's temporaries at once. Training keeps them for the gradient anyway. */
  isTidy: boolean;
}

function swapBatchAndTime(x: Tensor): Tensor {
  return transpose(x, [1, 0, ...axesFrom(2, x.rank)]);
}

/** Runs a cell over sequences, and gives the output and then the last states. */
export function runSteps(stepper: Stepper, x: Tensor, initial: Tensor[], options: StepOptions): Tensor[] {
  const {mask, masked, returnSequences} = options;
  const [batch, length] = x.shape;
  if (length === 0) fail('its input has no steps.');
  const sequences = [stepper.project(swapBatchAndTime(x))];
  if (mask) sequences.push(transpose(mask.cast('bool').reshape([batch, length as number])));
  // The last output is carried as one more state.
  const step: Step = ({rows: [input, isKept], states: [last, ...states]}) => {
    let next = stepper.step(input, states);
    if (next.length !== states.length + 1)
      fail(`its cell must return an output and ${states.length} states.`);
    if (isKept) {
      const repeats = masked === 'lastOutput' && sameShape(last.shape, next[0].shape);
      const earlier = masked === 'firstState' ? states[0] : repeats ? last : zerosLike(next[0]);
      next = [earlier, ...states].map((old, index) =>
        where(isKept.reshape(old.shape.map((size, axis) => (axis === 0 ? size : 1))), next[index], old),
      );
    }
    return {rows: returnSequences ? [next[0]] : [], states: next};
  };
  const whole = {
    rows: options.goBackwards ? sequences.map((sequence) => reverse(sequence, 0)) : sequences,
    states: [zeros(options.outputShape), ...initial],
  };
  const looped = options.unrolls || length === 1 ? undefined : extensions.traceLoop?.(step, whole);
  const {rows, states} = looped ?? stepByStep(step, whole, options.isTidy);
  if (returnSequences) states[0] = swapBatchAndTime(rows[0]);
  return states.map((result) => result.clone());
}

import {fail} from '../../../core/errors.js';
import {scoped} from '../../../core/scopes.js';
import type {Tensor} from '../../../core/tensor.js';
import {zerosLike} from '../../../ops/filling.js';
import {stack} from '../../../ops/joining.js';
import {where} from '../../../ops/logic.js';
import {transpose} from '../../../ops/movement.js';
import {unstack} from '../../../ops/slicing.js';
import {axesFrom, type Mask} from '../../engine/types.js';
import type {Stepper} from './cell.js';

export interface UnrollOptions {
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
export function unroll(stepper: Stepper, x: Tensor, initial: Tensor[], options: UnrollOptions): Tensor[] {
  const {mask, masked} = options;
  const [batch, length] = x.shape;
  if (length === 0) fail('its input has no steps.');
  const inputs = unstack(stepper.project(swapBatchAndTime(x)));
  const masks = mask && unstack(transpose(mask.cast('bool').reshape([batch, length as number])));
  const outputs: Tensor[] = [];
  let states = initial;
  const step = (time: number): Tensor[] => {
    const results = stepper.step(inputs[time], states);
    if (results.length !== states.length + 1)
      fail(`its cell must return an output and ${states.length} states.`);
    if (!masks) return results;
    const earlier = {zeros: undefined, lastOutput: outputs.at(-1), firstState: states[0]}[masked];
    return [earlier ?? zerosLike(results[0]), ...states].map((old, index) =>
      where(masks[time].reshape(old.shape.map((size, axis) => (axis === 0 ? size : 1))), results[index], old),
    );
  };
  for (let count = 0; count < inputs.length; count++) {
    const time = options.goBackwards ? inputs.length - 1 - count : count;
    const [output, ...next] = options.isTidy ? scoped(() => step(time)) : step(time);
    outputs.push(output);
    states = next;
  }
  const output = options.returnSequences ? swapBatchAndTime(stack(outputs)) : outputs[outputs.length - 1];
  return [output, ...states].map((result) => result.clone());
}

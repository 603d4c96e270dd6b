// Keras takes a cross-entropy from the scores that a softmax or a sigmoid was given, since a probability that has
// rounded to 0 or 1 has no gradient.
import {keep} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';

let noted: Map<Tensor, Tensor> | undefined;

/** Runs a model, and gives with its outputs the logits of those that have any. */
export function withLogits<T extends {tensors: Tensor[]}>(
  run: () => T,
): T & {logits: (Tensor | undefined)[]} {
  const outer = noted;
  const collected = (noted = new Map<Tensor, Tensor>());
  try {
    const result = run();
    return {...result, logits: result.tensors.map((output) => collected.get(output)?.clone())};
  } finally {
    for (const logits of collected.values()) logits.dispose();
    noted = outer;
  }
}

/** Remembers what a function was applied to, if it is one that gives probabilities, and returns its output. */
export function noteLogits(functionName: string | undefined, input: Tensor, output: Tensor): Tensor {
  if (functionName === 'softmax' || functionName === 'sigmoid') noted?.set(output, keep(input.clone()));
  return output;
}

/** A clone that has the same logits. */
export function passOn(tensor: Tensor): Tensor {
  const [copy, logits] = [tensor.clone(), noted?.get(tensor)];
  if (logits) noted?.set(copy, logits);
  return copy;
}

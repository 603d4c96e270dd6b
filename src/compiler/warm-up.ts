import {backend} from '../core/backend-registry.js';
import type {DataType} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import {dispose, tensorsIn} from '../core/scopes.js';
import type {Tensor} from '../core/tensor.js';
import {inSlices, scopedWork, type Work} from '../core/work.js';
import {zeros} from '../ops/filling.js';

/** One shape, or one for each input: in order, or by name. */
export type WarmUpShapes = number[] | number[][] | Record<string, number[]>;

interface Input {
  name: string;
  /** A length that is free is null or -1. */
  shape?: (number | null)[];
  dtype?: DataType;
}

/** An engine optimises code that has run for a while, so a model is run this often, unless that takes longer than this. */
const [RUNS, RUNS_MS] = [6, 100];
/** A run that is this quick is also made at once, as a caller's will be. */
const BRIEF_MS = 12;

function shapesFor(inputs: Input[], given: WarmUpShapes = {}): number[][] {
  const isList = Array.isArray(given);
  const list = isList
    ? ((Array.isArray(given[0]) ? given : [given]) as number[][])
    : inputs.map(({name}) => given[name]);
  const stray = isList
    ? list.length !== inputs.length
    : Object.keys(given).some((key) => !inputs.some(({name}) => name === key));
  if (stray) fail(`it takes a shape for each of the inputs ${inputs.map(({name}) => name).join(', ')}.`);
  return inputs.map(({name, shape}, at) => {
    const lengths =
      list[at] ?? shape?.map((length, axis) => ((length ?? -1) < 0 && axis === 0 ? 1 : (length ?? -1)));
    return list[at] || lengths?.every((length) => length >= 0)
      ? lengths
      : fail(`the input '${name}' has free lengths, so give its shape.`);
  });
}

/** Runs a model on zeros, in slices, until its next run will be a steady one. */
export function warmUpModel(
  inputs: Input[],
  given: WarmUpShapes | undefined,
  atOnce: (feeds: Tensor[]) => Tensor | Tensor[],
  inSteps?: (feeds: Tensor[]) => Work<Tensor[]>,
): Promise<void> {
  function* rehearse(): Work<void> {
    const feeds = shapesFor(inputs, given).map((shape, at) => zeros(shape, inputs[at].dtype));
    // A GPU is idle by the time that an output has been read.
    const readAll = (outputs: Tensor[]): Promise<unknown> =>
      Promise.all(outputs.map((output) => output.data()));
    yield readAll(inSteps ? yield* inSteps(feeds) : tensorsIn(atOnce(feeds)));
    for (
      let runs = 0, last = Infinity, end = performance.now() + RUNS_MS;
      runs < RUNS && performance.now() < end;
      runs++
    ) {
      const start = performance.now();
      const outputs = last < BRIEF_MS || !inSteps ? tensorsIn(atOnce(feeds)) : yield* inSteps(feeds);
      yield readAll(outputs);
      last = performance.now() - start;
      dispose(outputs);
      yield;
    }
  }
  backend();
  return inSlices(scopedWork(rehearse()));
}

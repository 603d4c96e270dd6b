import type {Call, Program, Value} from '../../core/program.js';
import {sameShape} from '../../core/shapes.js';
import {isPerChannel, labelsOf, operandsOf, ownKernelOf, readersIn} from '../calls.js';

/** The most calls in one epilogue, which a backend emits once for each register of a tile. */
const MAX_LENGTH = 12;

/** Moves the elementwise calls that follow a `head` kernel, such as bias, residual and activation, into its epilogue. */
export function fuseEpilogues(program: Program): Program {
  const readers = readersIn(program);
  const steps = new Map<Call | undefined, number>(program.calls.map((call, step) => [call, step]));
  const stepOf = (call: Call | undefined): number => steps.get(call) ?? steps.size;
  const calls: (Call | undefined)[] = [...program.calls];

  // Going backward, the later of two heads takes the sum of their results, and neither has to wait.
  for (const head of [...program.calls].reverse()) {
    const config = ownKernelOf(head.kernelName);
    if (config?.fusion !== 'head') continue;
    const [{shape, dtype}] = head.outputs;
    const fits = (value: Value): boolean => sameShape(value.shape, shape) || isPerChannel(value, shape);
    const members: Call[] = [];
    const waiting = new Set(readers.get(head.outputs[0]));
    let length = 0;
    while (waiting.size > 0 && members.length < MAX_LENGTH) {
      const next = [...waiting].reduce((a, b) => (stepOf(a) < stepOf(b) ? a : b));
      if (!next || calls[stepOf(next)] !== next || ownKernelOf(next.kernelName)?.fusion !== 'member') break;
      const [out] = next.outputs;
      if (!sameShape(out.shape, shape) || !operandsOf(next).every(fits)) break;
      members.push(next);
      waiting.delete(next);
      // An epilogue may end only where nothing else still reads a value from inside it.
      if (waiting.size === 0 && (out.dtype === dtype || config.convertsInEpilogue)) length = members.length;
      for (const reader of readers.get(out) ?? []) waiting.add(reader);
    }
    if (length === 0) continue;
    const epilogue = members.slice(0, length);
    for (const call of [head, ...epilogue]) calls[stepOf(call)] = undefined;
    calls[stepOf(epilogue[length - 1])] = {...head, epilogue, labels: labelsOf([head, ...epilogue])};
  }
  return {...program, calls: calls.filter((call) => call !== undefined)};
}

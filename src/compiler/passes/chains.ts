import type {Call, Program, Value} from '../../core/program.js';
import {sameShape} from '../../core/shapes.js';
import {allOperandsOf, labelsOf, ownKernelOf} from '../calls.js';

/** The most calls in one chain. More would only spill registers. */
const MAX_LENGTH = 32;

/** Elementwise calls that run together, at the step of the last. It is closed once another call has read from it. */
interface Chain {
  members: Call[];
  step: number;
  isClosed?: boolean;
}

/** Runs elementwise calls of one shape that feed each other in one pass over memory, with any number of outputs. */
export function fuseChains(program: Program): Program {
  const chains = new Map<Value, Chain>();
  const groups: (Call[] | undefined)[] = [];
  program.calls.forEach((call, step) => {
    const isMember = !call.epilogue && ownKernelOf(call.kernelName)?.fusion === 'member';
    const members: Call[] = [];
    for (const chain of new Set(allOperandsOf(call).map((value) => chains.get(value)))) {
      if (!chain || chain.isClosed) continue;
      chain.isClosed = true;
      const isAlike = sameShape(chain.members[0].outputs[0].shape, call.outputs[0].shape);
      if (!isMember || !isAlike || members.length + chain.members.length >= MAX_LENGTH) continue;
      members.push(...chain.members);
      groups[chain.step] = undefined;
    }
    members.push(call);
    groups[step] = members;
    const chain = {members, step};
    if (isMember) for (const {outputs} of members) chains.set(outputs[0], chain);
  });
  const calls = groups
    .filter((members) => members !== undefined)
    .map(([first, ...epilogue]) =>
      epilogue.length > 0 ? {...first, epilogue, labels: labelsOf([first, ...epilogue])} : first,
    );
  return {...program, calls};
}

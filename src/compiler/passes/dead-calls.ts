import type {Call, Program} from '../../core/program.js';
import {operandsOf, partsOf} from '../calls.js';

/** Drops the calls that no output depends on. */
export function dropDeadCalls(program: Program): Program {
  const needed = new Set(program.outputs);
  const calls: Call[] = [];
  for (const call of [...program.calls].reverse()) {
    const parts = partsOf(call);
    if (!parts.some(({outputs}) => outputs.some((value) => needed.has(value)))) continue;
    for (const part of parts) for (const value of operandsOf(part)) needed.add(value);
    calls.push(call);
  }
  return {...program, calls: calls.reverse()};
}

import type {Call, Program} from '../../core/program.js';
import {allOperandsOf, partsOf} from '../calls.js';

/** Drops the calls that no output depends on. */
export function dropDeadCalls(program: Program): Program {
  const needed = new Set(program.outputs);
  const calls: Call[] = [];
  for (const call of [...program.calls].reverse()) {
    const results = call.epilogue ? partsOf(call).flatMap(({outputs}) => outputs) : call.outputs;
    if (!results.some((value) => needed.has(value))) continue;
    for (const value of allOperandsOf(call)) needed.add(value);
    calls.push(call);
  }
  return {...program, calls: calls.reverse()};
}

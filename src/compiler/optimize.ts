import type {Program} from '../core/program.js';
import {dropDeadCalls} from './passes/dead-calls.js';
import type {Tracer} from './tracer.js';

export function optimize(program: Program, _tracer: Tracer): Program {
  return dropDeadCalls(program);
}

import {Add, Reshape} from '../core/contracts.js';
import type {Call, Program, Value} from '../core/program.js';
import type {Work} from '../core/work.js';
import {ownKernelOf} from './calls.js';

/** `composites` has, for a value that the expansion of a kernel with a role gave, the call that was expanded. */
export type Pass = (program: Program, composites: Map<Value, Call>) => Program;

let passes: Pass[] = [];

/** Sets the passes, in order. */
export function usePasses(chosen: Pass[]): void {
  passes = chosen;
}

/** Runs the passes. The constants that they make are tensors of the open scope. */
export function* optimize(program: Program, composites: Map<Value, Call>): Work<Program> {
  // Passes add calls of these two, which would be seen if they were a user's.
  for (const pass of ownKernelOf(Reshape.name) && ownKernelOf(Add.name) ? passes : []) {
    yield;
    program = pass(program, composites);
  }
  return program;
}

import {Add, Reshape} from '../core/contracts.js';
import type {Call, Program, Value} from '../core/program.js';
import {ownKernelOf} from './calls.js';

/** `composites` has, for a value that the expansion of a kernel with a role gave, the call that was expanded. */
export type Pass = (program: Program, composites: Map<Value, Call>) => Program;

let passes: Pass[] = [];

/** Sets the passes, in order. */
export function usePasses(chosen: Pass[]): void {
  passes = chosen;
}

/** Runs the passes. The constants that they make are tensors of the open scope. */
export const optimize: Pass = (program, composites) => {
  // Passes add calls of these two, which would be seen if they were a user's.
  const usable = ownKernelOf(Reshape.name) && ownKernelOf(Add.name) ? passes : [];
  return usable.reduce((result, pass) => pass(result, composites), program);
};

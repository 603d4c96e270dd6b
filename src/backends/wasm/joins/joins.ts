// Machine code outruns the caches, so it pays to join calls until a large value never goes to memory. wasm seldom gains.
import type {Program} from '../../../core/program.js';
import {writeIntoConcats} from './concats.js';
import {readThroughPads} from './pads.js';
import {joinSeparable} from './separable.js';

export function joinCalls(program: Program): Program {
  return writeIntoConcats(joinSeparable(readThroughPads(program)));
}

import type {Pass} from './optimize.js';
import {fuseChains} from './passes/chains.js';
import {fuseEpilogues} from './passes/epilogues.js';
import type * as optional from './passes/optional.js';
import {dropRepeatedCalls} from './passes/repeated-calls.js';
import {simplifyReshapes} from './passes/reshapes.js';

/** The order matters: dilation reads the values as they were traced, and only the last two know of epilogues. */
export function pipelineOf({
  findAttention,
  findGelu,
  findNorms,
  findRotary,
  foldAffine,
  foldDilation,
  foldPadding,
  gateWeights,
  readHeadsInPlace,
  resizeLast,
  sinkTransposes,
}: Partial<typeof optional>): Pass[] {
  return [
    foldDilation,
    simplifyReshapes,
    findGelu,
    findNorms,
    findRotary,
    findAttention,
    sinkTransposes,
    simplifyReshapes,
    findNorms,
    readHeadsInPlace,
    dropRepeatedCalls,
    foldPadding,
    foldAffine,
    resizeLast,
    gateWeights,
    fuseEpilogues,
    fuseChains,
  ].filter((pass) => pass !== undefined);
}

import type {Pass} from './optimize.js';
import {foldAffine} from './passes/affine.js';
import {fuseChains} from './passes/chains.js';
import {foldDilation} from './passes/dilation.js';
import {fuseEpilogues} from './passes/epilogues.js';
import {foldPadding} from './passes/padding.js';
import {dropRepeatedCalls} from './passes/repeated-calls.js';
import {simplifyReshapes} from './passes/reshapes.js';
import {sinkTransposes} from './passes/transposes.js';

/** The order matters: dilation reads the values as they were traced, and only the last two know of epilogues. */
export const PIPELINE: Pass[] = [
  foldDilation,
  simplifyReshapes,
  sinkTransposes,
  simplifyReshapes,
  dropRepeatedCalls,
  foldPadding,
  foldAffine,
  fuseEpilogues,
  fuseChains,
];

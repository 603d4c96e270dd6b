// `tf.constraints`
import {MaxNorm, MinMaxNorm, NonNeg, UnitNorm} from '../weights/constraints.js';
import {maker} from '../weights/maker.js';

/** Keeps norms at or below `maxValue`. */
export const maxNorm = maker(MaxNorm);
/** Keeps norms between two bounds. */
export const minMaxNorm = maker(MinMaxNorm);
/** Keeps norms at 1. */
export const unitNorm = maker(UnitNorm);
/** Keeps values from going below 0. */
export const nonNeg = maker(NonNeg);

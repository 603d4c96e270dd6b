// `tf.regularizers`
import {L1, L1L2, L2} from '../weights/regularizers.js';
import {maker} from '../weights/maker.js';

/** A penalty on the sum of absolute values. */
export const l1 = maker(L1);
/** A penalty on the sum of squares. */
export const l2 = maker(L2);
/** Both penalties. */
export const l1l2 = maker(L1L2);

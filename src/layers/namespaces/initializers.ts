// `tf.initializers`
import {
  Constant,
  GlorotNormal,
  GlorotUniform,
  HeNormal,
  HeUniform,
  IdentityMatrix,
  LeCunNormal,
  LeCunUniform,
  Ones,
  Orthogonal,
  RandomNormal,
  RandomUniform,
  TruncatedNormal,
  VarianceScaling,
  Zeros,
} from '../weights/initializers.js';
import {maker} from '../weights/maker.js';

/** All zeros. */
export const zeros = maker(Zeros);
/** All ones. */
export const ones = maker(Ones);
/** One value throughout. */
export const constant = maker(Constant);
/** Values spread evenly between two bounds. */
export const randomUniform = maker(RandomUniform);
/** Values from a normal distribution. */
export const randomNormal = maker(RandomNormal);
/** Normal values within two deviations of the mean. */
export const truncatedNormal = maker(TruncatedNormal);
/** The identity matrix, times a gain. */
export const identity = maker(IdentityMatrix);
/** Random values whose variance suits the size of the weight. */
export const varianceScaling = maker(VarianceScaling);
/** Uniform values of variance 2 / (inputs + outputs). */
export const glorotUniform = maker(GlorotUniform);
/** Truncated normal values of variance 2 / (inputs + outputs). */
export const glorotNormal = maker(GlorotNormal);
/** Uniform values of variance 2 / inputs. */
export const heUniform = maker(HeUniform);
/** Truncated normal values of variance 2 / inputs. */
export const heNormal = maker(HeNormal);
/** Uniform values of variance 1 / inputs. */
export const leCunUniform = maker(LeCunUniform);
/** Truncated normal values of variance 1 / inputs. */
export const leCunNormal = maker(LeCunNormal);
/** A random orthogonal matrix. */
export const orthogonal = maker(Orthogonal);

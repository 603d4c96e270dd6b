// `tf.initializers`
import * as classes from '../weights/initializers.js';
import {maker} from '../weights/maker.js';

/** All zeros. */
export const zeros = maker(classes.Zeros);
/** All ones. */
export const ones = maker(classes.Ones);
/** One value throughout. */
export const constant = maker(classes.Constant);
/** Values spread evenly between two bounds. */
export const randomUniform = maker(classes.RandomUniform);
/** Values from a normal distribution. */
export const randomNormal = maker(classes.RandomNormal);
/** Normal values within two deviations of the mean. */
export const truncatedNormal = maker(classes.TruncatedNormal);
/** The identity matrix, times a gain. */
export const identity = maker(classes.IdentityMatrix);
/** Random values whose variance suits the size of the weight. */
export const varianceScaling = maker(classes.VarianceScaling);
/** Uniform values of variance 2 / (inputs + outputs). */
export const glorotUniform = maker(classes.GlorotUniform);
/** Truncated normal values of variance 2 / (inputs + outputs). */
export const glorotNormal = maker(classes.GlorotNormal);
/** Uniform values of variance 2 / inputs. */
export const heUniform = maker(classes.HeUniform);
/** Truncated normal values of variance 2 / inputs. */
export const heNormal = maker(classes.HeNormal);
/** Uniform values of variance 1 / inputs. */
export const leCunUniform = maker(classes.LeCunUniform);
/** Truncated normal values of variance 1 / inputs. */
export const leCunNormal = maker(classes.LeCunNormal);
/** A random orthogonal matrix. */
export const orthogonal = maker(classes.Orthogonal);

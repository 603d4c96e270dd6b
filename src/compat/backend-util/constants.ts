export {SELU_SCALE, SELU_SCALE_ALPHA as SELU_SCALEALPHA} from '../../contracts/activation.js';

// The coefficients of formula 7.1.26 of Abramowitz and Stegun for the error function.
export const ERF_P = 0.3275911;
export const ERF_A1 = 0.254829592;
export const ERF_A2 = -0.284496736;
export const ERF_A3 = 1.421413741;
export const ERF_A4 = -1.453152027;
export const ERF_A5 = 1.061405429;

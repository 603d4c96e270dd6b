import {FFT, IFFT} from '../../../contracts/spectral.js';
import {implement} from '../forms.js';
import {transformRows} from '../loops/fourier.js';

export const fFTKernel = implement(FFT, ({input: {shape, values}}, _, out) =>
  transformRows(values, shape[shape.length - 1], false, out.values),
);

export const iFFTKernel = implement(IFFT, ({input: {shape, values}}, _, out) =>
  transformRows(values, shape[shape.length - 1], true, out.values),
);

import {All, Any, ArgMax, ArgMin, Max, Mean, Min, Prod, Sum} from '../../../contracts/reduction.js';
import {implement} from '../forms.js';
import {greatestFold, leastFold, maximumFold, minimumFold, productFold, sumFold} from '../loops/folds.js';
import {locate} from '../loops/locate.js';
import {reduce} from '../loops/reduce.js';

export const sumKernel = implement(Sum, ({x}, {axis}, out, launcher) =>
  reduce(launcher, x, axis, sumFold(x.dtype), out),
);

export const meanKernel = implement(Mean, ({x}, {axis}, out, launcher) =>
  reduce(launcher, x, axis, sumFold(x.dtype), out, true),
);

export const prodKernel = implement(Prod, ({x}, {axis}, out, launcher) =>
  reduce(launcher, x, axis, productFold(x.dtype), out),
);

export const minKernel = implement(Min, ({x}, {axis}, out, launcher) =>
  reduce(launcher, x, axis, minimumFold(x.dtype), out),
);

export const maxKernel = implement(Max, ({x}, {reductionIndices}, out, launcher) =>
  reduce(launcher, x, reductionIndices, maximumFold(x.dtype), out),
);

export const allKernel = implement(All, ({x}, {axis}, out, launcher) =>
  reduce(launcher, x, axis, minimumFold(x.dtype), out),
);

export const anyKernel = implement(Any, ({x}, {axis}, out, launcher) =>
  reduce(launcher, x, axis, maximumFold(x.dtype), out),
);

export const argMaxKernel = implement(ArgMax, ({x}, {axis}, out, launcher) =>
  locate(launcher, x, axis, greatestFold(x.dtype), out),
);

export const argMinKernel = implement(ArgMin, ({x}, {axis}, out, launcher) =>
  locate(launcher, x, axis, leastFold(x.dtype), out),
);

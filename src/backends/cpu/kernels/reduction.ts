import type {HostTensor} from '../../../core/kernel-forms.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {All, Any, ArgMax, ArgMin, Max, Mean, Min, Prod, Sum} from '../../../contracts/reduction.js';
import {implement} from '../forms.js';
import {foldAxes, forEachLane, maximumFold, minimumFold, productFold, sumFold} from '../loops/folds.js';

/** Writes where in each lane `sign` times the value is greatest. */
function locateGreatest(x: HostTensor, axis: number, sign: number, out: HostTensor): void {
  const lanes = lanesAlong(x.shape, axis);
  forEachLane(lanes, (start, lane) => {
    let best = -Infinity;
    for (let step = 0; step < lanes.length; step++) {
      const value = sign * x.values[start + step * lanes.inner];
      if (value > best) {
        best = value;
        out.values[lane] = step;
      }
    }
  });
}

export const sumKernel = implement(Sum, ({x}, {axis}, out) => out.values.set(foldAxes(x, axis, sumFold)));

export const meanKernel = implement(Mean, ({x}, {axis}, out) => {
  const count = x.values.length / out.values.length;
  out.values.set(Float64Array.from(foldAxes(x, axis, sumFold)).map((total) => total / count));
});

export const prodKernel = implement(Prod, ({x}, {axis}, out) =>
  out.values.set(foldAxes(x, axis, productFold)),
);

export const minKernel = implement(Min, ({x}, {axis}, out) => out.values.set(foldAxes(x, axis, minimumFold)));

export const maxKernel = implement(Max, ({x}, {reductionIndices}, out) =>
  out.values.set(foldAxes(x, reductionIndices, maximumFold)),
);

export const allKernel = implement(All, ({x}, {axis}, out) => out.values.set(foldAxes(x, axis, minimumFold)));

export const anyKernel = implement(Any, ({x}, {axis}, out) => out.values.set(foldAxes(x, axis, maximumFold)));

export const argMaxKernel = implement(ArgMax, ({x}, {axis}, out) => locateGreatest(x, axis, 1, out));

export const argMinKernel = implement(ArgMin, ({x}, {axis}, out) => locateGreatest(x, axis, -1, out));

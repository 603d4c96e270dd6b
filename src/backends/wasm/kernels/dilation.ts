import {
  Dilation2D,
  Dilation2DBackpropFilter,
  Dilation2DBackpropInput,
} from '../../../contracts/convolution.js';
import {dilationWindow} from '../../../contracts/geometry/window.js';
import {implement} from '../forms.js';
import {searchWindows} from '../loops/window-search.js';

export const dilation2DKernel = implement(Dilation2D, ({x, filter}, attrs, maxima, launcher) =>
  searchWindows(launcher, {x, filter, maxima}, dilationWindow(x.shape, filter.shape, attrs)),
);

export const dilation2DBackpropInputKernel = implement(
  Dilation2DBackpropInput,
  ({x, filter, dy}, attrs, dx, launcher) =>
    searchWindows(launcher, {x, filter, dy, dx}, dilationWindow(x.shape, filter.shape, attrs)),
);

export const dilation2DBackpropFilterKernel = implement(
  Dilation2DBackpropFilter,
  ({x, filter, dy}, attrs, dFilter, launcher) =>
    searchWindows(launcher, {x, filter, dy, dFilter}, dilationWindow(x.shape, filter.shape, attrs)),
);

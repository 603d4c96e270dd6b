import {
  DepthwiseConv2dNativeBackpropFilter,
  DepthwiseConv2dNativeBackpropInput,
} from '../../../contracts/convolution.js';
import {depthwiseWindow} from '../../../contracts/geometry/window.js';
import {implement} from '../forms.js';
import {depthwiseFilterGradient} from '../loops/depthwise-filter-gradient.js';
import {computeImage, paddedImage} from '../loops/image-layout.js';
import {spread, windowLinks} from '../loops/spreading.js';
import {layoutOf} from '../loops/window-layout.js';

export const depthwiseConv2dNativeBackpropInputKernel = implement(
  DepthwiseConv2dNativeBackpropInput,
  ({dy, filter}, attrs, out, launcher) => {
    const window = depthwiseWindow(out.shape, filter.shape, attrs);
    const axes = layoutOf(window)
      .axes.slice(1)
      .map((axis) => ({...axis, links: windowLinks(axis, (_output, tap) => tap)}));
    computeImage(launcher, out, window.channelsFirst, (dx) =>
      spread(launcher, paddedImage(launcher, dy, window.channelsFirst), axes, window.inChannels, dx, filter),
    );
  },
);

export const depthwiseConv2dNativeBackpropFilterKernel = implement(
  DepthwiseConv2dNativeBackpropFilter,
  ({x, dy}, attrs, out, launcher) => {
    const window = depthwiseWindow(x.shape, out.shape, attrs);
    depthwiseFilterGradient(
      launcher,
      paddedImage(launcher, x, window.channelsFirst),
      paddedImage(launcher, dy, window.channelsFirst),
      window,
      out,
    );
  },
);

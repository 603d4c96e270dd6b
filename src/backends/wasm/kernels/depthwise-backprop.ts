import {
  DepthwiseConv2dNativeBackpropFilter,
  DepthwiseConv2dNativeBackpropInput,
} from '../../../kernels/convolution.js';
import {depthwiseWindow} from '../../../kernels/geometry/window.js';
import {implement} from '../forms.js';
import {depthwiseFilterGradient} from '../loops/depthwise-filter-gradient.js';
import {computeImage, paddedImage} from '../loops/image-layout.js';
import {spread, windowLinks} from '../loops/spreading.js';
import {layoutOf} from '../loops/window-layout.js';

export const depthwiseConv2dNativeBackpropInputKernel = implement(
  DepthwiseConv2dNativeBackpropInput,
  ({dy, filter}, attrs, out) => {
    const window = depthwiseWindow(out.shape, filter.shape, attrs);
    const axes = layoutOf(window)
      .axes.slice(1)
      .map((axis) => ({...axis, links: windowLinks(axis, (_output, tap) => tap)}));
    computeImage(out, window.channelsFirst, (dx) =>
      spread(paddedImage(dy, window.channelsFirst), axes, window.inChannels, dx, filter),
    );
  },
);

export const depthwiseConv2dNativeBackpropFilterKernel = implement(
  DepthwiseConv2dNativeBackpropFilter,
  ({x, dy}, attrs, out) => {
    const window = depthwiseWindow(x.shape, out.shape, attrs);
    depthwiseFilterGradient(
      paddedImage(x, window.channelsFirst),
      paddedImage(dy, window.channelsFirst),
      window,
      out,
    );
  },
);

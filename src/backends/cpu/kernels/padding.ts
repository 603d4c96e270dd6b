import {interiorView, margins, mirroredView} from '../../../contracts/geometry/copy-views.js';
import {wholeView} from '../../../contracts/geometry/strided-view.js';
import {MirrorPad, PadV2} from '../../../contracts/padding.js';
import {implement} from '../forms.js';
import {stridedCopy} from '../loops/strided-copy.js';

export const padV2Kernel = implement(PadV2, ({x}, {paddings, constantValue = 0}, out) => {
  out.values.fill(out.dtype === 'bool' ? Number(Number(constantValue) !== 0) : constantValue);
  stridedCopy(x, wholeView(x.shape), out, interiorView(out.shape, paddings));
});

export const mirrorPadKernel = implement(MirrorPad, ({x}, {paddings, mode}, out) => {
  stridedCopy(x, wholeView(x.shape), out, interiorView(out.shape, paddings));
  for (const margin of margins(out.shape, paddings))
    stridedCopy(out, mirroredView(margin, mode), out, margin.view);
});

import {sizeOf} from '../../../core/shapes.js';
import {interiorView, margins, mirroredView} from '../../../contracts/geometry/copy-views.js';
import {wholeView} from '../../../contracts/geometry/strided-view.js';
import {MirrorPad, PadV2} from '../../../contracts/padding.js';
import {implement} from '../forms.js';
import {fill} from '../loops/fill.js';
import {stridedCopy} from '../loops/strided-copy.js';
import {TASK_SIZE} from '../loops/walk.js';

export const padV2Kernel = implement(PadV2, ({x}, {paddings, constantValue = 0}, out, launcher) => {
  // Writing a small interior twice costs less than one more launch.
  if (sizeOf(x.shape) < TASK_SIZE) fill(launcher, out, Number(constantValue));
  else for (const {view} of margins(out.shape, paddings)) fill(launcher, out, Number(constantValue), view);
  stridedCopy(launcher, x, wholeView(x.shape), out, interiorView(out.shape, paddings));
});

export const mirrorPadKernel = implement(MirrorPad, ({x}, {paddings, mode}, out, launcher) => {
  stridedCopy(launcher, x, wholeView(x.shape), out, interiorView(out.shape, paddings));
  for (const margin of margins(out.shape, paddings))
    stridedCopy(launcher, out, mirroredView(margin, mode), out, margin.view);
});

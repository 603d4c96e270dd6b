import {CropAndResize, RotateWithOffset, Transform} from '../../../contracts/resampling.js';
import {implement} from '../forms.js';
import {cropAndResize, rotate, transform} from '../loops/warping.js';

export const cropAndResizeKernel = implement(CropAndResize, ({image, boxes, boxInd}, attrs, out, launcher) =>
  cropAndResize(launcher, image, boxes, boxInd, attrs, out),
);

export const transformKernel = implement(Transform, ({image, transforms}, attrs, out, launcher) =>
  transform(launcher, image, transforms, attrs, out),
);

export const rotateWithOffsetKernel = implement(RotateWithOffset, ({image}, attrs, out, launcher) =>
  rotate(launcher, image, attrs, out),
);

import {checkedKernel} from '../../../core/kernel-forms.js';
import type {Spec} from '../../../core/types.js';
import {FromPixels, type PixelSource} from '../../../contracts/pixels.js';
import {withDrawn} from '../../../ops/browser/canvas.js';
import {fromPixelsKernel as cpuFromPixels} from '../../cpu/kernels/pixels.js';
import type {GpuBackend} from '../backend.js';
import {UNNAMED} from '../forms.js';

/** Bytes need no texture, and nor does a library's stand-in for a canvas. */
function isBrowsersOwn(source: PixelSource): source is CanvasImageSource & PixelSource {
  return /^\[object (HTML(Canvas|Image|Video)Element|OffscreenCanvas|ImageBitmap|VideoFrame)]/.test(
    Object.prototype.toString.call(source),
  );
}

export const fromPixelsKernel = checkedKernel(UNNAMED, FromPixels, (backend, _inputs, attrs, specs) => {
  const pixels = attrs.pixels as PixelSource;
  const [height, width, channels] = (specs as Spec[])[0].shape;
  if (!isBrowsersOwn(pixels)) {
    return cpuFromPixels
      .onHost({}, attrs, specs)
      .map(({shape, dtype, values}) => backend.makeTensorInfo(shape, dtype, values));
  }
  // Sources differ in how a texture takes their alpha, size and rotation. Drawn first, they give what cpu gives.
  // An image element is decoded on the host, and so is scaled there, by the same filter.
  return withDrawn(pixels, 'naturalWidth' in pixels, ({canvas}) => [
    (backend as GpuBackend).fromPixels(canvas, [height, width, channels]),
  ]);
});

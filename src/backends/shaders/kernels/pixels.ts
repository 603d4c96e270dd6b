import {checkedKernel} from '../../../core/kernel-forms.js';
import type {Spec} from '../../../core/types.js';
import {FromPixels, type PixelSource} from '../../../kernels/pixels.js';
import {drawKernel as cpuDraw, fromPixelsKernel as cpuFromPixels} from '../../cpu/kernels/pixels.js';
import type {GpuBackend} from '../backend.js';
import {implementHost, UNNAMED} from '../forms.js';

function isBrowsersOwn(source: object): boolean {
  return /HTML|Offscreen|ImageBitmap|VideoFrame/.test(Object.prototype.toString.call(source));
}

/** An image element counts at the size at which it is shown, and a texture takes it at its own. */
function atSize(source: TexImageSource, height: number, width: number): TexImageSource {
  if (!('naturalWidth' in source) || (source.naturalWidth === width && source.naturalHeight === height))
    return source;
  const canvas = Object.assign(document.createElement('canvas'), {width, height});
  canvas.getContext('2d')?.drawImage(source, 0, 0, width, height);
  return canvas;
}

export const fromPixelsKernel = checkedKernel(UNNAMED, FromPixels, (backend, _inputs, attrs, specs) => {
  const pixels = attrs.pixels as PixelSource;
  const [height, width, channels] = (specs as Spec[])[0].shape;
  // Bytes that are on the host need no texture, and nor do those of a library's stand-in for a canvas.
  if ('data' in pixels || !isBrowsersOwn(pixels)) {
    return cpuFromPixels
      .onHost({}, attrs, specs)
      .map(({shape, dtype, values}) => backend.makeTensorInfo(shape, dtype, values));
  }
  return [(backend as GpuBackend).fromPixels(atSize(pixels, height, width), [height, width, channels])];
});

export const drawKernel = implementHost(cpuDraw);

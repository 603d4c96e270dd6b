import {Draw, FromPixels} from '../../../contracts/pixels.js';
import {paint, readPixels, toRgba} from '../../../ops/browser/canvas.js';
import {implement, implementHost} from '../forms.js';

export const fromPixelsKernel = implement(FromPixels, (_, {pixels, numChannels}, {values}) => {
  const bytes = readPixels(pixels);
  for (let from = 0, to = 0; to < values.length; from += 4) {
    for (let channel = 0; channel < numChannels; channel++) values[to++] = bytes[from + channel];
  }
});

export const drawKernel = implementHost(Draw, ({image}, {canvas, options}) => {
  paint(
    canvas,
    toRgba(image, options?.imageOptions?.alpha),
    image.shape,
    options?.contextOptions?.contextAttributes,
  );
  return [];
});

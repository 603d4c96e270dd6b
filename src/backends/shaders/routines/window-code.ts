// How shaders walk a window. Channels are last, and a place is an `ivec2` or `ivec3` over the spatial axes.
import type {Window} from '../../../kernels/geometry/window.js';
import {each} from '../code/language.js';
import {type Operand, temporary, type Uniforms} from '../dispatch.js';
import {stridedCopy, transposed} from './elementwise.js';
import {transposedView} from '../../../kernels/geometry/strided-view.js';

/** Code for a shader in which each pixel written reads the pixels under its taps. */
export interface WindowCode {
  /** The type of a place. */
  Place: string;
  /**
   * `imageOf(pixel)` and `originOf(pixel)` locate a pixel that is written. `pixelAt(image, origin, tap)` is then the
   * pixel that a tap reads, or -1 for none.
   */
  functions: string;
  /** Loops over `tap`, whose row-major index is `tapIndex`. */
  forEachTap(body: string): string;
  uniforms: Uniforms;
}

/** Going `backward`, the pixels written are those of the window's input, and each reads the outputs that it went into. */
export function windowCode(
  window: Pick<Window, 'input' | 'output' | 'filter' | 'strides' | 'dilations' | 'padBefore'>,
  backward = false,
): WindowCode {
  const rank = window.input.length;
  const Place = `ivec${rank}`;
  const axes = [...'xyz'.slice(0, rank)];
  const [written, read] = backward ? [window.input, window.output] : [window.output, window.input];
  const inside = axes.map(
    (a) =>
      `place.${a} >= 0 && place.${a} < readSize.${a}${backward ? ` && place.${a} * strides.${a} == reach.${a}` : ''}`,
  );
  const functions = `int imageOf(int pixel) {
      return pixel / (${axes.map((a) => `writtenSize.${a}`).join(' * ')});
    }
    ${Place} originOf(int pixel) {
      int rest = pixel;
      ${Place} place = ${Place}(0);
      ${each(rank, (turn) => {
        const a = axes[rank - 1 - turn];
        return `place.${a} = rest;\nrest /= writtenSize.${a};\nplace.${a} -= rest * writtenSize.${a};`;
      })}
      return ${backward ? 'place + padding' : 'place * strides - padding'};
    }
    int pixelAt(int image, ${Place} origin, ${Place} tap) {
      ${Place} reach = origin ${backward ? '-' : '+'} tap * dilations;
      ${Place} place = ${backward ? 'abs(reach) / strides' : 'reach'};
      return select(-1, ${axes.reduce((index, a) => `(${index}) * readSize.${a} + place.${a}`, 'image')}, ${inside.join(' && ')});
    }\n`;
  const forEachTap = (body: string): string => `${Place} tap = ${Place}(0);
    for (int tapIndex = 0; tapIndex < ${axes.map((a) => `taps.${a}`).join(' * ')}; tapIndex++) {
      ${body}
      tap.${axes[rank - 1]} += 1;
      ${each(rank - 1, (turn) => {
        const [outer, inner] = axes.slice(rank - 2 - turn);
        return `tap.${outer} += int(tap.${inner} == taps.${inner});\ntap.${inner} *= int(tap.${inner} != taps.${inner});`;
      })}
    }`;
  const {strides, dilations, padBefore: padding, filter: taps} = window;
  return {
    Place,
    functions,
    forEachTap,
    uniforms: {writtenSize: written, readSize: read, strides, dilations, padding, taps},
  };
}

/** An image in the window's data format, with its channels last. */
export function readImage(x: Operand, {channelsFirst}: Window): Operand {
  return channelsFirst ? transposed(x, [0, ...[...x.shape.keys()].slice(2), 1]) : x;
}

/** Has `write` fill an image with its channels last, and gets that into `out` in the window's data format. */
export function writeImage(out: Operand, {channelsFirst}: Window, write: (image: Operand) => void): void {
  if (!channelsFirst) return write(out);
  const [batch, channels, ...spatial] = out.shape;
  const image = temporary([batch, ...spatial, channels], out.dtype);
  write(image);
  stridedCopy(
    image,
    transposedView(image.shape, [0, spatial.length + 1, ...spatial.map((_, axis) => axis + 1)]),
    out,
  );
}

// How shaders walk a window, in which each pixel written reads the pixels under its taps. Channels are last.
import {abs, add, equal, type Expression, mul, select, sub} from '../../../formulas/expression.js';
import {transposedView} from '../../../contracts/geometry/strided-view.js';
import type {Window} from '../../../contracts/geometry/window.js';
import type {Seen} from '../code/arguments.js';
import type {ShaderBuilder} from '../code/builder.js';
import {all, indexAt, isWithin, over} from '../code/nodes.js';
import {type Operand, temporary} from '../operand.js';
import {stridedCopy, transposed} from './elementwise.js';

/** Each list is over the spatial axes. */
export type WindowArguments = {backward: boolean} & Record<
  'written' | 'read' | 'taps' | 'strides' | 'dilations' | 'padBefore',
  number[]
>;

/** Going `backward`, the pixels written are those of the window's input, and each reads the outputs that it went into. */
export function windowArguments(window: Window, backward = false): WindowArguments {
  const {input, output, filter, strides, dilations, padBefore} = window;
  const [written, read] = backward ? [input, output] : [output, input];
  return {backward, written, read, taps: filter, strides, dilations, padBefore};
}

/** Locates a pixel that is written. The function that it returns gives the pixel that a tap reads, or -1 for none. */
export function pixelsUnder(
  fn: ShaderBuilder,
  {backward, written, read, strides, dilations, padBefore}: Seen<WindowArguments>,
  pixel: Expression,
): (tap: Expression[]) => Expression {
  const [image, ...place] = fn.coordinates(pixel, written);
  const origin = place.map((at, axis) =>
    fn.let(backward ? add(at, padBefore[axis]) : sub(mul(at, strides[axis]), padBefore[axis])),
  );
  return (tap) => {
    const reach = origin.map((at, axis) =>
      fn.let((backward ? sub : add)(at, mul(tap[axis], dilations[axis]))),
    );
    const source = backward ? reach.map((at, axis) => fn.let(over(abs(at), strides[axis]))) : reach;
    const inside = source.map((at, axis) => isWithin(at, 0, read[axis]));
    if (backward) inside.push(...source.map((at, axis) => equal(mul(at, strides[axis]), reach[axis])));
    return fn.let(select(all(inside), indexAt([image, ...source], read), -1));
  };
}

/** Loops over the taps in row-major order. Counting with carries spares it a division. */
export function forEachTap(
  fn: ShaderBuilder,
  {taps}: Seen<WindowArguments>,
  body: (tap: Expression[], tapIndex: Expression) => void,
): void {
  const tap = taps.map(() => fn.variable(0));
  const count = taps.reduce((product, length) => mul(product, length));
  fn.range(0, count, 1, (tapIndex) => {
    body(tap, tapIndex);
    tap[tap.length - 1].add(1);
    for (let axis = tap.length - 1; axis > 0; axis--) {
      const carries = fn.let(equal(tap[axis], taps[axis]));
      tap[axis - 1].add(carries);
      tap[axis].set(select(carries, 0, tap[axis]));
    }
  });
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

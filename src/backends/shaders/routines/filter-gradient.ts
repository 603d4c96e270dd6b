import {sizeOf} from '../../../core/shapes.js';
import {type Expression, lessEqual, mul} from '../../../formulas/expression.js';
import type {Window} from '../../../contracts/geometry/window.js';
import type {Seen} from '../code/arguments.js';
import {indexAt, over} from '../code/nodes.js';
import {MAX_TURNS, perElement} from '../dispatch.js';
import {type Operand, reshaped, temporary} from '../operand.js';
import {sumFold} from './folds.js';
import {reduce} from './reduce.js';
import {pixelsUnder, windowArguments} from './window.js';

/** The sum over pixels is split into this many chunks at most, so that a small filter still fills the GPU. */
const MAX_PARTIAL_SUMS = 2 ** 20;
const PIXELS_PER_CHUNK = 64;

/** One term of the sum, given the index of an output element and that of the input element under its tap. */
type Summand<A> = (operands: Seen<A>, input: Expression, output: Expression) => Expression;

/**
 * Fills `out`, which is `[taps, depth, channels]`, with the sum of `summand` over the output pixels. `depth` counts the
 * input channels of a group. With none, each channel of the output goes with the same one of the input.
 */
export function sumOverPixels<A extends Record<string, Operand>>(
  out: Operand,
  {name, run, window, depth}: {name: string; run: number; window: Window; depth?: number},
  operands: A,
  summand: Summand<A>,
): void {
  const [pixels, weights] = [window.batch * sizeOf(window.output), out.block.size];
  const wanted = Math.min(Math.floor(pixels / PIXELS_PER_CHUNK), Math.ceil(MAX_PARTIAL_SUMS / weights));
  const chunks = Math.max(1, Math.ceil(pixels / MAX_TURNS), wanted);
  const sums = chunks > 1 ? temporary([chunks, weights]) : out;
  const args = {
    operands,
    window: windowArguments(window),
    pixels,
    chunks,
    depth,
    groups: window.groups,
    channels: window.outChannels,
  };
  perElement(sums, {name, run, steps: (2 * pixels) / chunks}, args, (fn, at, seen) => {
    const {operands, window, pixels, chunks, depth, groups, channels} = seen;
    const [chunk, ...tap] = fn.coordinates(at, [...window.taps, depth ?? 1, channels]);
    const [inChannel, channel] = tap.splice(-2);
    const within = depth
      ? fn.let(indexAt([over(channel, over(channels, groups)), inChannel], [depth]))
      : channel;
    const sum = fn.accumulator('float');
    fn.range(chunk, pixels, chunks, (pixel) => {
      const source = pixelsUnder(fn, window, pixel)(tap);
      const input = indexAt([source, within], [depth ? mul(groups, depth) : channels]);
      fn.when(lessEqual(0, source), () =>
        sum.add(summand(operands, input, indexAt([pixel, channel], [channels]))),
      );
    });
    return sum;
  });
  if (chunks > 1) reduce(sums, 0, sumFold, reshaped(out, [weights]));
}

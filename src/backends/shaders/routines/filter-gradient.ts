import {sizeOf} from '../../../core/shapes.js';
import type {Window} from '../../../kernels/geometry/window.js';
import {each} from '../code/language.js';
import {MAX_TURNS, type Operand, perElement, reshaped, temporary} from '../dispatch.js';
import {sumFold} from './folds.js';
import {reduce} from './reduce.js';
import {windowCode} from './window-code.js';

/** The sum over pixels is split into this many chunks at most, so that a small filter still fills the GPU. */
const MAX_PARTIAL_SUMS = 2 ** 20;
const PIXELS_PER_CHUNK = 64;

/**
 * Fills `out`, which is `[taps, depth, channels]`, with the sum of `term` over the output pixels. The term may use
 * `pixel`, the input pixel `source` under its tap, `tapIndex`, `inChannel` and `channel`.
 */
export function sumOverPixels(
  term: string,
  operands: Record<string, Operand>,
  window: Window,
  depth: number,
  out: Operand,
): void {
  const {Place, functions, uniforms} = windowCode(window);
  const rank = window.filter.length;
  const source = `${functions}
    Value element(int at) {
      int channel = at % channels;
      int inChannel = at / channels % depth;
      int tapIndex = at % weights / (channels * depth);
      int rest = tapIndex;
      ${Place} tap = ${Place}(0);
      ${each(rank, (turn) => `tap.${'xyz'[rank - 1 - turn]} = rest % taps.${'xyz'[rank - 1 - turn]};\nrest /= taps.${'xyz'[rank - 1 - turn]};`)}
      Value sum = Value(0);
      for (int pixel = at / weights; pixel < pixels; pixel += chunks) {
        int source = pixelAt(imageOf(pixel), originOf(pixel), tap);
        if (source >= 0) {
          sum += ${term};
        }
      }
      return sum;
    }`;
  const [pixels, weights, channels] = [
    window.batch * sizeOf(window.output),
    out.block.size,
    window.outChannels,
  ];
  const chunks = Math.max(
    1,
    Math.ceil(pixels / MAX_TURNS),
    Math.min(Math.floor(pixels / PIXELS_PER_CHUNK), Math.ceil(MAX_PARTIAL_SUMS / weights)),
  );
  const sums = chunks > 1 ? temporary([chunks, weights]) : out;
  perElement(source, operands, {...uniforms, pixels, weights, channels, depth, chunks}, sums, {
    run: term.includes('Value(') ? channels : 1,
    steps: (2 * pixels) / chunks,
  });
  if (chunks > 1) reduce(sums, 0, sumFold, reshaped(out, [weights]));
}

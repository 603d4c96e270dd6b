// The transforms stay out of programs, since one that holds complex numbers is not optimised.
import {fail} from '../../../core/errors.js';
import {checkShape, parseAxis} from '../../../core/shapes.js';
import {type Tensor, tensorOf} from '../../../core/tensor.js';
import {number} from '../../../graph/values.js';
import {mul} from '../../../ops/arithmetic.js';
import {complex, imag, real} from '../../../ops/complex.js';
import {zerosLike} from '../../../ops/filling.js';
import {gather} from '../../../ops/gathering.js';
import {concat, stack} from '../../../ops/joining.js';
import {neg} from '../../../ops/math.js';
import {reverse} from '../../../ops/movement.js';
import {fitLastAxis, lastAxisRange} from '../../../ops/signal/last-axis.js';
import {unstack} from '../../../ops/slicing.js';
import {fft, ifft} from '../../../ops/spectral.js';
import {dtypeOf, elementType} from '../element-types.js';
import {eager, everyInput, type Executor, isBefore, reading, typed} from '../executor.js';
import {moveAxis} from '../layouts.js';
import {windowTable} from '../window-table.js';
import {slidesOf} from '../windows.js';
import type {Attributes} from '../attributes.js';

/** Transforms one axis. The last axis holds a real part, and may hold an imaginary one. */
function transform(
  x: Tensor,
  axis: number,
  given: number | undefined,
  isInverse: boolean,
  isOneSided: boolean,
): Tensor {
  const last = x.rank - 2;
  let [reals, imags = zerosLike(reals)] = unstack(moveAxis(x, axis, last), last + 1);
  const restores = isInverse && isOneSided;
  const length = given ?? (restores ? 2 * (x.shape[axis] - 1) : x.shape[axis]);
  const terms = (length >> 1) + 1;
  if (restores) {
    const mirrored = (half: Tensor): Tensor => reverse(lastAxisRange(half, 1, length - terms), -1);
    [reals, imags] = [reals, imags].map((part) => fitLastAxis(part, terms));
    [reals, imags] = [concat([reals, mirrored(reals)], -1), concat([imags, neg(mirrored(imags))], -1)];
  }
  const spectrum = (isInverse ? ifft : fft)(complex(fitLastAxis(reals, length), fitLastAxis(imags, length)));
  const parts = restores
    ? [real(spectrum)]
    : [real(spectrum), imag(spectrum)].map((part) => fitLastAxis(part, isOneSided ? terms : length));
  return moveAxis(stack(parts, last + 1), last, axis);
}

export const DFT = eager([1, 2], ([x, length, given], {axis, inverse, onesided}, _, node) => {
  const at = parseAxis(given ? number(given) : (axis ?? (isBefore(node, 20) ? 1 : -2)), x.rank);
  if (at === x.rank - 1) fail('the last axis holds the parts of complex numbers, and cannot be transformed.');
  return transform(x, at, length && number(length), Boolean(inverse), Boolean(onesided));
});

export const STFT = eager([1, 3], ([given, step, window, length], {onesided = 1}) => {
  const signal = given.rank === 2 ? given.reshape([...given.shape, 1]) : given;
  const taps = length ? number(length) : (window?.size ?? fail('it needs a window or a frame length.'));
  const table = windowTable(
    slidesOf([signal.shape[1] as number], [taps], {strides: [number(step)]} as Attributes),
  );
  const frames = gather(signal, table, 1);
  return transform(
    window ? mul(frames, window.reshape([taps, 1])) : frames,
    2,
    taps,
    false,
    Boolean(onesided),
  );
});

/** An op that makes a table of floats from its inputs' values, in the type that `output_datatype` asks for. */
function tabulating(
  make: (values: number[], attrs: Attributes) => [shape: number[], (at: number) => number],
): Executor {
  return typed(
    (_, {output_datatype = 1}) => elementType(output_datatype),
    reading(everyInput, (inputs, attrs) => {
      const [shape, valueAt] = make(inputs.map(number), attrs);
      const values = new Float32Array(checkShape(shape)).map((_, at) => valueAt(at));
      return tensorOf(values, shape, 'float32').cast(dtypeOf(elementType(attrs.output_datatype ?? 1)));
    }),
  );
}

function cosineSum(...factors: number[]): Executor {
  return tabulating(([size], {periodic = 1}) => [
    [size],
    (at) =>
      factors.reduce(
        (sum, factor, term) =>
          sum + factor * Math.cos((2 * Math.PI * term * at) / (periodic ? size : size - 1)),
        0,
      ),
  ]);
}

export const HannWindow = cosineSum(0.5, -0.5);
export const HammingWindow = cosineSum(25 / 46, -21 / 46);
export const BlackmanWindow = cosineSum(0.42, -0.5, 0.08);

export const MelWeightMatrix = tabulating(([bands, length, rate, ...edges]) => {
  const [low, high] = edges.map((hertz) => 2595 * Math.log10(1 + hertz / 700));
  const binOf = (point: number): number =>
    Math.floor(
      ((length + 1) * 700 * (10 ** ((low + (point * (high - low)) / (bands + 2)) / 2595) - 1)) / rate,
    );
  const weightAt = (at: number): number => {
    const bin = Math.floor(at / bands);
    const [left, centre, right] = [0, 1, 2].map((offset) => binOf((at % bands) + offset));
    return bin === centre
      ? 1
      : Math.max(0, bin < centre ? (bin - left) / (centre - left) : (right - bin) / (right - centre));
  };
  return [[(length >> 1) + 1, bands], weightAt];
});

import {toTensor} from '../../core/conversion.js';
import {fail} from '../../core/errors.js';
import {op} from '../../core/operation.js';
import {checkShape, parseAxis} from '../../core/shapes.js';
import {type Tensor, tensorOf} from '../../core/tensor.js';
import type {Tensor1D} from '../../core/types.js';
import {mul} from '../arithmetic.js';
import {gather} from '../gathering.js';
import {rfft} from '../spectral.js';
import {cosineWindow, enclosingPowerOfTwo} from '../windows.js';
import {fitLastAxis} from './last-axis.js';

/** A Hann window. */
export const hannWindow = op('hannWindow', (windowLength: number): Tensor1D =>
  cosineWindow(windowLength, 0.5, 0.5),
);

/** A Hamming window. */
export const hammingWindow = op('hammingWindow', (windowLength: number): Tensor1D =>
  cosineWindow(windowLength, 0.54, 0.46),
);

/** Cuts the last axis into frames that start `frameStep` apart. With `padEnd`, frames that run past the end count too. */
export const frame = op(
  'frame',
  (
    signal: Tensor,
    frameLength: number,
    frameStep: number,
    padEnd: boolean = false,
    padValue: number = 0,
  ): Tensor => {
    const input = toTensor(signal, 'signal');
    const axis = parseAxis(-1, input.rank);
    const starts = Math.max(0, input.shape[axis] - (padEnd ? 0 : frameLength - 1));
    if (starts > 0 && !(Number.isInteger(frameStep) && frameStep > 0)) {
      fail(`the step must be whole and above 0, but is ${frameStep}.`);
    }
    const shape = [starts && Math.ceil(starts / frameStep), frameLength];
    const indices = new Int32Array(checkShape(shape)).map(
      (_, at) => Math.floor(at / frameLength) * frameStep + (at % frameLength),
    );
    const padded = fitLastAxis(input, Math.max(input.shape[axis], (indices.at(-1) ?? 0) + 1), padValue);
    return gather(padded, tensorOf(indices, shape, 'int32'), axis);
  },
);

/** The short-time Fourier transform: `rfft` of each windowed frame, by default padded to a power of two. */
export const stft = op(
  'stft',
  (
    signal: Tensor,
    frameLength: number,
    frameStep: number,
    fftLength?: number,
    windowFn: (length: number) => Tensor1D = hannWindow,
  ): Tensor =>
    rfft(
      mul(frame(signal, frameLength, frameStep), windowFn(frameLength)),
      fftLength ?? enclosingPowerOfTwo(frameLength),
    ),
);

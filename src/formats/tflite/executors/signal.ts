import {fail} from '../../../core/errors.js';
import {showShape} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {numbers} from '../../../graph/values.js';
import {complex, imag, real} from '../../../ops/complex.js';
import {transpose} from '../../../ops/movement.js';
import {fitLastAxis} from '../../../ops/signal/last-axis.js';
import {fft, rfft} from '../../../ops/spectral.js';
import {reading} from '../executor.js';

function swapLastAxes(x: Tensor): Tensor {
  return transpose(x, [...[...x.shape.keys()].slice(0, -2), x.rank - 1, x.rank - 2]);
}

/** The converter writes a transform along one axis as one of a single row. */
export const RFFT2D = reading([1], ([x, lengths]) => {
  if (x.rank < 2 || lengths.size !== 2)
    fail(`it needs matrices and two lengths, but got ${showShape(x.shape)} and ${lengths.size}.`);
  const [height, width] = numbers(lengths);
  const rows = rfft(x, width);
  if (height === 1 && x.shape.at(-2) === 1) return rows;
  const [reals, imags] = [real(rows), imag(rows)].map((part) => fitLastAxis(swapLastAxes(part), height));
  const columns = fft(complex(reals, imags));
  return complex(swapLastAxes(real(columns)), swapLastAxes(imag(columns)));
});

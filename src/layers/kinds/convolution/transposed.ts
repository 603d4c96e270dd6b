import type {Pair, Triple} from '../../../contracts/geometry/window.js';
import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D, Tensor5D} from '../../../core/types.js';
import {
  conv2dTranspose as conv2dTransposeOp,
  conv3dTranspose as conv3dTransposeOp,
} from '../../../ops/convolution.js';
import {pad} from '../../../ops/padding.js';
import {slice} from '../../../ops/slicing.js';
import {factory, withOptions} from '../../engine/built-in.js';
import {extra, maybe, or, perAxis, whole} from '../../engine/options.js';
import type {Shape} from '../../engine/types.js';
import {mapLengths, onOneRow} from '../spatial.js';
import type {Pass} from './family.js';
import {finish} from './finish.js';
import {Filtering} from './plain.js';

/** A kernel with zeros between its taps. */
function dilate(kernel: Tensor, dilations: number[], spans: number[]): Tensor {
  if (dilations.every((rate) => rate === 1)) return kernel;
  const [sizes, channels] = [kernel.shape.slice(0, -2), kernel.shape.slice(-2)];
  let dilated = kernel;
  dilations.forEach((rate, axis) => {
    const outer = dilated.shape.slice(0, axis + 1);
    const spaced = pad(dilated.reshape([outer.reduce((a, b) => a * b), 1, -1]), [
      [0, 0],
      [0, rate - 1],
      [0, 0],
    ]);
    dilated = spaced.reshape([...outer.slice(0, -1), sizes[axis] * rate, ...dilated.shape.slice(axis + 1)]);
  });
  return slice(dilated, 0, [...spans, ...channels]);
}

abstract class Transposed extends withOptions(Filtering, (rank) => ({
  dilationRate: extra(or(perAxis(rank), 1)),
  outputPadding: extra(maybe(perAxis(rank, whole))),
})) {
  protected abstract spread(x: Tensor, kernel: Tensor, shape: number[], pass: Pass): Tensor;

  protected addKernels(channels: number): void {
    if (this.padding === 'causal') fail("a transposed convolution cannot be 'causal'.");
    this.kernel = this.addConfiguredWeight('kernel', [...this.kernelSize, this.filters, channels]);
  }

  protected override outputLengths(lengths: Shape): Shape {
    return mapLengths(lengths, (length, axis) => {
      const [stride, span, isSame] = [this.strides[axis], this.spans[axis], this.padding === 'same'];
      const added = this.outputPadding?.[axis];
      if (added == null) return length * stride + (isSame ? 0 : Math.max(span - stride, 0));
      return (length - 1) * stride + (isSame ? span % 2 : span) + added;
    });
  }

  protected convolve(x: Tensor, pass: Pass): Tensor {
    const shape = [x.shape[0], ...(this.outputLengths(x.shape.slice(1, -1)) as number[]), this.filters];
    return finish(this.spread(x, dilate(this.kernel.read(), pass.dilations, this.spans), shape, pass), pass);
  }
}

export class Conv2DTranspose extends Transposed {
  static override className = 'Conv2DTranspose';
  static override rank = 2;

  protected spread(x: Tensor, kernel: Tensor, shape: number[], {strides, pad}: Pass): Tensor {
    return conv2dTransposeOp(
      x as Tensor4D,
      kernel as Tensor4D,
      shape as Tensor4D['shape'],
      strides as Pair,
      pad,
    );
  }
}

export class Conv1DTranspose extends Conv2DTranspose {
  static override className = 'Conv1DTranspose';
  static override rank = 1;

  protected override spread(x: Tensor, kernel: Tensor, [batch, ...shape]: number[], pass: Pass): Tensor {
    const widened = {...pass, strides: [1, ...pass.strides]};
    return onOneRow(x, (image) =>
      super.spread(image, kernel.reshape([1, ...kernel.shape]), [batch, 1, ...shape], widened),
    );
  }
}

export class Conv3DTranspose extends Transposed {
  static override className = 'Conv3DTranspose';
  static override rank = 3;

  protected spread(x: Tensor, kernel: Tensor, shape: number[], {strides, pad}: Pass): Tensor {
    return conv3dTransposeOp(
      x as Tensor5D,
      kernel as Tensor5D,
      shape as Tensor5D['shape'],
      strides as Triple,
      pad,
    );
  }
}

/** Enlarges images, as the gradient of a convolution does. */
export const conv2dTranspose = factory(Conv2DTranspose);
/** Enlarges volumes, as the gradient of a convolution does. */
export const conv3dTranspose = factory(Conv3DTranspose);
/** Lengthens sequences, as the gradient of a convolution does. */
export const conv1dTranspose = factory(Conv1DTranspose);

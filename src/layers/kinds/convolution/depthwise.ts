import type {Pair} from '../../../contracts/geometry/window.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D} from '../../../core/types.js';
import {fusedDepthwiseConv2d} from '../../../ops/fused/products.js';
import {factory, withOptions} from '../../engine/built-in.js';
import {extra, or, positive} from '../../engine/options.js';
import type {LayerVariable} from '../../engine/variable.js';
import {GlorotNormal, GlorotUniform} from '../../weights/initializers.js';
import {weightOptions} from '../../weights/weight-options.js';
import {alsoIn1D, Convolution, type Pass} from './family.js';
import {convolve2D} from './plain.js';

export const convolveDepthwise = alsoIn1D((x, kernel, {strides, dilations, ...rest}) =>
  fusedDepthwiseConv2d({
    x: x as Tensor4D,
    filter: kernel as Tensor4D,
    strides: strides as Pair,
    dilations: dilations as Pair,
    ...rest,
  }),
);

export class DepthwiseConv2D extends withOptions(Convolution, () => ({
  depthMultiplier: or(positive, 1),
  ...weightOptions('depthwise', GlorotNormal),
})) {
  static override className = 'DepthwiseConv2D';
  static override rank = 2;
  depthwiseKernel!: LayerVariable;

  protected addKernels(channels: number): void {
    const shape = [...this.kernelSize, channels, this.depthMultiplier];
    this.depthwiseKernel = this.addConfiguredWeight('depthwise_kernel', shape, 'depthwise');
  }

  protected outputChannels(channels: number | null): number | null {
    return channels && channels * this.depthMultiplier;
  }

  protected convolve(x: Tensor, pass: Pass): Tensor {
    return convolveDepthwise(x, this.depthwiseKernel.read(), pass);
  }
}

export class DepthwiseConv1D extends DepthwiseConv2D {
  static override className = 'DepthwiseConv1D';
  static override rank = 1;
}

export class SeparableConv2D extends withOptions(DepthwiseConv2D, () => ({
  filters: positive,
  depthMultiplier: extra(or(positive, 1)),
  ...weightOptions('depthwise', GlorotUniform),
  ...weightOptions('pointwise', GlorotUniform),
})) {
  static override className = 'SeparableConv2D';
  pointwiseKernel!: LayerVariable;

  protected override addKernels(channels: number): void {
    super.addKernels(channels);
    const shape = [...this.kernelSize.map(() => 1), channels * this.depthMultiplier, this.filters];
    this.pointwiseKernel = this.addConfiguredWeight('pointwise_kernel', shape, 'pointwise');
  }

  protected override outputChannels(): number {
    return this.filters;
  }

  protected override convolve(x: Tensor, pass: Pass): Tensor {
    const ones = this.kernelSize.map(() => 1);
    const filtered = super.convolve(x, {...pass, bias: undefined, activation: 'linear'});
    return convolve2D(filtered, this.pointwiseKernel.read(), {
      ...pass,
      strides: ones,
      dilations: ones,
      pad: 'valid',
    });
  }
}

export class SeparableConv1D extends SeparableConv2D {
  static override className = 'SeparableConv1D';
  static override rank = 1;
}

/** Convolves each channel of an image by itself. */
export const depthwiseConv2d = factory(DepthwiseConv2D);
/** A depthwise convolution, and then one of size 1 that mixes the channels. */
export const separableConv2d = factory(SeparableConv2D);
/** Convolves each channel of a sequence by itself. */
export const depthwiseConv1d = factory(DepthwiseConv1D);
/** `separableConv2d` for sequences. */
export const separableConv1d = factory(SeparableConv1D);

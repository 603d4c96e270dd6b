import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import {pad} from '../../../ops/padding.js';
import {activation, withActivation} from '../../activations/activation.js';
import {withOptions} from '../../engine/built-in.js';
import {choice, extra, flag, or, perAxis, positive} from '../../engine/options.js';
import type {Shape} from '../../engine/types.js';
import type {LayerVariable} from '../../engine/variable.js';
import {Zeros} from '../../weights/initializers.js';
import {regularizer} from '../../weights/regularizers.js';
import {weightOptions} from '../../weights/weight-options.js';
import {type Image, imageOf, onOneRow, Spatial, windowCounts} from '../spatial.js';

/** All but the operands of a convolution. */
export interface Pass {
  strides: number[];
  dilations: number[];
  pad: 'valid' | 'same';
  bias?: Tensor;
  activation: 'linear' | 'relu' | 'relu6';
}

export type Convolve = (x: Tensor, kernel: Tensor, pass: Pass) => Tensor;

/** Lets a convolution of images take sequences too. */
export function alsoIn1D(convolve: Convolve): Convolve {
  return (x, kernel, pass) => {
    if (x.rank !== 3) return convolve(x, kernel, pass);
    const widened = {...pass, strides: [1, ...pass.strides], dilations: [1, ...pass.dilations]};
    return onOneRow(x, (image) => convolve(image, kernel.reshape([1, ...kernel.shape]), widened));
  };
}

/** How far a dilated kernel reaches along each axis. */
export function spansOf(sizes: number[], dilations: number[]): number[] {
  return sizes.map((size, axis) => (size - 1) * dilations[axis] + 1);
}

/** What convolutions of every kind and rank share. */
export abstract class Convolution extends withOptions(Spatial, (rank) => ({
  kernelSize: perAxis(rank),
  strides: or(perAxis(rank), 1),
  padding: rank === 1 ? choice('valid', 'same', 'causal') : choice('valid', 'same'),
  dilationRate: or(perAxis(rank), 1),
  groups: extra(or(positive, 1)),
  activation: activation(),
  useBias: flag(true),
  ...weightOptions('bias', Zeros),
  activityRegularizer: regularizer,
})) {
  bias: LayerVariable | null = null;

  protected abstract addKernels(channels: number): void;
  protected abstract outputChannels(channels: number | null): number | null;
  protected abstract convolve(x: Tensor, pass: Pass): Tensor;
  protected readonly takesGroups: boolean = false;

  protected override buildFor(shape: Shape): void {
    const channels =
      imageOf(shape, this.dataFormat).channels ?? fail('the number of channels of its input must be known.');
    if (this.groups > 1 && !this.takesGroups) fail(`a ${this.getClassName()} takes no 'groups'.`);
    this.addKernels(channels);
    if (this.useBias) this.bias = this.addConfiguredWeight('bias', [this.outputChannels(channels)]);
    this.inputSpec = [{ndim: this.rank + 2, axes: {[this.dataFormat === 'channelsLast' ? -1 : 1]: channels}}];
  }

  protected get spans(): number[] {
    return spansOf(this.kernelSize, this.dilationRate);
  }

  protected outputLengths(lengths: Shape): Shape {
    return windowCounts(lengths, this.spans, this.strides, this.padding);
  }

  protected override outputImage({lengths, channels}: Image): Image {
    return {lengths: this.outputLengths(lengths), channels: this.outputChannels(channels)};
  }

  protected override forwardImage(x: Tensor): Tensor {
    const {padding, strides, dilationRate: dilations} = this;
    const padded =
      padding === 'causal'
        ? pad(x, [
            [0, 0],
            [this.spans[0] - 1, 0],
            [0, 0],
          ])
        : x;
    const pass = {
      strides,
      dilations,
      pad: padding === 'same' ? padding : 'valid',
      bias: this.bias?.read(),
    } as const;
    return withActivation(this.activation, (name) => this.convolve(padded, {...pass, activation: name}));
  }
}

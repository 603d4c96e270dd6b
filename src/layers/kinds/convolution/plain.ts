import {fail} from '../../../core/errors.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D, Tensor5D} from '../../../core/types.js';
import type {Pair, Triple} from '../../../contracts/geometry/window.js';
import {conv3d as conv3dOp} from '../../../ops/convolution.js';
import {fusedConv2d} from '../../../ops/fused/products.js';
import {factory, withOptions} from '../../engine/built-in.js';
import {positive} from '../../engine/options.js';
import type {LayerVariable} from '../../engine/variable.js';
import {GlorotNormal} from '../../weights/initializers.js';
import {weightOptions} from '../../weights/weight-options.js';
import {alsoIn1D, Convolution, type Convolve, type Pass} from './family.js';
import {finish} from './finish.js';

export const convolve2D = alsoIn1D((x, kernel, {strides, dilations, ...rest}) =>
  fusedConv2d({
    x: x as Tensor4D,
    filter: kernel as Tensor4D,
    strides: strides as Pair,
    dilations: dilations as Pair,
    ...rest,
  }),
);

export const convolve3D: Convolve = (x, kernel, pass) =>
  finish(
    conv3dOp(
      x as Tensor5D,
      kernel as Tensor5D,
      pass.strides as Triple,
      pass.pad,
      'NDHWC',
      pass.dilations as Triple,
    ),
    pass,
  );

/** A convolution with one kernel and a given number of filters. */
export abstract class Filtering extends withOptions(Convolution, () => ({
  filters: positive,
  ...weightOptions('kernel', GlorotNormal),
})) {
  kernel!: LayerVariable;

  protected outputChannels(): number {
    return this.filters;
  }
}

abstract class Plain extends Filtering {
  protected override readonly takesGroups = true;
  protected abstract readonly convolveGroup: Convolve;

  protected addKernels(channels: number): void {
    const {groups, filters} = this;
    if (channels % groups || filters % groups)
      fail(`${groups} groups do not divide ${channels} channels and ${filters} filters.`);
    this.kernel = this.addConfiguredWeight('kernel', [...this.kernelSize, channels / groups, filters]);
  }

  protected convolve(x: Tensor, pass: Pass): Tensor {
    return this.convolveGroup(x, this.kernel.read(), pass);
  }
}

export class Conv1D extends Plain {
  static override className = 'Conv1D';
  static override rank = 1;
  protected readonly convolveGroup = convolve2D;
}

export class Conv2D extends Plain {
  static override className = 'Conv2D';
  static override rank = 2;
  protected readonly convolveGroup = convolve2D;
}

export class Conv3D extends Plain {
  static override className = 'Conv3D';
  static override rank = 3;
  protected readonly convolveGroup = convolve3D;
}

/** Convolves sequences. With `padding: 'causal'`, an output depends on no later input. */
export const conv1d = factory(Conv1D);
/** Convolves images. */
export const conv2d = factory(Conv2D);
/** Convolves volumes. */
export const conv3d = factory(Conv3D);

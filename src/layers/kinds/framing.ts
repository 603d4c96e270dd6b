// Layers that add to, cut from or repeat along the spatial axes.
import {fail} from '../../core/errors.js';
import {sizeOf} from '../../core/shapes.js';
import type {Tensor} from '../../core/tensor.js';
import type {Tensor4D} from '../../core/types.js';
import {resizeBilinear} from '../../ops/image/resizing.js';
import {tile} from '../../ops/movement.js';
import {pad} from '../../ops/padding.js';
import {slice} from '../../ops/slicing.js';
import {factory, withOptions} from '../engine/built-in.js';
import {checked, choice, extra, type Option, or, perAxis, refuse} from '../engine/options.js';
import {type Image, mapLengths, Spatial} from './spatial.js';

const count = checked<number>(
  'made of whole numbers, none negative',
  (value) => Number.isInteger(value) && value >= 0,
);

/** An amount before and after each axis: one for all, one for each axis, or a pair for each axis. */
function margins(rank: number): Option<number | number[] | number[][], [number, number][]> {
  return {
    read(value, name): [number, number][] {
      const isOnePair = rank === 1 && Array.isArray(value) && value.length === 2;
      const axes = Array.isArray(value) && !isOnePair ? value : new Array<number>(rank).fill(value as number);
      if (axes.length !== rank)
        refuse(name, `a number, or a number or a pair for each of ${rank} axes`, value);
      return axes.map((axis) => perAxis(2, count).read(axis, name) as [number, number]);
    },
  };
}

class ZeroPadding extends withOptions(Spatial, (rank) => ({padding: or(margins(rank), 1)})) {
  protected override outputImage({lengths, channels}: Image): Image {
    return {
      lengths: mapLengths(lengths, (length, axis) => length + this.padding[axis][0] + this.padding[axis][1]),
      channels,
    };
  }

  protected override forwardImage(x: Tensor): Tensor {
    return pad(x, [[0, 0], ...this.padding, [0, 0]]);
  }
}

class Cropping extends withOptions(Spatial, (rank) => ({cropping: margins(rank)})) {
  protected override outputImage({lengths, channels}: Image): Image {
    const cropped = mapLengths(lengths, (length, axis) => {
      const left = length - this.cropping[axis][0] - this.cropping[axis][1];
      return left > 0
        ? left
        : fail(`cropping [${this.cropping[axis]}] leaves nothing of a length of ${length}.`);
    });
    return {lengths: cropped, channels};
  }

  protected override forwardImage(x: Tensor): Tensor {
    const {lengths} = this.outputImage({lengths: x.shape.slice(1, -1), channels: null});
    return slice(x, [0, ...this.cropping.map(([before]) => before), 0], [-1, ...(lengths as number[]), -1]);
  }
}

class UpSampling extends withOptions(Spatial, (rank) => ({
  size: or(perAxis(rank), 2),
  interpolation: rank === 2 ? choice('nearest', 'bilinear') : extra(choice('nearest')),
})) {
  protected override outputImage({lengths, channels}: Image): Image {
    return {lengths: mapLengths(lengths, (length, axis) => length * this.size[axis]), channels};
  }

  protected override forwardImage(x: Tensor): Tensor {
    if (this.interpolation === 'bilinear') {
      const [, height, width] = (x as Tensor4D).shape;
      return resizeBilinear(
        x as Tensor4D,
        [height * this.size[0], width * this.size[1]],
        false,
        Boolean(this.keras),
      );
    }
    return this.size.reduceRight((repeated, times, index) => {
      const [outer, inner] = [repeated.shape.slice(0, index + 2), repeated.shape.slice(index + 2)];
      const copies = tile(repeated.reshape([sizeOf(outer), 1, sizeOf(inner)]), [1, times, 1]);
      return copies.reshape([...outer.slice(0, -1), outer[index + 1] * times, ...inner]);
    }, x);
  }
}

export class ZeroPadding1D extends ZeroPadding {
  static override className = 'ZeroPadding1D';
  static override rank = 1;
}

export class ZeroPadding2D extends ZeroPadding {
  static override className = 'ZeroPadding2D';
  static override rank = 2;
}

export class ZeroPadding3D extends ZeroPadding {
  static override className = 'ZeroPadding3D';
  static override rank = 3;
}

export class Cropping1D extends Cropping {
  static override className = 'Cropping1D';
  static override rank = 1;
}

export class Cropping2D extends Cropping {
  static override className = 'Cropping2D';
  static override rank = 2;
}

export class Cropping3D extends Cropping {
  static override className = 'Cropping3D';
  static override rank = 3;
}

export class UpSampling1D extends UpSampling {
  static override className = 'UpSampling1D';
  static override rank = 1;
}

export class UpSampling2D extends UpSampling {
  static override className = 'UpSampling2D';
  static override rank = 2;
}

export class UpSampling3D extends UpSampling {
  static override className = 'UpSampling3D';
  static override rank = 3;
}

/** Puts zeros around images. */
export const zeroPadding2d = factory(ZeroPadding2D);
/** Cuts the edges off images. */
export const cropping2D = factory(Cropping2D);
/** Enlarges images by whole factors. */
export const upSampling2d = factory(UpSampling2D);
/** Puts zeros around sequences. */
export const zeroPadding1d = factory(ZeroPadding1D);
/** Puts zeros around volumes. */
export const zeroPadding3d = factory(ZeroPadding3D);
/** Cuts the ends off sequences. */
export const cropping1D = factory(Cropping1D);
/** Cuts the edges off volumes. */
export const cropping3D = factory(Cropping3D);
/** Repeats each step of sequences. */
export const upSampling1d = factory(UpSampling1D);
/** Enlarges volumes by whole factors. */
export const upSampling3d = factory(UpSampling3D);

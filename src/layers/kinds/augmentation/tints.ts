// Random changes of colours.
import {sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor4D} from '../../../core/types.js';
import {clipByValue} from '../../../ops/activation.js';
import {add, div, minimum, mul, sub} from '../../../ops/arithmetic.js';
import {depthwiseConv2d} from '../../../ops/convolution.js';
import {tensor2d} from '../../../ops/creation.js';
import {greater, logicalAnd, where} from '../../../ops/logic.js';
import {tile} from '../../../ops/movement.js';
import {mean} from '../../../ops/reduction.js';
import {listOf} from '../../engine/types.js';
import {fromHsv, gray, toHsv} from '../colors.js';
import {type Effect, effect, type Factor, NEEDED, ONE, type Scene} from './effect.js';

const RANGE = {valueRange: [0, 255]};

/** An effect with a factor. It works on values from 0 to 1, and its results are kept within those. */
function tint<Settings = {factor: Factor}>(
  change: (x: Tensor4D, settings: Settings, scene: Scene) => Tensor,
  defaults = {factor: NEEDED} as Settings,
): Effect<Settings & typeof RANGE> {
  return effect({...defaults, ...RANGE}, (images, settings, scene) => {
    const [low, high] = settings.valueRange;
    const changed = change(div(sub(images, low), high - low), settings, scene);
    return add(mul(clipByValue(changed, 0, 1), high - low), low);
  });
}

function blend(from: Tensor, to: Tensor, share: Tensor): Tensor {
  return add(from, mul(sub(to, from), share));
}

/** True for each image with a chance. */
function byChance(factor: Factor, {each, within}: Scene): Tensor {
  return greater(
    each(ONE, () => within(factor, 0) - within(1, 0)),
    0,
  );
}

function brighten(x: Tensor, factor: Factor, {each, within}: Scene): Tensor {
  return add(
    x,
    each(ONE, () => within(factor)),
  );
}

function contrast(x: Tensor, factor: Factor, {each, within}: Scene): Tensor {
  const [less, more = less] = listOf(factor);
  return blend(
    mean(x, [1, 2], true),
    x,
    each(ONE, () => 1 + within([-less, more])),
  );
}

function saturate(x: Tensor, factor: Factor, {each, within}: Scene): Tensor {
  const factors = each([1, 1, 3], () => {
    const share = within(factor, 0);
    return [1, Math.max(0, Math.min(share / (1 - share), 1e30)), 1];
  });
  return fromHsv(minimum(mul(toHsv(x), factors), [Infinity, 1, Infinity]));
}

function turnHue(x: Tensor, factor: Factor, {each, within}: Scene): Tensor {
  return fromHsv(
    add(
      toHsv(x),
      each([1, 1, 3], () => [(Math.sign(within(1)) * within(factor, 0)) / 2, 0, 0]),
    ),
  );
}

/** Convolves each channel with one kernel, and pads with zeros. */
function smooth(x: Tensor4D, kernel: Tensor): Tensor {
  return depthwiseConv2d(
    x,
    tile(kernel.reshape([...kernel.shape.slice(-2), 1, 1]), [1, 1, x.shape[3], 1]) as Tensor4D,
    1,
    'same',
  );
}

const OPTIONAL = null as Factor | null;

export const TINTS = {
  RandomBrightness: tint((x, {factor}, scene) => brighten(x, factor, scene)),
  RandomContrast: tint((x, {factor}, scene) => contrast(x, factor, scene)),
  RandomSaturation: tint((x, {factor}, scene) => saturate(x, factor, scene)),
  RandomHue: tint((x, {factor}, scene) => turnHue(x, factor, scene)),
  RandomColorJitter: tint(
    (images, settings, scene) => {
      const factors = [
        settings.brightnessFactor,
        settings.contrastFactor,
        settings.saturationFactor,
        settings.hueFactor,
      ];
      return [brighten, contrast, saturate, turnHue].reduce(
        (x: Tensor, change, at) =>
          factors[at] == null ? x : clipByValue(change(x, factors[at], scene), 0, 1),
        images,
      );
    },
    {brightnessFactor: OPTIONAL, contrastFactor: OPTIONAL, saturationFactor: OPTIONAL, hueFactor: OPTIONAL},
  ),
  RandomColorDegeneration: tint((x, {factor}, {each, within}) =>
    blend(
      x,
      gray(x),
      each(ONE, () => within(factor, 0)),
    ),
  ),
  RandomGrayscale: effect({factor: 0.5}, (x, {factor}, scene) =>
    where(byChance(Array.isArray(factor) ? factor : [factor, factor], scene), gray(x), x),
  ),
  RandomInvert: tint((x, {factor}, scene) => where(byChance(factor, scene), sub(1, x), x), {
    factor: 1 as Factor,
  }),
  RandomSharpness: tint((x, {factor}, {each, within}) => {
    const kernel = div(tensor2d([1, 1, 1, 1, 5, 1, 1, 1, 1], [3, 3]), 13);
    return blend(
      clipByValue(smooth(x, kernel), 0, 1),
      x,
      each(ONE, () => 2 * within(factor, 0)),
    );
  }),
  RandomErasing: effect(
    {factor: 1 as Factor, scale: [0.02, 0.33] as Factor, fillValue: OPTIONAL, ...RANGE},
    (x, {factor, scale, fillValue, valueRange}, scene) => {
      const {each, within, height, width} = scene;
      const [rows, columns] = [
        [height, 1, 1],
        [1, width, 1],
      ].map((shape) =>
        each(shape, () => {
          const length = sizeOf(shape);
          const size = Math.floor(length * Math.sqrt(within(scale, 0)));
          const start = Math.floor(within(length - size + 1, 0));
          return Array.from({length}, (_, at) => Number(at >= start && at < start + size));
        }),
      );
      const filling =
        fillValue ??
        each(x.shape.slice(1), () => Array.from({length: x.size / scene.count}, () => within(valueRange)));
      return where(logicalAnd(byChance(factor, scene), mul(rows, columns).cast('bool')), filling, x);
    },
  ),
};

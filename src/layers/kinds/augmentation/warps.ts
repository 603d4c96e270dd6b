// Random changes of where pixels lie.
import type {Tensor} from '../../../core/tensor.js';
import type {Tensor2D} from '../../../core/types.js';
import {transform} from '../../../ops/image/warping.js';
import {greater, where} from '../../../ops/logic.js';
import {reverse} from '../../../ops/movement.js';
import {word} from '../categories/encoding.js';
import {type Effect, effect, type Factor, NEEDED, ONE, type Scene} from './effect.js';

const SAMPLING = {
  fillMode: 'reflect' as 'reflect' | 'constant' | 'wrap' | 'nearest',
  fillValue: 0,
  interpolation: 'bilinear' as 'bilinear' | 'nearest',
};

/** An effect that reads each pixel from `[a, b, c, d]` times its place, about the centre, plus a shift. */
function warp<Settings>(
  defaults: Settings,
  draw: (settings: Settings, scene: Scene) => number[],
): Effect<Settings & typeof SAMPLING> {
  return effect({...defaults, ...SAMPLING}, (images, settings, scene) => {
    const [x, y] = [(scene.width - 1) / 2, (scene.height - 1) / 2];
    const transforms = scene.each([8], () => {
      const [a, b, c, d, right = 0, down = 0] = draw(settings, scene);
      return [a, b, x - a * x - b * y + right, c, d, y - c * x - d * y + down, 0, 0];
    });
    return transform(
      images,
      transforms as Tensor2D,
      settings.interpolation,
      settings.fillMode,
      settings.fillValue,
    );
  });
}

export const WARPS = {
  RandomFlip: effect(
    {mode: 'horizontalAndVertical' as 'horizontal' | 'vertical' | 'horizontalAndVertical'},
    (images, {mode}, {each, within}) => {
      const axes = {horizontal: [2], vertical: [1], horizontalAndVertical: [2, 1]};
      return axes[word('horizontalAndVertical', 'horizontal', 'vertical').read(mode, 'mode')].reduce(
        (x: Tensor, axis) =>
          where(
            greater(
              each(ONE, () => within(1)),
              0,
            ),
            reverse(x, axis),
            x,
          ),
        images,
      );
    },
  ),
  RandomRotation: warp({factor: NEEDED}, ({factor}, {within}) => {
    const angle = 2 * Math.PI * within(factor);
    return [Math.cos(angle), -Math.sin(angle), Math.sin(angle), Math.cos(angle)];
  }),
  RandomZoom: warp(
    {heightFactor: NEEDED, widthFactor: null as Factor | null},
    ({heightFactor, widthFactor}, {within}) => {
      const tall = 1 + within(heightFactor);
      return [widthFactor == null ? tall : 1 + within(widthFactor), 0, 0, tall];
    },
  ),
  RandomTranslation: warp(
    {heightFactor: NEEDED, widthFactor: NEEDED},
    ({heightFactor, widthFactor}, {within, height, width}) => [
      1,
      0,
      0,
      1,
      -width * within(widthFactor),
      -height * within(heightFactor),
    ],
  ),
  RandomShear: warp(
    {xFactor: 0 as Factor, yFactor: 0 as Factor},
    ({xFactor, yFactor}, {within, height, width}) => {
      const sign = Math.sign(within(1));
      const [across, down] = [xFactor, yFactor].map((factor) => sign * within(factor, 0));
      return [1, across, down, 1, (across * (height - 1)) / 2, (down * (width - 1)) / 2];
    },
  ),
};

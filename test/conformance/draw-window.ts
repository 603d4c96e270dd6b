import {slideWindow, type WindowAttrs} from '../../src/contracts/geometry/window.js';
import type {Draw} from './draw.js';

export const TAME = {low: -2, high: 2, awkward: false};

/** A count of channels: often 1 or 3, sometimes more than a SIMD tile, and now and then none. */
export function drawChannels(draw: Draw) {
  if (draw.smooth) return draw.int(1, 2);
  return draw.chance(0.03) ? 0 : draw.pick([1, 1, 2, 3, 3, 4, 5, 8, 11, 16, 21, 37]);
}

/** An input shape, a filter size and attributes that fit each other, and the shape of the output for some channels. */
export function drawWindow(draw: Draw, rank: number, {dilated = true, formats = true} = {}) {
  const axes = (low: number, high: number) => Array.from({length: rank}, () => draw.int(low, high));
  const oneOrEach = (low: number, high: number) => (draw.chance() ? draw.int(low, high) : axes(low, high));
  const small = draw.smooth || rank === 3;
  const filter = draw.chance(0.3) ? new Array(rank).fill(draw.int(1, small ? 2 : 3)) : axes(1, small ? 2 : 4);
  const dilations = dilated && draw.chance(0.3) ? axes(1, small ? 2 : 3) : undefined;
  const input = filter.map(
    (size, axis) => (size - 1) * (dilations?.[axis] ?? 1) + draw.int(1, small ? 3 : 9),
  );
  const channelsFirst = formats && draw.chance(0.25);
  const arrange = <T>(batch: T, spatial: T[], channels: T) =>
    channelsFirst ? [batch, channels, ...spatial] : [batch, ...spatial, channels];
  const explicit = arrange(
    [0, 0],
    input.map(() => [draw.int(0, 2), draw.int(0, 2)]),
    [0, 0],
  );
  const pad = draw.pick<any>([
    'same',
    'same',
    'valid',
    draw.int(0, small ? 1 : 2),
    rank === 2 ? explicit : 'valid',
  ]);
  const letters = 'DHW'.slice(-rank);
  const attrs = {
    strides: draw.chance(0.4) ? 1 : oneOrEach(1, 3),
    pad,
    ...(dilated && {dilations: dilations ?? 1}),
    ...(formats && {dataFormat: channelsFirst ? `NC${letters}` : `N${letters}C`}),
    ...(typeof pad !== 'string' && draw.chance() && {dimRoundingMode: draw.pick(['floor', 'round', 'ceil'])}),
  } as WindowAttrs;
  // With 'same', a filter may be larger than the input.
  if (pad === 'same' && draw.chance(0.2)) input[draw.int(0, rank - 1)] = 1;
  const channels = drawChannels(draw);
  const inShape = arrange(!draw.smooth && draw.chance(0.03) ? 0 : draw.int(1, 2), input, channels);
  const outShape = (outChannels = channels) => slideWindow(inShape, filter, attrs, outChannels).outShape;
  return {inShape, filter, channels, attrs, outShape};
}

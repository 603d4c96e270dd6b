import type {HostResult} from '../../../core/kernel-forms.js';
import {checkShape} from '../../../core/shapes.js';
import * as contracts from '../../../contracts/suppression.js';
import {implementHost} from '../forms.js';
import {suppress} from '../loops/suppression.js';

function indicesOf(kept: {index: number}[], length = kept.length): HostResult {
  const values = new Int32Array(checkShape([length]));
  values.set(kept.map(({index}) => index));
  return {shape: [length], dtype: 'int32', values};
}

export const nonMaxSuppressionV3Kernel = implementHost(
  contracts.NonMaxSuppressionV3,
  ({boxes, scores}, attrs) => indicesOf(suppress(boxes.values, scores.values, attrs)),
);

export const nonMaxSuppressionV4Kernel = implementHost(
  contracts.NonMaxSuppressionV4,
  ({boxes, scores}, attrs) => {
    const kept = suppress(boxes.values, scores.values, attrs);
    return [
      indicesOf(kept, attrs.padToMaxOutputSize ? attrs.maxOutputSize : kept.length),
      {shape: [], dtype: 'int32', values: Int32Array.of(kept.length)},
    ];
  },
);

export const nonMaxSuppressionV5Kernel = implementHost(
  contracts.NonMaxSuppressionV5,
  ({boxes, scores}, attrs) => {
    const kept = suppress(boxes.values, scores.values, attrs);
    return [
      indicesOf(kept),
      {shape: [kept.length], dtype: 'float32', values: Float32Array.from(kept, ({score}) => score)},
    ];
  },
);

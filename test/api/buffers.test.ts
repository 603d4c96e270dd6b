import * as tf from 'tenonjs';
import {expect, it} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';

const tfjs = await loadTfjs('cpu');

function outcome(action: () => unknown) {
  try {
    return action();
  } catch {
    return 'refused';
  }
}

it.each([undefined, null])('a buffer whose dtype is %s holds floats', (dtype) => {
  const buffer = new tf.TensorBuffer([1, 2], dtype);
  buffer.set(1.5, 0, 1);
  expect(buffer.toTensor().arraySync()).toEqual([[0, 1.5]]);
});

it.each([[[3]], [[2, 3]], [[2, 2, 2]]])(
  'a buffer of shape %j takes the locations that TensorFlow.js takes',
  (shape) => {
    const coordinates = [-4, -1, 0, 1, 2, 3, 9, 0.5, NaN];
    const longer = (locations: number[][]) =>
      locations.flatMap((start) => coordinates.map((at) => [...start, at]));
    const locations = [[], ...longer([[]]), ...longer(longer([[]])), ...longer(longer(longer([[]])))];
    const observe = (library) =>
      locations.map((location) => {
        const buffer = library.buffer(shape);
        buffer.values.forEach((_, index) => (buffer.values[index] = index + 1));
        return [
          location,
          outcome(() => buffer.get(...location)),
          outcome(() => (buffer.set(-7, ...location), [...buffer.values])),
        ];
      });
    expect(observe(tf)).toEqual(observe(tfjs));
    expect(tf.buffer(shape).indexToLoc(11)).toEqual(tfjs.buffer(shape).indexToLoc(11));
  },
);

import {type CaseMaker, type DataType, REAL} from '../draw.js';
import {binaryCase} from '../elementwise-cases.js';

const NUMBERS: DataType[] = [...REAL, 'complex64'];
const BY_POSITIVE = {a: {}, b: {low: 0.5}};
// Every quotient lies between 2 and 3, so no small step crosses a jump.
const BETWEEN_JUMPS = {a: {low: 7.1, high: 8.9}, b: {low: 3, high: 3.5}};

export const Add = binaryCase(NUMBERS);
export const Sub = binaryCase(NUMBERS);
export const Multiply = binaryCase(NUMBERS);
export const RealDiv = binaryCase(NUMBERS, BY_POSITIVE);
export const FloorDiv = binaryCase(REAL, BETWEEN_JUMPS);
export const Mod = binaryCase(REAL, BETWEEN_JUMPS);
export const Pow = binaryCase(REAL, {a: {low: 0.5, high: 2}, b: {}});
export const Atan2 = binaryCase();
export const Maximum = binaryCase();
export const Minimum = binaryCase();
export const SquaredDifference = binaryCase();
export const BitwiseAnd = binaryCase(['int32']);

export const AddN: CaseMaker = (draw) => {
  const [shape, dtype] = [draw.shape(), draw.dtype(NUMBERS)];
  return {inputs: Array.from({length: draw.int(1, 4)}, () => draw.tensor(shape, dtype))};
};

export const Cast: CaseMaker = (draw) => ({
  inputs: {x: draw.tensor(draw.shape(), draw.dtype(NUMBERS))},
  attrs: {dtype: draw.dtype(NUMBERS)},
});

import {type CaseMaker, type DataType, NUMERIC} from '../draw.js';

const scan =
  (dtypes: DataType[]): CaseMaker =>
  (draw) => {
    const x = draw.tensor(draw.shape(1), draw.dtype(dtypes), {low: -2, high: 2});
    return {
      inputs: {x},
      attrs: {axis: draw.axis(x.shape.length), exclusive: draw.chance(), reverse: draw.chance()},
    };
  };

export const Cumsum = scan([...NUMERIC, 'complex64']);
export const Cumprod = scan(NUMERIC);

import {type CaseMaker, type DataType, NUMERIC, REAL} from '../draw.js';

const reduction =
  (dtypes: DataType[], axisName = 'axis', range?: {low: number; high: number}): CaseMaker =>
  (draw) => {
    const dtype = draw.dtype(dtypes);
    const x = draw.tensor(draw.shape(), dtype, dtype === 'float32' ? range : undefined);
    // Evenly drawn booleans would settle nearly every lane within its first few elements.
    const usual = draw.int(0, 1);
    if (dtype === 'bool') x.values = x.values.map(() => (draw.chance(0.05) ? 1 - usual : usual));
    return {
      inputs: {x},
      attrs: {[axisName]: draw.axes(x.shape.length), keepDims: draw.chance()},
      tolerance: 3e-5,
    };
  };

const argReduction: CaseMaker = (draw) => {
  const x = draw.tensor(draw.shape(1, 6, {empty: false}), draw.dtype(NUMERIC));
  return {inputs: {x}, attrs: {axis: draw.axis(x.shape.length)}};
};

export const Sum = reduction([...NUMERIC, 'complex64']);
export const Mean = reduction(['float32', 'complex64']);
// Factors near 1, so that no order of multiplying overflows or underflows.
export const Prod = reduction(NUMERIC, 'axis', {low: 0.8, high: 1.2});
export const Min = reduction(REAL);
export const Max = reduction(REAL, 'reductionIndices');
export const All = reduction(['bool']);
export const Any = reduction(['bool']);
export const ArgMax = argReduction;
export const ArgMin = argReduction;

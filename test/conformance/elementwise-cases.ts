import {type CaseMaker, type DataType, type Draw, REAL} from './draw.js';

type Range = {low?: number; high?: number};

/** Calls with one input, `x`. Finite differences stay within `domain`; other draws also go outside it. */
export function unaryCase(
  domain: Range = {},
  dtypes = REAL,
  attrs?: (draw: Draw) => Record<string, number>,
): CaseMaker {
  return (draw) => ({
    inputs: {x: draw.tensor(draw.shape(), draw.dtype(dtypes), draw.smooth || draw.chance() ? domain : {})},
    attrs: attrs?.(draw),
  });
}

/** Calls with two inputs of one dtype that broadcast. */
export function binaryCase(
  dtypes: DataType[] = REAL,
  domains: Record<string, Range> = {a: {}, b: {}},
): CaseMaker {
  return (draw) => {
    const [shape, dtype] = [draw.shape(), draw.dtype(dtypes)];
    const inputs = Object.entries(domains).map(([name, domain]) => [
      name,
      draw.tensor(draw.broadcastable(shape), dtype, draw.smooth ? domain : {}),
    ]);
    return {inputs: Object.fromEntries(inputs)};
  };
}

import type {CaseMaker} from '../draw.js';

export const DynamicQuantize: CaseMaker = (draw) => {
  // The range is 255 steps of a power of two, so that no backend rounds a level's quotient.
  const [step, below] = [2 ** draw.int(-6, 2), draw.pick([0, 100, 255])];
  const [low, high] = [-below * step, (255 - below) * step];
  const x = draw.tensor([draw.int(2, 4), ...draw.shape(0, 3, {empty: false})], 'float32', {
    low,
    high,
    awkward: false,
  });
  x.values.splice(0, 2, low, high);
  return {inputs: {x}};
};

export const IntegerMatMul: CaseMaker = (draw) => {
  const [isSignedA, isSignedB, transposeB] = [draw.chance(), draw.chance(), draw.chance(0.3)];
  const [depth, columns] = [4 * draw.int(1, 12), draw.int(1, draw.pick([3, 90]))];
  // The ends of the range are where a sum of pairs would saturate.
  const isExtreme = draw.chance(0.3);
  const levels = (shape: number[], isSigned: boolean) => {
    const [low, high] = isSigned ? [-128, 127] : [0, 255];
    const data = draw.tensor(shape, 'int32', {low, high, awkward: false});
    return isExtreme ? {...data, values: data.values.map(() => draw.pick([low, high]))} : data;
  };
  return {
    inputs: {
      a: levels([...draw.shape(0, 2), depth], isSignedA),
      b: levels(transposeB ? [columns, depth] : [depth, columns], isSignedB),
      aZero: draw.chance() ? levels([], isSignedA) : undefined,
      bZero: draw.chance() ? levels(draw.pick([[], [columns]]), isSignedB) : undefined,
    },
    attrs: {isSignedA, isSignedB, transposeB},
  };
};

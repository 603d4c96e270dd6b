import {TAME} from '../draw-window.js';
import {type CaseMaker, NUMERIC} from '../draw.js';

export const BatchMatMul: CaseMaker = (draw) => {
  const length = () =>
    draw.smooth ? draw.int(1, 3) : draw.chance(0.03) ? 0 : draw.int(1, draw.pick([2, 9, 35]));
  const [rows, depth, columns] = [length(), length(), length()];
  const batch = Array.from({length: draw.pick([0, 0, 1, 2, 3])}, () => draw.int(1, draw.smooth ? 2 : 3));
  const [transposeA, transposeB, dtype] = [draw.chance(0.3), draw.chance(0.3), draw.dtype(NUMERIC)];
  const matrices = (matrix: number[], transposed: boolean) =>
    draw.tensor([...draw.broadcastable(batch), ...(transposed ? matrix.reverse() : matrix)], dtype, {
      ...TAME,
      awkward: draw.chance(0.3),
    });
  const inputs = {a: matrices([rows, depth], transposeA), b: matrices([depth, columns], transposeB)};
  return {inputs, attrs: {transposeA, transposeB}, tolerance: 1e-4};
};

export const Einsum: CaseMaker = (draw) => {
  const lengths = Object.fromEntries([...'ijkl'].map((label) => [label, draw.int(1, draw.smooth ? 2 : 4)]));
  const terms = Array.from({length: draw.int(1, 3)}, () =>
    Array.from({length: draw.int(0, 3)}, () => draw.pick([...'ijkl'])),
  );
  const output = draw.shuffle([...new Set(terms.flat())]).filter(() => draw.chance());
  const [batch, dtype] = [draw.chance(0.3) ? [2, 2] : [], draw.dtype(NUMERIC)];
  const show = (term: string[]) => (batch.length > 0 ? '...' : '') + term.join('');
  return {
    inputs: terms.map((term) =>
      draw.tensor([...draw.broadcastable(batch), ...term.map((label) => lengths[label])], dtype, TAME),
    ),
    attrs: {equation: `${terms.map(show)}->${show(output)}`},
    tolerance: 1e-4,
  };
};

export const MatrixBandPart: CaseMaker = (draw) => {
  const count = () => draw.tensor([], 'int32', {low: -1, high: 1, awkward: false});
  return {inputs: {input: draw.tensor(draw.shape(2, 4), draw.dtype()), numLower: count(), numUpper: count()}};
};

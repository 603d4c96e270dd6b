import {type CaseMaker, EVERY, REAL} from '../draw.js';
import {binaryCase, unaryCase} from '../elementwise-cases.js';

export const Equal = binaryCase(EVERY);
export const NotEqual = binaryCase(EVERY);
export const Less = binaryCase([...REAL, 'string']);
export const LessEqual = Less;
export const Greater = Less;
export const GreaterEqual = Less;
export const LogicalAnd = binaryCase(['bool']);
export const LogicalOr = binaryCase(['bool']);
export const LogicalXor = binaryCase(['bool']);
export const LogicalNot = unaryCase({}, ['bool']);
export const IsNan = unaryCase();
export const IsInf = unaryCase();
export const IsFinite = unaryCase();

export const Select: CaseMaker = (draw) => {
  const [shape, dtype] = [draw.shape(), draw.dtype(EVERY)];
  const operand = (type = dtype) => draw.tensor(draw.broadcastable(shape), type);
  return {inputs: {condition: operand('bool'), t: operand(), e: operand()}};
};

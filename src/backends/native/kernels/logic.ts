import {
  Equal,
  Greater,
  GreaterEqual,
  IsFinite,
  IsInf,
  IsNan,
  Less,
  LessEqual,
  LogicalAnd,
  LogicalNot,
  LogicalOr,
  LogicalXor,
  NotEqual,
  Select,
} from '../../../kernels/logic.js';
import {call} from '../eager.js';
import {binary, implement, NUMBERS, REALS, unary} from '../forms.js';

export const equalKernel = binary(Equal, REALS);
export const notEqualKernel = binary(NotEqual, REALS);
export const lessKernel = binary(Less, NUMBERS);
export const lessEqualKernel = binary(LessEqual, NUMBERS);
export const greaterKernel = binary(Greater, NUMBERS);
export const greaterEqualKernel = binary(GreaterEqual, NUMBERS);
export const logicalAndKernel = binary(LogicalAnd, ['bool']);
export const logicalOrKernel = binary(LogicalOr, ['bool']);
export const logicalXorKernel = binary(LogicalXor, ['bool'], 'NotEqual');
export const logicalNotKernel = unary(LogicalNot, ['bool']);
export const isNanKernel = unary(IsNan);
export const isInfKernel = unary(IsInf);
export const isFiniteKernel = unary(IsFinite);

export const selectKernel = implement(Select, REALS, ({condition, t, e}) =>
  call('SelectV2', [condition.handle, t.handle, e.handle]),
);

import type {Tensor} from '../../../core/tensor.js';
import {add, mul, sub} from '../../../ops/arithmetic.js';
import {Div} from '../../tensorflow/executors/arithmetic.js';
import {activated} from '../activating.js';
import type {Executor} from '../executor.js';

export {
  AddN as ADD_N,
  Atan2 as ATAN2,
  FloorDiv as FLOOR_DIV,
  FloorMod as FLOOR_MOD,
  Maximum as MAXIMUM,
  Minimum as MINIMUM,
  Pow as POW,
  SquaredDifference as SQUARED_DIFFERENCE,
} from '../../tensorflow/executors/arithmetic.js';
export {BitwiseXor as BITWISE_XOR, RightShift as RIGHT_SHIFT} from '../../tensorflow/executors/bitwise.js';
export {
  Equal as EQUAL,
  Greater as GREATER,
  GreaterEqual as GREATER_EQUAL,
  Less as LESS,
  LessEqual as LESS_EQUAL,
  LogicalAnd as LOGICAL_AND,
  LogicalNot as LOGICAL_NOT,
  LogicalOr as LOGICAL_OR,
  NotEqual as NOT_EQUAL,
  Select as SELECT,
  SelectV2 as SELECT_V2,
} from '../../tensorflow/executors/logic.js';
export {
  Abs as ABS,
  Ceil as CEIL,
  ComplexAbs as COMPLEX_ABS,
  Cos as COS,
  Exp as EXP,
  Floor as FLOOR,
  Imag as IMAG,
  Log as LOG,
  Neg as NEG,
  Real as REAL,
  Round as ROUND,
  Rsqrt as RSQRT,
  Sign as SIGN,
  Sin as SIN,
  Sqrt as SQRT,
  Square as SQUARE,
  Tanh as TANH,
} from '../../tensorflow/executors/math.js';

export const ADD: Executor = ([a, b], attrs) => activated(add(a, b), attrs);
export const SUB: Executor = ([a, b], attrs) => activated(sub(a, b), attrs);
export const MUL: Executor = ([a, b], attrs) => activated(mul(a, b), attrs);
export const DIV: Executor = (inputs, attrs, run, node) =>
  activated(Div(inputs, attrs as never, run, node as never) as Tensor, attrs);

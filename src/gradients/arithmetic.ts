import {Add} from '../core/contracts.js';
import {gradient} from '../core/gradient-registry.js';
import * as contracts from '../contracts/arithmetic.js';
import {add, div, floorDiv, mul, pow, sub} from '../ops/arithmetic.js';
import {zerosLike} from '../ops/filling.js';
import {equal, greater, greaterEqual, lessEqual, where} from '../ops/logic.js';
import {log, neg, square} from '../ops/math.js';
import {broadcastGradient} from './shared/broadcast-gradient.js';
import {conjugate} from './shared/conjugate.js';

export const addGradient = broadcastGradient(Add, {a: (dy) => dy, b: (dy) => dy});

export const addNGradient = gradient(contracts.AddN, (dy) => dy);

export const subGradient = broadcastGradient(contracts.Sub, {a: (dy) => dy, b: (dy) => neg(dy)});

export const multiplyGradient = broadcastGradient(contracts.Multiply, {
  a: (dy, {b}) => mul(dy, conjugate(b)),
  b: (dy, {a}) => mul(dy, conjugate(a)),
});

export const realDivGradient = broadcastGradient(contracts.RealDiv, {
  a: (dy, {b}) => div(dy, conjugate(b)),
  b: (dy, {b}, y) => neg(mul(dy, conjugate(div(y, b)))),
});

// For floats it is flat. For integers it is what `div` runs, so it has the gradient of a true division.
export const floorDivGradient = broadcastGradient(contracts.FloorDiv, {
  a: (dy, {b}) => (b.dtype === 'int32' ? div(dy, b) : zerosLike(dy)),
  b: (dy, {a, b}) => (b.dtype === 'int32' ? neg(div(mul(div(dy, b), a), b)) : zerosLike(dy)),
});

export const modGradient = broadcastGradient(contracts.Mod, {
  a: (dy) => dy,
  b: (dy, {a, b}) => neg(mul(dy, floorDiv(a, b))),
});

export const powGradient = broadcastGradient(contracts.Pow, {
  // x ** 0 is flat also at 0, where x ** -1 is infinite.
  a: (dy, {a, b}) => mul(dy, mul(b, pow(a, where(equal(b, 0), 0, sub(b, 1))))),
  b: (dy, {a}, y) => mul(dy, mul(y, log(where(greater(a, 0), a, 1)))),
});

export const atan2Gradient = broadcastGradient(contracts.Atan2, {
  a: (dy, {a, b}) => div(mul(dy, b), add(square(a), square(b))),
  b: (dy, {a, b}) => neg(div(mul(dy, a), add(square(a), square(b)))),
});

export const maximumGradient = broadcastGradient(contracts.Maximum, {
  a: (dy, {a, b}) => where(greaterEqual(a, b), dy, 0),
  b: (dy, {a, b}) => where(greaterEqual(a, b), 0, dy),
});

export const minimumGradient = broadcastGradient(contracts.Minimum, {
  a: (dy, {a, b}) => where(lessEqual(a, b), dy, 0),
  b: (dy, {a, b}) => where(lessEqual(a, b), 0, dy),
});

export const squaredDifferenceGradient = broadcastGradient(contracts.SquaredDifference, {
  a: (dy, {a, b}) => mul(dy, mul(sub(a, b), 2)),
  b: (dy, {a, b}) => mul(dy, mul(sub(b, a), 2)),
});

import {Add} from '../../../core/contracts.js';
import {
  AddN,
  Atan2,
  BitwiseAnd,
  FloorDiv,
  Maximum,
  Minimum,
  Mod,
  Multiply,
  Pow,
  RealDiv,
  SquaredDifference,
  Sub,
} from '../../../kernels/arithmetic.js';
import {call} from '../eager.js';
import {binary, FLOATS, implement, NUMBERS} from '../forms.js';

export const addKernel = implement(Add, NUMBERS, ({a, b}) => {
  // BiasAdd is several times faster than a broadcast.
  const isBias = a.shape.length > 1 && b.shape.length === 1 && a.shape.at(-1) === b.shape[0];
  return call(isBias ? 'BiasAdd' : 'AddV2', [a.handle, b.handle]);
});

export const addNKernel = implement(AddN, NUMBERS, (terms) =>
  call('AddN', [terms.map(({handle}) => handle)]),
);
export const multiplyKernel = binary(Multiply, NUMBERS, 'Mul');
export const bitwiseAndKernel = binary(BitwiseAnd, ['int32']);
export const subKernel = binary(Sub, NUMBERS);
export const maximumKernel = binary(Maximum, NUMBERS);
export const minimumKernel = binary(Minimum, NUMBERS);
export const squaredDifferenceKernel = binary(SquaredDifference, NUMBERS);

// TensorFlow refuses an integer division by zero and a negative integer power, for which Tenon has answers.
export const modKernel = binary(Mod, FLOATS, 'FloorMod');
export const realDivKernel = binary(RealDiv);
export const floorDivKernel = binary(FloorDiv);
export const powKernel = binary(Pow);
export const atan2Kernel = binary(Atan2);

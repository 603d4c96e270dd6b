import {Add} from '../../../core/contracts.js';
import {AddN, FloorDiv, Mod, Multiply, Pow} from '../../../contracts/arithmetic.js';
import {Round} from '../../../contracts/math.js';
import {call} from '../eager.js';
import {FLOATS, implement, implementNamesake, NUMBERS} from '../forms.js';

export const addKernel = implement(Add, NUMBERS, ({a, b}) => {
  // BiasAdd is several times faster than a broadcast.
  const isBias = a.shape.length > 1 && b.shape.length === 1 && a.shape.at(-1) === b.shape[0];
  return call(isBias ? 'BiasAdd' : 'AddV2', [a.handle, b.handle]);
});

export const addNKernel = implement(AddN, NUMBERS, (terms) =>
  call('AddN', [terms.map(({handle}) => handle)]),
);
export const multiplyKernel = implementNamesake(Multiply, NUMBERS, 'Mul');

// TensorFlow refuses an integer division by zero and a negative integer power, for which Tenon has answers.
export const modKernel = implementNamesake(Mod, FLOATS, 'FloorMod');
export const floorDivKernel = implementNamesake(FloorDiv, FLOATS);
export const powKernel = implementNamesake(Pow, FLOATS);

// Its Round gives zeros for integers.
export const roundKernel = implementNamesake(Round, FLOATS);

// Each export becomes a method of `Tensor`, which passes the tensor as the op's first argument.
export {add} from '../ops/arithmetic.js';
export {onesLike, zerosLike} from '../ops/filling.js';
export {reverse, transpose} from '../ops/movement.js';

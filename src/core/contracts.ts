// The contracts that core itself runs. All others are in `contracts/`.
import {type Contract, kernel, like, type NoAttributes, type Role, type Traits} from './contract.js';
import {type DataType, isDataType} from './dtypes.js';
import {fail} from './errors.js';
import {broadcastShapes, resolveShape} from './shapes.js';
import type {TensorInfo} from './tensor-info.js';

export type UnaryInputs = {x: TensorInfo};
export type BinaryInputs = {a: TensorInfo; b: TensorInfo};

/** For `accepts`: the kernel takes every dtype. */
export const EVERY_DTYPE: DataType[] = ['string', 'complex64'];

/** Refuses what is not the name of a dtype. */
export function checkDataType(dtype: DataType): DataType {
  return isDataType(dtype) ? dtype : fail(`'${dtype}' is not a dtype.`);
}

/** An elementwise kernel of two broadcast inputs of one dtype. The output has that dtype unless one is given. */
export function binaryKernel(
  name: string,
  accepts?: DataType[],
  dtype?: DataType,
): Contract<BinaryInputs, NoAttributes> {
  return kernel<BinaryInputs>(
    name,
    ({a, b}) => {
      if (a.dtype !== b.dtype) fail(`the dtypes ${a.dtype} and ${b.dtype} differ.`);
      return {shape: broadcastShapes(a.shape, b.shape), dtype: dtype ?? a.dtype};
    },
    {elementwise: true, accepts},
  );
}

export const Identity = kernel<UnaryInputs>('Identity', ({x}) => like(x), {view: true, accepts: EVERY_DTYPE});

export const Reshape = kernel<UnaryInputs, {shape: number[]}>(
  'Reshape',
  ({x}, {shape}) => ({shape: resolveShape(shape, x.shape), dtype: x.dtype}),
  {view: true, accepts: EVERY_DTYPE},
);

export const Cast = kernel<UnaryInputs, {dtype: DataType}>(
  'Cast',
  ({x}, {dtype}) => {
    if ((x.dtype === 'string') !== (dtype === 'string')) fail(`${x.dtype} cannot be cast to ${dtype}.`);
    return like(x, checkDataType(dtype));
  },
  {elementwise: true, accepts: EVERY_DTYPE},
);

/** The contract with a part to play in the compiler's rewrites. */
export function withRole<C extends Traits>(role: Role, contract: C): C {
  return {...contract, role};
}

export const Add = withRole('add', binaryKernel('Add', ['complex64']));

export const Fill = kernel<Record<never, never>, {shape: number[]; value: number | string; dtype?: DataType}>(
  'Fill',
  (_, {shape, value, dtype}) => {
    const isText = typeof value === 'string';
    if (dtype && isText !== (dtype === 'string'))
      fail(`a ${dtype} tensor cannot hold ${JSON.stringify(value)}.`);
    return {
      shape,
      dtype: checkDataType(dtype ?? (isText ? 'string' : typeof value === 'boolean' ? 'bool' : 'float32')),
    };
  },
  {shapeOnly: true},
);

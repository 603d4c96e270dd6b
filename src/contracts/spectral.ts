import {type Contract, kernel, like, type NoAttributes} from '../core/contract.js';
import {fail} from '../core/errors.js';
import type {TensorInfo} from '../core/types.js';
import {requireDataType} from './checks.js';

function transformKernel(name: string): Contract<{input: TensorInfo}, NoAttributes> {
  return kernel<{input: TensorInfo}>(
    name,
    ({input}) => {
      requireDataType('complex64', {input});
      return input.shape.length > 0 ? like(input) : fail('a scalar has no axis to transform.');
    },
    {accepts: ['complex64']},
  );
}

export const FFT = transformKernel('FFT');

export const IFFT = transformKernel('IFFT');

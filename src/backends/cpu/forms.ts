import type {AnyContract, Contract, Each} from '../../core/contract.js';
import {type TypedArray, zeroValues} from '../../core/dtypes.js';
import {
  type Composite,
  compositeKernel,
  type Constant,
  constantKernel,
  type Filling,
  fillingKernel,
  type HostConfig,
  hostKernel,
  type HostResult,
  type HostTensor,
  type Mapping,
  viewKernel,
} from '../../core/kernel-forms.js';
import type {KernelConfig} from '../../core/kernel-registry.js';
import {sizeOf} from '../../core/shapes.js';
import type {Spec} from '../../core/types.js';

/** A kernel that fills outputs made for it, which start as zeros. */
export function implement<I, A, Many extends boolean>(
  contract: Contract<I, A, Many>,
  fill: NoInfer<Filling<I, A, Many, HostTensor>>,
): HostConfig {
  const config = fillingKernel('cpu', contract, fill);
  return {
    ...config,
    contract,
    onHost(inputs, attrs, specs): HostResult[] {
      const outputs = (specs as Spec[]).map(({shape, dtype}) => ({
        shape,
        dtype,
        values: zeroValues(dtype, sizeOf(shape)) as TypedArray,
      }));
      if (outputs.some(({values}) => values.length > 0)) config.body(inputs, attrs, outputs);
      return outputs;
    },
  };
}

/** A kernel that makes its own outputs, as it must if their shapes are `dynamic`. */
export function implementHost<I, A, Many extends boolean>(
  contract: Contract<I, A, Many>,
  map: NoInfer<Mapping<I, A, Many>>,
): HostConfig {
  return hostKernel('cpu', {
    contract,
    onHost: (inputs, attrs) => [map(inputs as Each<I, HostTensor>, attrs as A)].flat() as HostResult[],
  });
}

/** A kernel whose output shares its input's buffer. */
export function implementView(contract: AnyContract): KernelConfig {
  return viewKernel('cpu', contract);
}

/** A kernel whose output has one value throughout. */
export function implementFill<I, A>(
  contract: Contract<I, A>,
  valueFor: (attrs: A) => number | string,
): KernelConfig & Constant {
  return constantKernel('cpu', {contract, valueFor} as Constant, ({values, dtype}: HostTensor, value) => {
    if (!Object.is(value, 0)) values.fill(dtype === 'bool' ? Number(value !== 0) : value);
  });
}

/** A kernel made of other kernels. */
export function implementComposite<I, A, Many extends boolean>(
  contract: Contract<I, A, Many>,
  composite: NoInfer<Composite<I, A, Many>>,
): KernelConfig {
  return compositeKernel('cpu', contract, composite);
}

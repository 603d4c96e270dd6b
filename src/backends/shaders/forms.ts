// The configs made here name no backend. Each backend's `kernels/all.ts` gives them its name.
import {chainOf} from '../../compiler/fusion.js';
import {type Attributes, type Contract, listInputs, mapInputs} from '../../core/contract.js';
import {type TypedArray, zeroValues} from '../../core/dtypes.js';
import {flag} from '../../core/flags.js';
import {
  type Composite,
  compositeKernel,
  type Constant,
  constantKernel,
  type Filling,
  fillingKernel,
  type HostConfig,
  hostKernel,
  type HostTensor,
  withBoxedKernel,
} from '../../core/kernel-forms.js';
import type {KernelConfig} from '../../core/kernel-registry.js';
import type {Formula} from '../../formulas/expression.js';
import {hostValues, type Operand} from './operand.js';
import {HOST_THRESHOLD} from './registration.js';
import {computeChain} from './routines/elementwise.js';

export const UNNAMED = '';

/** A kernel that fills its outputs by dispatching shaders. */
export function implement<I, A, Many extends boolean>(
  contract: Contract<I, A, Many>,
  body: NoInfer<Filling<I, A, Many, Operand>>,
): KernelConfig {
  return fillingKernel(UNNAMED, contract, body);
}

function asHostTensor(operand: Operand): HostTensor {
  const {shape, dtype, block} = operand;
  return {
    shape,
    dtype,
    values: hostValues(operand) ?? (zeroValues(dtype, block.size) as TypedArray).fill(block.fill ?? 0),
  };
}

/**
 * Like `implement`, but the cpu kernel's loops take strings, complex numbers, and small tensors that the host has.
 * Shapes and indices are such, and reading them back from the GPU would stall it.
 */
export function implementBeside<I, A, Many extends boolean>(
  contract: Contract<I, A, Many>,
  cpuKernel: HostConfig,
  body: NoInfer<Filling<I, A, Many, Operand>>,
): KernelConfig {
  const config = implement(contract, (inputs, attrs, out) => {
    const limit = flag('GPU_HOST_THRESHOLD', HOST_THRESHOLD);
    const operands = inputs as Record<string, Operand>;
    const outputs: Operand[] = [out].flat();
    const isSmall =
      outputs.every(({block, epilogue}) => block.size < limit && !epilogue) &&
      listInputs(operands).every(
        ({block}) => block.size < limit && (block.values ?? block.fill) !== undefined,
      );
    if (!isSmall) return body(inputs, attrs, out);
    const results = cpuKernel.onHost(mapInputs(operands, asHostTensor), attrs as Attributes, outputs);
    results.forEach(({values}, index) => (outputs[index].block.values = values));
  });
  return withBoxedKernel(config, implementHost(cpuKernel));
}

/** An elementwise kernel, in whose config the compiler finds the formula to fuse. */
export function implementFormula(formula: Formula, cpuKernel: HostConfig): KernelConfig & {formula: Formula} {
  const contract = formula.contract as Contract<Record<string, unknown>, Attributes>;
  const config = implementBeside(contract, cpuKernel, (inputs, attrs, out) =>
    computeChain(chainOf(formula, inputs, attrs, out.dtype), out),
  );
  return {...config, formula, fusion: 'member'};
}

/** Marks a kernel that applies `out.epilogue`, so that the compiler fuses what follows into it. */
export function withEpilogue(config: KernelConfig): KernelConfig {
  return {...config, fusion: 'head'};
}

/** A kernel that downloads its inputs and runs a cpu kernel's loops. */
export function implementHost(cpuKernel: HostConfig): KernelConfig {
  return hostKernel(UNNAMED, cpuKernel);
}

/** A kernel whose output has one value throughout, which is all that is stored of it. */
export function implementFill(cpuKernel: Constant): KernelConfig {
  return constantKernel(UNNAMED, cpuKernel, ({block, dtype}: Operand, value) => {
    block.fill = dtype === 'bool' ? Number(value !== 0) : value;
  });
}

/** A kernel made of other kernels. */
export function implementComposite<I, A, Many extends boolean>(
  contract: Contract<I, A, Many>,
  composite: NoInfer<Composite<I, A, Many>>,
): KernelConfig {
  return compositeKernel(UNNAMED, contract, composite);
}

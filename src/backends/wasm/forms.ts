import {type Contract, dynamic} from '../../core/contract.js';
import {
  type Composite,
  compositeKernel,
  type Constant,
  constantKernel,
  type Filling,
  type FillingConfig,
  fillingKernel,
  type HostConfig,
  hostKernel,
} from '../../core/kernel-forms.js';
import type {KernelConfig} from '../../core/kernel-registry.js';
import {checkLimit, sizeOf} from '../../core/shapes.js';
import type {Launcher, Operand} from './launch.js';
import {fill} from './loops/fill.js';

/** The config of a kernel whose body launches routines. */
export type LaunchingConfig = FillingConfig<Operand, Launcher>;

/** A kernel that fills its outputs by launching routines. */
export function implement<I, A, Many extends boolean>(
  contract: Contract<I, A, Many>,
  body: NoInfer<Filling<I, A, Many, Operand, Launcher>>,
): LaunchingConfig {
  return fillingKernel('wasm', contract, body);
}

/** Marks a kernel that applies `out.epilogue`, so that the compiler fuses what follows into it. */
export function withEpilogue(config: LaunchingConfig): LaunchingConfig {
  return {...config, fusion: 'head'};
}

/** A kernel that runs a cpu kernel's loops over views of wasm memory. */
export function implementHost({contract, onHost}: HostConfig): HostConfig {
  return hostKernel('wasm', {
    contract,
    onHost(inputs, attrs, outputs) {
      // An output of 4 GiB would be filled on the host, and then fit no wasm memory.
      for (const {shape} of outputs === dynamic ? [] : outputs)
        checkLimit(sizeOf(shape), 'elements', 2 ** 30);
      return onHost(inputs, attrs, outputs);
    },
  });
}

/** A kernel whose output has one value throughout. */
export function implementFill(cpuKernel: Constant): KernelConfig {
  return constantKernel('wasm', cpuKernel, (out: Operand, value, launcher: Launcher) =>
    fill(launcher, out, value),
  );
}

/** A kernel made of other kernels. */
export function implementComposite<I, A, Many extends boolean>(
  contract: Contract<I, A, Many>,
  composite: NoInfer<Composite<I, A, Many>>,
): KernelConfig {
  return compositeKernel('wasm', contract, composite);
}

import {type AnyContract, type Attributes, type Inputs, listInputs} from '../core/contract.js';
import {launchKernel} from '../core/dispatch.js';
import type {Tensor} from '../core/tensor.js';
import type {TensorInfo} from '../core/types.js';
import {describeAttributes, peek} from './calls.js';
import {MAX_COPIED_SIZE, weightOf} from './weight-store.js';

/** Runs a call on constants. What it makes of a large one is a fold in the store, so all programs share the result. */
export function launchOnConstants(
  {name, view}: AnyContract,
  inputs: Inputs<Tensor>,
  attrs: Attributes,
): TensorInfo | TensorInfo[] {
  const given = listInputs(inputs);
  const isLarge = ({size}: Tensor): boolean => size > MAX_COPIED_SIZE;
  const large = given.find(isLarge);
  const launch = (): TensorInfo | TensorInfo[] => launchKernel(name, inputs, attrs);
  if (view || !large || given.some(({isDisposed}) => isDisposed)) return launch();
  // Small operands are made anew by each trace, so they go by their values.
  const operands = given.map(
    (x) => `${x.dtype} ${x.shape} ${isLarge(x) ? weightOf(x.dataId).id : describeAttributes([...peek(x)])}`,
  );
  return weightOf(large.dataId).fold(
    `${name} ${Object.keys(inputs)} ${operands} ${describeAttributes(attrs)}`,
    launch,
  );
}

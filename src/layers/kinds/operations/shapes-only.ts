import {ownKernelOf} from '../../../compiler/calls.js';
import {Untraceable} from '../../../compiler/untraceable.js';
import {KernelBackend} from '../../../core/backend.js';
import {dynamic, outputsOf} from '../../../core/contract.js';
import {scoped} from '../../../core/scopes.js';
import {state} from '../../../core/state.js';
import {Tensor} from '../../../core/tensor.js';

/** Holds tensors that have no values. */
class Nowhere extends KernelBackend {
  override readSync(): never {
    throw new Untraceable('the tensor has no values.');
  }

  override incRef(): void {
    // There is nothing to free.
  }

  override disposeData(): boolean {
    return true;
  }
}

/** Runs ops by their shape rules alone, so that large shapes cost nothing. Where that cannot be done, they run in full. */
export function withoutValues<T>(action: () => T): T {
  const [outer, owner] = [state.launch, new Nowhere()];
  state.launch = (kernelName, inputs, attrs) => {
    const contract = ownKernelOf(kernelName)?.contract;
    const specs = contract ? outputsOf(contract, inputs, attrs) : dynamic;
    if (specs === dynamic) throw new Untraceable(`the shapes that ${kernelName} gives are not known.`);
    const outputs = specs.map(({shape, dtype}) => new Tensor([...shape], dtype, {owner}));
    return contract?.many ? outputs : outputs[0];
  };
  try {
    return scoped(action);
  } catch (error) {
    if (!(error instanceof Untraceable)) throw error;
  } finally {
    state.launch = outer;
  }
  return scoped(action);
}

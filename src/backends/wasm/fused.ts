import {fusedEpilogue} from '../../compiler/fused-epilogue.js';
import type {Attributes} from '../../core/contract.js';
import type {Composite} from '../../core/kernel-forms.js';
import type {Fused, FusedAttrs, FusedInputs} from '../../contracts/fused.js';
import {implement, implementComposite, type LaunchingConfig} from './forms.js';
import type {Operand} from './launch.js';

/** A fused kernel as its product's kernel with an epilogue. The compiler sees its parts instead, and fuses more. */
export function implementFused<I, A>(
  contract: Fused<I, A>,
  product: LaunchingConfig,
  parts: NoInfer<Composite<I & FusedInputs, A & FusedAttrs, false>>,
): LaunchingConfig {
  const config = implement(contract, (inputs, attrs, out, launcher) => {
    const epilogue = fusedEpilogue(inputs, attrs, out);
    product.body(inputs as Record<string, Operand>, attrs as Attributes, [{...out, epilogue}], launcher);
  });
  return {...config, expand: implementComposite(contract, parts).expand};
}

import {fail} from '../../core/errors.js';
import type {Tensor} from '../../core/tensor.js';
import {add} from '../../ops/arithmetic.js';
import {einsum} from '../../ops/einsum.js';
import {activate, activation} from '../activations/activation.js';
import {BuiltIn, factory, withOptions} from '../engine/built-in.js';
import {list, maybe, positive, text} from '../engine/options.js';
import type {Shape} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import {GlorotUniform, Zeros} from '../weights/initializers.js';
import {regularizer} from '../weights/regularizers.js';
import {weightOptions} from '../weights/weight-options.js';

/** A dense layer whose product is an equation such as 'abc,cde->abde'. */
export class EinsumDense extends withOptions(BuiltIn, () => ({
  equation: text,
  /** Keras's `output_shape`: the output without its batch axis or what `...` stands for. */
  outputFeatures: list(maybe(positive)),
  biasAxes: maybe(text),
  activation: activation(),
  ...weightOptions('kernel', GlorotUniform),
  ...weightOptions('bias', Zeros),
  activityRegularizer: regularizer,
})) {
  static override className = 'EinsumDense';
  kernel!: LayerVariable;
  bias: LayerVariable | null = null;

  /** The subscripts of the input, the kernel and the output, with letters in place of `...`, and each one's length. */
  private spelt(shape: Shape): {terms: string[][]; lengthsOf: (letters: string[]) => Shape} {
    const parts = /^([a-z.]+),([a-z]+)->([a-z.]+)$/i.exec(this.equation.replaceAll(' ', ''))?.slice(1);
    if (!parts) fail(`the equation '${this.equation}' is not of the form 'ab,bc->ac'.`);
    const spare = [...'zyxwvutsrqponmlkjihgfedcba'].filter((letter) => !this.equation.includes(letter));
    const elided = spare.slice(0, Math.max(0, shape.length - parts[0].replace('...', '').length)).join('');
    const terms = parts.map((part) => [...part.replace('...', elided)]);
    if (terms[0].length !== shape.length)
      fail(`the equation '${this.equation}' does not fit an input of rank ${shape.length}.`);
    const named = [...parts[2].replace('...', '')].slice(-this.outputFeatures.length);
    const lengthOf = (letter: string): number | null =>
      shape[terms[0].indexOf(letter)] ?? this.outputFeatures[named.indexOf(letter)] ?? null;
    return {terms, lengthsOf: (letters) => letters.map(lengthOf)};
  }

  protected override buildFor(shape: Shape): void {
    const {
      terms: [, kernel, output],
      lengthsOf,
    } = this.spelt(shape);
    const {biasAxes} = this;
    this.kernel = this.addConfiguredWeight('kernel', lengthsOf(kernel));
    if (!biasAxes) return;
    const spanned = output.slice(output.findIndex((letter) => biasAxes.includes(letter)));
    this.bias = this.addConfiguredWeight(
      'bias',
      lengthsOf(spanned).map((length, axis) => (biasAxes.includes(spanned[axis]) ? length : 1)),
    );
  }

  protected override outputShapeFor(shape: Shape): Shape {
    const {terms, lengthsOf} = this.spelt(shape);
    return lengthsOf(terms[2]);
  }

  protected override forward(x: Tensor): Tensor {
    const [input, kernel, output] = this.spelt(x.shape).terms.map((letters) => letters.join(''));
    const product = einsum(`${input},${kernel}->${output}`, x, this.kernel.read());
    return activate(this.activation, this.bias ? add(product, this.bias.read()) : product);
  }
}

/** A dense layer whose product is an equation such as 'abc,cde->abde'. */
export const einsumDense = factory(EinsumDense);

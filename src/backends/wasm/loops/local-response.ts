import {sizeOf} from '../../../core/shapes.js';
import {powFormula} from '../../../formulas/arithmetic.js';
import {input} from '../../../formulas/expression.js';
import type {ResponseAttrs} from '../../../contracts/normalization.js';
import {plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {floats, multiplyAdd} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import type {Pointer} from '../../../codegen/pointer.js';
import {renderFormulas} from '../../../codegen/render-formula.js';
import type {Address, Float, Launcher, Operand, Routine} from '../launch.js';

const {add, mul, div, sqrt} = floats;

type Response = {x: Address; dy?: Address; out: Address; channels: number; radius: number; numbers: Float[]};

/** `norm ** -beta`. The usual betas, which the variant holds, need only roots. */
function factorOf(fn: FunctionBuilder, norm: Expr, exponent: Expr, beta: number | null): Expr {
  if (beta === 0.5) return div(fn.floats(1), sqrt(norm));
  if (beta === 0.75) return div(sqrt(sqrt(norm)), norm);
  const power = powFormula.build({a: input(0, 'float'), b: input(1, 'float')}, 'float32');
  return renderFormulas(fn, [power], (index) => (index === 0 ? norm : exponent))[0];
}

/** A task is a pixel. The workspace holds two lists over its channels, with zeros on both sides. */
const emitResponse: Routine<Response, number | null> = (
  fn,
  {channels, radius, numbers, ...tensors},
  beta,
) => {
  const [bias, alpha, exponent] = numbers;
  const length = fn.let(plus(channels, times(2, radius), fn.lanes));
  const [squares, shares] = [0, length].map((start) => fn.cursor(fn.workspace.at(start)));
  fn.vectors(times(2, length), (at, lanes) => fn.workspace.at(at).store(fn.floats(0), lanes));
  const sumNearby = (list: Pointer, channel: Dim): Expr => {
    const [sum, near] = [fn.variable(fn.floats(0)), fn.cursor(list.at(channel))];
    fn.sweep(near, fn.let(plus(times(2, radius), 1)), 1, () => sum.set(add(sum, near.load())));
    return sum;
  };
  fn.tasks((pixel) => {
    const [x, out] = [tensors.x, tensors.out].map((tensor) => fn.cursor(tensor.at(times(pixel, channels))));
    const dy = tensors.dy?.at(fn.let(times(pixel, channels)));
    const eachVector = (body: (value: Expr, channel: Dim, lanes: Dim) => void): void =>
      fn.vectors(channels, (channel, lanes) => body(fn.let(x.at(channel).load(lanes)), channel, lanes));
    eachVector((value, channel, lanes) => squares.at(plus(radius, channel)).store(mul(value, value), lanes));
    eachVector((value, channel, lanes) => {
      const norm = fn.let(multiplyAdd(alpha, sumNearby(squares, channel), bias));
      const result = fn.let(mul(dy?.at(channel).load(lanes) ?? value, factorOf(fn, norm, exponent, beta)));
      out.at(channel).store(result, lanes);
      if (dy) shares.at(plus(radius, channel)).store(div(mul(result, value), norm), lanes);
    });
    if (!dy) return;
    eachVector((value, channel, lanes) => {
      const slope = mul(mul(alpha, add(exponent, exponent)), value);
      out
        .at(channel)
        .store(multiplyAdd(slope, sumNearby(shares, channel), out.at(channel).load(lanes)), lanes);
    });
  });
};

/** Local response normalization or, with `dy`, its gradient. */
export function localResponse(
  launcher: Launcher,
  x: Operand,
  dy: Operand | undefined,
  {depthRadius, bias, alpha, beta}: ResponseAttrs,
  out: Operand,
): void {
  const [size, channels] = [sizeOf(x.shape), x.shape[3]];
  const radius = Math.min(depthRadius, channels);
  launcher.launch(
    emitResponse,
    beta === 0.5 || beta === 0.75 ? beta : null,
    {x, dy, out, channels, radius, numbers: [bias, alpha, -beta].map((float) => ({float}))},
    {
      tasks: size / channels,
      cost: size * (4 * radius + 30),
      workspace: 2 * (channels + 2 * radius + launcher.target.lanes),
    },
  );
}

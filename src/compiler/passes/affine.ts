import type {BufferBackend} from '../../core/buffer-backend.js';
import {Add} from '../../core/contracts.js';
import type {Call, Program, Value} from '../../core/program.js';
import {sameShape, stridesOf} from '../../core/shapes.js';
import {state} from '../../core/state.js';
import {adopt, type Tensor} from '../../core/tensor.js';
import type {TensorInfo} from '../../core/types.js';
import {
  contractOf,
  hasRole,
  isPerChannel,
  labelsOf,
  namedInputsOf,
  peek,
  roleOf,
  soleReadersIn,
  weightsOf,
} from '../calls.js';
import {isGrouped} from '../convolutions.js';
import {exactValuesIn} from '../exactness.js';
import {constantOf, type Editor, rewrite} from '../rewrite.js';
import {weightOf} from '../weight-store.js';

/** `(y - mean) * scale` becomes a difference of two rounded terms. Up to this size that costs about 1e-5. */
const MAX_SHIFT = 128;
/** A larger scale, or a larger weight times it, might overflow in one order of the factors and not in another. */
const MAX_SCALE = 2 ** 40;
/**
 * Weights are scaled only where few are summed into each output. Behind a longer sum one more multiplication is
 * lost in the noise, and the weights stay those that eager calls have packed.
 */
const MAX_DEPTH = 128;
const MAX_SIZE = 2 ** 16;

/** `x * scale + shift`, by channel. */
interface Affine {
  scale: Float64Array;
  shift: Float64Array;
}

function tensorFrom(values: Float32Array, shape: number[]): Tensor {
  return adopt((state.backend as BufferBackend).makeTensorInfo(shape, 'float32', values));
}

/** The weights of a call that is linear in its other input and has its channels last, if they are constant. */
function constantWeightsOf(call: Call): Tensor | undefined {
  const weights = weightsOf(call)?.constant;
  return weights?.dtype === 'float32' && weights.size > 0 && call.attrs.dataFormat !== 'NCHW'
    ? weights
    : undefined;
}

/** The operand of a call that only scales or shifts it by channel. */
function affineOperandOf(call: Call | undefined): Value | undefined {
  const role = roleOf(call) ?? '';
  if (!call || !['add', 'subtract', 'multiply', 'divide'].includes(role)) return undefined;
  const {a, b} = namedInputsOf(call);
  const [x, by] = b.constant || role === 'divide' ? [a, b] : [b, a];
  const isAffine = by.constant && x.dtype === 'float32' && isPerChannel(by, x.shape);
  return isAffine && sameShape(x.shape, call.outputs[0].shape) ? x : undefined;
}

/** What some calls do in all, unless a scale or a shift on the way is not finite or too large to move. */
function compose(calls: Call[], {shape}: Value, maxShift: number): Affine | undefined {
  const shift = new Float64Array(shape[shape.length - 1]);
  const scale = shift.map(() => 1);
  for (const call of calls) {
    const role = roleOf(call);
    const {a, b} = namedInputsOf(call);
    const values = peek((b.constant ?? a.constant) as Tensor);
    for (let channel = 0; channel < shift.length; channel++) {
      const value = values[channel % values.length];
      const scales = role === 'multiply' || role === 'divide';
      const sign = role === 'subtract' ? -1 : 1;
      const times = role === 'divide' ? 1 / value : scales ? value : b.constant ? 1 : sign;
      scale[channel] *= times;
      shift[channel] = shift[channel] * times + (scales ? 0 : b.constant ? sign * value : value);
      if (!(Math.abs(scale[channel]) <= MAX_SCALE && Math.abs(shift[channel]) <= maxShift)) return undefined;
    }
  }
  return {scale, shift};
}

/** A call's weights with a scale for each input channel and one for each output channel. */
function scaledWeights(call: Call, weights: Tensor, before: Float64Array, after: Float64Array): Tensor {
  const strides = stridesOf(weights.shape).slice(-2);
  const isTransposed = call.attrs.transposeB || roleOf(call) === 'transposedConvolution';
  const [inStride, outStride] = isTransposed ? strides.reverse() : strides;
  const scale = (): TensorInfo => {
    const values = peek(weights);
    const scaled = new Float32Array(values.length);
    // Counting down to the next channel is several times quicker than dividing the index.
    let [from, to, inLeft, outLeft] = [0, 0, inStride, outStride];
    for (let index = 0; index < values.length; index++) {
      scaled[index] = values[index] * after[to] * before[from];
      if (--inLeft === 0) {
        inLeft = inStride;
        if (++from === before.length) from = 0;
      }
      if (--outLeft === 0) {
        outLeft = outStride;
        if (++to === after.length) to = 0;
      }
    }
    return tensorFrom(scaled, weights.shape);
  };
  const key = `scaled ${weights.shape} ${inStride} ${outStride} ${before} ${after}`;
  return adopt(weightOf(weights.dataId).fold(key, scale));
}

function isModerate(weights: Tensor): boolean {
  const values = peek(weights);
  for (let index = 0; index < values.length; index++)
    if (!(Math.abs(values[index]) <= MAX_SCALE)) return false;
  return true;
}

/**
 * Turns the scales and shifts after a convolution or a matrix product into one of each, and folds the scales on both
 * sides into small weights. A shift before it stays: there it cancels exactly what the product would round.
 */
export function foldAffine(program: Program): Program {
  if (!hasRole(program, 'subtract', 'multiply', 'divide')) return program;
  const soleReaderOf = soleReadersIn(program);
  const exact = exactValuesIn(program);
  const multiply = program.calls.find((call) => roleOf(call) === 'multiply')?.kernelName;

  /** The calls before `x` that would take a pass of their own, and their operand. */
  function leadingTo(x: Value, editor: Editor): [Call[], Value] {
    const calls: Call[] = [];
    let source = x;
    for (
      let operand;
      soleReaderOf(source) && (operand = affineOperandOf(editor.producerOf(source)));
      source = operand
    ) {
      calls.push(editor.producerOf(source) as Call);
    }
    const producer = editor.producerOf(source);
    return producer && (contractOf(producer)?.elementwise || constantWeightsOf(producer))
      ? [[], x]
      : [calls.reverse(), source];
  }

  return rewrite(program, (call, editor) => {
    const weights = constantWeightsOf(call);
    let [end] = call.outputs;
    if (!weights || exact.has(end)) return;
    const following: Call[] = [];
    for (let next; affineOperandOf((next = soleReaderOf(end))); end = (next as Call).outputs[0])
      following.push(next as Call);
    const after = compose(following, end, MAX_SHIFT);
    if (!after) return;
    const [[inputName, x]] = Object.entries(namedInputsOf(call)).filter(([, {constant}]) => !constant);
    // In a grouped filter, the axis before the last does not tell a weight's channel.
    const isSmall = weights.size <= Math.min(MAX_SIZE, MAX_DEPTH * after.scale.length) && !isGrouped(call);
    const [leading, source] = leadingTo(x, editor);
    const before = isSmall && leading.length > 0 && !call.attrs.transposeA && compose(leading, x, 0);
    const hasScale = after.scale.some((scale) => scale !== 1);
    const hasShift = after.shift.some(Boolean);
    const folds = isSmall && (before || hasScale) && isModerate(weights);
    const scales = hasScale && !folds;
    if (!folds && (following.length <= Number(scales) + Number(hasShift) || (scales && !multiply))) return;

    editor.labels = labelsOf([...(folds && before ? leading : []), call, ...following]);
    const byChannel = (kernelName: string, a: Value, values: Float64Array): Value =>
      editor.add(
        kernelName,
        {a, b: constantOf(tensorFrom(Float32Array.from(values), [values.length]))},
        {},
      )[0];
    let [y] = call.outputs;
    if (folds) {
      const scaled = scaledWeights(call, weights, before ? before.scale : Float64Array.of(1), after.scale);
      const inputs = {
        [inputName]: before ? source : x,
        [inputName === 'a' ? 'b' : 'filter']: constantOf(scaled),
      };
      [y] = editor.add(call.kernelName, inputs, call.attrs);
    }
    if (scales) y = byChannel(multiply as string, y, after.scale);
    editor.replace(end, hasShift ? byChannel(Add.name, y, after.shift) : y);
  });
}

import type {BufferBackend} from '../../core/buffer-backend.js';
import {Add} from '../../core/contracts.js';
import type {Call, Program, Value} from '../../core/program.js';
import {sameShape, sizeOf, stridesOf} from '../../core/shapes.js';
import {state} from '../../core/state.js';
import {adopt, type Tensor} from '../../core/tensor.js';
import {contractOf, hasRole, isPerChannel, labelsOf, namedInputsOf, roleOf, soleReadersIn} from '../calls.js';
import {windowOf} from '../convolutions.js';
import {constantOf, type Editor, rewrite} from '../rewrite.js';

/** `x * scale + shift`, by channel, and the calls that compute it. */
interface Affine {
  scale: Float64Array;
  shift: Float64Array;
  calls: Call[];
}

/** A call that is linear in one input, with constant weights. */
interface Linear {
  inputName: string;
  weightsName: string;
  /** The steps in the weights from one input channel, and from one output channel, to the next. */
  inStride: number;
  outStride: number;
  /** Whether the input's channels are its last axis. */
  takesScale: boolean;
  /** Whether each output sums all of its weights, as it does not where there is padding. */
  takesShift: boolean;
}

/** The values of a constant, which may be a view that lasts until the backend next allocates. */
function peek({constant}: Value): Float32Array {
  return (state.backend as BufferBackend).peek((constant as Tensor).dataId) as Float32Array;
}

function constantFrom(values: Float32Array, shape: number[]): Value {
  return constantOf(adopt((state.backend as BufferBackend).makeTensorInfo(shape, 'float32', values)));
}

function linearOf(call: Call): Linear | undefined {
  const role = roleOf(call);
  const {filter, b} = namedInputsOf(call);
  const weights = role === 'matMul' ? b : role && filter;
  const {transposeA, transposeB, dataFormat} = call.attrs;
  if (weights?.constant?.dtype !== 'float32' || dataFormat === 'NCHW' || weights.shape.includes(0))
    return undefined;
  const strides = stridesOf(weights.shape).slice(-2);
  const [inStride, outStride] = transposeB || role === 'transposedConvolution' ? strides.reverse() : strides;
  const window = windowOf(call);
  return {
    inputName: role === 'matMul' ? 'a' : role === 'transposedConvolution' ? 'dy' : 'x',
    weightsName: role === 'matMul' ? 'b' : 'filter',
    inStride,
    outStride,
    takesScale: !transposeA,
    takesShift: window
      ? ![...window.padBefore, ...window.padAfter].some(Boolean)
      : role === 'matMul' && sizeOf(weights.shape.slice(0, -2)) === 1,
  };
}

/** The operand of a call that only scales or shifts it by channel. */
function affineOperandOf(call: Call | undefined): Value | undefined {
  const role = roleOf(call) ?? '';
  if (!call || !['add', 'subtract', 'multiply', 'divide'].includes(role)) return undefined;
  const {a, b} = namedInputsOf(call);
  const [x, by] = b.constant || role === 'divide' ? [a, b] : [b, a];
  const isAffine = by.constant && x.dtype === 'float32' && isPerChannel(by, x.shape);
  // Weights times infinity would sum to NaN where the original gives infinity.
  const isFinite = (number: number): boolean =>
    Number.isFinite(number) && (role !== 'divide' || number !== 0);
  return isAffine && sameShape(x.shape, call.outputs[0].shape) && peek(by).every(isFinite) ? x : undefined;
}

function compose(calls: Call[], {shape}: Value): Affine {
  const shift = new Float64Array(shape[shape.length - 1]);
  const scale = shift.map(() => 1);
  for (const call of calls) {
    const role = roleOf(call);
    const {a, b} = namedInputsOf(call);
    const values = peek(b.constant ? b : a);
    shift.forEach((_, channel) => {
      const value = values[channel % values.length];
      const sign = role === 'subtract' ? -1 : 1;
      const [times, plus] =
        role === 'multiply'
          ? [value, 0]
          : role === 'divide'
            ? [1 / value, 0]
            : b.constant
              ? [1, sign * value]
              : [sign, value];
      scale[channel] *= times;
      shift[channel] = shift[channel] * times + plus;
    });
  }
  return {scale, shift, calls};
}

/** Copies the weights with both scales applied, and adds what the input's shift gives to `after.shift`. */
function scaledWeights(weights: Value, {inStride, outStride}: Linear, before: Affine, after: Affine): Value {
  const values = peek(weights);
  const scaled = new Float32Array(values.length);
  const [inputs, outputs] = [before.scale.length, after.scale.length];
  // Counting down to the next channel is several times quicker than dividing the index.
  let [from, to, inLeft, outLeft] = [0, 0, inStride, outStride];
  for (let index = 0; index < values.length; index++) {
    const weight = values[index] * after.scale[to];
    scaled[index] = weight * before.scale[from];
    if (before.shift[from] !== 0) after.shift[to] += weight * before.shift[from];
    if (--inLeft === 0) {
      inLeft = inStride;
      if (++from === inputs) from = 0;
    }
    if (--outLeft === 0) {
      outLeft = outStride;
      if (++to === outputs) to = 0;
    }
  }
  return constantFrom(scaled, weights.shape);
}

/** Folds the scales and shifts around a convolution or a matrix product into its weights and one bias. */
export function foldAffine(program: Program): Program {
  if (!hasRole(program, 'subtract', 'multiply', 'divide')) return program;
  const soleReaderOf = soleReadersIn(program);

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
    return producer && (contractOf(producer)?.elementwise || linearOf(producer))
      ? [[], x]
      : [calls.reverse(), source];
  }

  return rewrite(program, (call, editor) => {
    const linear = linearOf(call);
    if (!linear) return;
    const {[linear.inputName]: x, [linear.weightsName]: weights} = namedInputsOf(call);
    const [leading, source] = leadingTo(x, editor);
    let before = compose(leading, x);
    if (!linear.takesScale || (!linear.takesShift && before.shift.some(Boolean))) before = compose([], x);
    const following: Call[] = [];
    let [end] = call.outputs;
    for (let next; affineOperandOf((next = soleReaderOf(end))); end = (next as Call).outputs[0])
      following.push(next as Call);
    const after = compose(following, end);
    const isScaled = before.calls.length > 0 || after.scale.some((scale) => scale !== 1);
    const hasShift = (): boolean => after.shift.some(Boolean);
    if (!isScaled && following.length <= Number(hasShift())) return;

    editor.labels = labelsOf([...before.calls, call, ...following]);
    const inputs = {
      [linear.inputName]: before.calls.length > 0 ? source : x,
      [linear.weightsName]: isScaled ? scaledWeights(weights, linear, before, after) : weights,
    };
    const [a] = editor.add(call.kernelName, inputs, call.attrs);
    const bias = (): Value => constantFrom(Float32Array.from(after.shift), [after.shift.length]);
    editor.replace(end, hasShift() ? editor.add(Add.name, {a, b: bias()}, {})[0] : a);
  });
}

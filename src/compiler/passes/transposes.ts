import {type AnyContract, type Attributes, type Inputs, mapInputs} from '../../core/contract.js';
import type {Call, Program, Value} from '../../core/program.js';
import {MAX_SIZE, parseAxes, sizeOf, stridesOf} from '../../core/shapes.js';
import {adopt} from '../../core/tensor.js';
import type {TensorInfo} from '../../core/types.js';
import {collapseAxes} from '../../contracts/geometry/strided-view.js';
import {contractOf, namedInputsOf, operandsOf, roleOf} from '../calls.js';
import {launchOnConstants} from '../constant-calls.js';
import {constantOf, type Editor, rewrite} from '../rewrite.js';
import {keepsOrder} from './reshapes.js';

/** The most axes that a transposition is split into. */
const MAX_RANK = 6;

/** A value as the transposition of another. */
interface Transposed {
  x: Value;
  perm: number[];
}

const pick = <T>(list: T[], order: number[]): T[] => order.map((at) => list[at]);

const inverseOf = (perm: number[]): number[] => perm.map((_, axis) => perm.indexOf(axis));

/** A stretch of an axis, and the step in the untransposed tensor from one of its elements to the next. */
interface Factor {
  length: number;
  stride: number;
}

/** For a transposed value seen in `shape`, the factors that make up each axis, unless an axis cuts across one. */
export function factorsOf({x, perm}: Transposed, shape: number[]): Factor[][] | undefined {
  const {shape: lengths, strides} = collapseAxes(pick(x.shape, perm), [pick(stridesOf(x.shape), perm)]);
  let at = 0;
  const axes = shape.map((wanted) => {
    const factors: Factor[] = [];
    while (wanted > 1 && at < lengths.length) {
      const length = Math.min(wanted, lengths[at]);
      wanted /= length;
      factors.push({length, stride: (lengths[at] /= length) * strides[0][at]});
      if (lengths[at] === 1) at++;
    }
    return factors;
  });
  return axes.flat().every(({length}) => Number.isInteger(length)) ? axes : undefined;
}

/** The shape in which factors are stored, and the transposition that puts them in the order given. */
function gathering(wanted: Factor[]): {shape: number[]; perm: number[]} {
  const stored = [...wanted].sort((a, b) => b.stride - a.stride);
  return {shape: stored.map(({length}) => length), perm: wanted.map((factor) => stored.indexOf(factor))};
}

/** The attributes with which a call does the same to `x` as it did to `x` transposed, if it can. */
function permutedAttributes(call: Call, perm: number[]): Attributes | undefined {
  const {attrs, outputs} = call;
  const {role, elementwise} = contractOf(call) ?? {};
  const back = <T>(list: unknown): T[] => pick(list as T[], inverseOf(perm));
  const moved = (axes: unknown): number[] => pick(perm, parseAxes(axes as number[], perm.length));
  const name = 'reductionIndices' in attrs ? 'reductionIndices' : 'axis';
  if (role === 'concat' || role === 'split') return {...attrs, axis: moved(attrs.axis)[0]};
  if (role === 'reduce') return {[name]: moved(attrs[name]), keepDims: true};
  if (role === 'gather') {
    const keepsRank = namedInputsOf(call).indices.shape.length === 1 && !attrs.batchDims;
    return keepsRank ? {...attrs, axis: moved(attrs.axis ?? 0)[0]} : undefined;
  }
  if (role === 'pad' || role === 'mirror') return {...attrs, paddings: back(attrs.paddings)};
  if (role === 'slice') return {begin: back(attrs.begin), size: back(outputs[0].shape)};
  return elementwise ? attrs : undefined;
}

function sink(call: Call, editor: Editor, transpose: AnyContract): void {
  const transposedOf = (value: Value): Transposed | undefined => {
    const producer = editor.producerOf(value) as Call;
    return roleOf(producer) === 'transpose' && sizeOf(value.shape) > 1
      ? {x: operandsOf(producer)[0], perm: producer.attrs.perm as number[]}
      : undefined;
  };
  const compose = (value: Value, perm: number[]): Transposed => {
    const inner = transposedOf(value);
    return inner ? {x: inner.x, perm: pick(inner.perm, perm)} : {x: value, perm};
  };
  const build = ({x, perm}: Transposed): Value => {
    if (keepsOrder(x.shape, perm)) return editor.reshape(x, pick(x.shape, perm));
    if (x.constant)
      return constantOf(adopt(launchOnConstants(transpose, {x: x.constant}, {perm}) as TensorInfo));
    return editor.add(transpose.name, {x}, {perm})[0];
  };
  const reshape = (value: Value, shape: number[]): Value => {
    const inner = transposedOf(value);
    const axes = inner && factorsOf(inner, shape);
    if (!axes || axes.flat().length > MAX_RANK) return editor.reshape(value, shape);
    // Factors that one axis merges must be brought together now. The axes themselves can still move later.
    let stride = MAX_SIZE;
    const strides = axes.map(([first]) => (stride = first?.stride ?? stride));
    const order = [...shape.keys()].sort((a, b) => strides[b] - strides[a]);
    const stored = gathering(pick(axes, order).flat());
    const merged = build({x: editor.reshape(inner.x, stored.shape), perm: stored.perm});
    return build({x: editor.reshape(merged, pick(shape, order)), perm: inverseOf(order)});
  };

  const {role, view, elementwise} = contractOf(call) ?? {};
  const operands = operandsOf(call);
  const [out] = call.outputs;
  if (role === 'transpose') {
    const {x, perm} = compose(operands[0], call.attrs.perm as number[]);
    const pad = editor.producerOf(x) as Call;
    if (roleOf(pad) !== 'pad') return editor.replace(out, build({x, perm}));
    // Padding goes last, where a convolution or a pool can take it over.
    const inputs = {x: build(compose(operandsOf(pad)[0], perm))};
    const paddings = pick(pad.attrs.paddings as number[][], perm);
    return editor.replace(out, editor.add(pad.kernelName, inputs, {...pad.attrs, paddings})[0]);
  }
  if (view) return editor.replace(out, reshape(operands[0], out.shape));
  const anchor = operands.find(
    (value) => transposedOf(value) && (!elementwise || `${value.shape}` === `${out.shape}`),
  );
  const perm = anchor && transposedOf(anchor)?.perm;
  const attrs = perm && permutedAttributes(call, perm);
  if (!attrs) return;
  let saved = 0;
  const {indices, ...moved} = namedInputsOf(call);
  const inputs = mapInputs(indices ? moved : call.inputs, (value) => {
    const shape = perm.map((_, axis) => value.shape[axis - perm.length + value.shape.length] ?? 1);
    const undone = compose(reshape(value, shape), inverseOf(perm));
    const isMoved = !undone.x.constant && !keepsOrder(undone.x.shape, undone.perm);
    saved += (Number(Boolean(transposedOf(value))) - Number(isMoved)) * sizeOf(shape);
    return undone;
  });
  if (saved < 0) return;
  const built = mapInputs(inputs, build);
  editor
    .add(call.kernelName, indices ? ({...built, indices} as Inputs<Value>) : built, attrs)
    .forEach((x, index) => {
      editor.replace(call.outputs[index], reshape(build({x, perm}), call.outputs[index].shape));
    });
}

/** Makes one transposition of two with a view between them, as `sink` leaves where the second has met no other. */
function join(call: Call, editor: Editor): void {
  if (roleOf(call) !== 'transpose') return;
  const [view] = operandsOf(call);
  const first = editor.producerOf(editor.viewedBy(view)) as Call;
  if (roleOf(first) !== 'transpose' || sizeOf(view.shape) === 0) return;
  const [x] = operandsOf(first);
  const axes = factorsOf({x, perm: first.attrs.perm as number[]}, view.shape);
  if (!axes || axes.flat().length > MAX_RANK) return;
  const {shape, perm} = gathering(pick(axes, call.attrs.perm as number[]).flat());
  const joined = keepsOrder(shape, perm)
    ? x
    : editor.add(call.kernelName, {x: editor.reshape(x, shape)}, {perm})[0];
  editor.replace(call.outputs[0], editor.reshape(joined, call.outputs[0].shape));
}

function elementsTransposed({calls}: Program): number {
  return calls.reduce(
    (sum, call) => sum + (roleOf(call) === 'transpose' ? sizeOf(call.outputs[0].shape) : 0),
    0,
  );
}

/** Moves transposes behind the calls that work in any order of axes, until they meet and cancel. */
export function sinkTransposes(program: Program): Program {
  const transpose = program.calls.find((call) => roleOf(call) === 'transpose');
  if (!transpose) return program;
  const contract = contractOf(transpose) as AnyContract;
  const sunk = rewrite(
    rewrite(program, (call, editor) => sink(call, editor, contract)),
    join,
  );
  // One that several calls read may turn into several, and meet none.
  return elementsTransposed(sunk) <= elementsTransposed(program) ? sunk : program;
}

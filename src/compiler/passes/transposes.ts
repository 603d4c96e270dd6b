import {type Attributes, mapInputs} from '../../core/contract.js';
import type {Call, Program, Value} from '../../core/program.js';
import {parseAxes, sizeOf} from '../../core/shapes.js';
import {runKernel, type Tensor} from '../../core/tensor.js';
import {contractOf, operandsOf, roleOf} from '../calls.js';
import {constantOf, type Editor, rewrite} from '../rewrite.js';
import {keepsOrder} from './reshapes.js';

/** A value as the transposition of another. */
interface Transposed {
  x: Value;
  perm: number[];
}

const pick = <T>(list: T[], order: number[]): T[] => order.map((at) => list[at]);

const inverseOf = (perm: number[]): number[] => perm.map((_, axis) => perm.indexOf(axis));

/** For a transposed value seen in `shape`: the order in which those axes lie in `x`, if none spans a jump there. */
function axesInSource({x, perm}: Transposed, shape: number[]): number[] | undefined {
  const runs: {start: number; size: number}[] = [];
  let end = Infinity;
  for (const axis of perm.filter((axis) => x.shape[axis] > 1)) {
    if (axis < end || sizeOf(x.shape.slice(end, axis)) > 1) runs.push({start: axis, size: 1});
    runs[runs.length - 1].size *= x.shape[axis];
    end = axis + 1;
  }
  const starts = shape.map((length) => {
    if (runs[0].size === 1 && runs[1]) runs.shift();
    return Number.isInteger((runs[0].size /= length)) ? runs[0].start : NaN;
  });
  return starts.includes(NaN) ? undefined : [...shape.keys()].sort((a, b) => starts[a] - starts[b]);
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
  if (role === 'pad') return {...attrs, paddings: back(attrs.paddings)};
  if (role === 'slice') return {begin: back(attrs.begin), size: back(outputs[0].shape)};
  return elementwise ? attrs : undefined;
}

function sink(call: Call, editor: Editor, kernelName: string): void {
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
    if (x.constant) return constantOf(runKernel<Tensor>(kernelName, {x: x.constant}, {perm}));
    return editor.add(kernelName, {x}, {perm})[0];
  };
  const reshape = (value: Value, shape: number[]): Value => {
    const inner = transposedOf(value);
    const order = inner && axesInSource(inner, shape);
    if (!order) return editor.reshape(value, shape);
    return build({x: editor.reshape(inner.x, pick(shape, order)), perm: inverseOf(order)});
  };

  const {role, view, elementwise} = contractOf(call) ?? {};
  const operands = operandsOf(call);
  const [out] = call.outputs;
  if (role === 'transpose')
    return editor.replace(out, build(compose(operands[0], call.attrs.perm as number[])));
  if (view) return editor.replace(out, reshape(operands[0], out.shape));
  const anchor = operands.find(
    (value) => transposedOf(value) && (!elementwise || `${value.shape}` === `${out.shape}`),
  );
  const perm = anchor && transposedOf(anchor)?.perm;
  const attrs = perm && permutedAttributes(call, perm);
  if (!attrs) return;
  let saved = 0;
  const inputs = mapInputs(call.inputs, (value) => {
    const shape = perm.map((_, axis) => value.shape[axis - perm.length + value.shape.length] ?? 1);
    const undone = compose(reshape(value, shape), inverseOf(perm));
    const isMoved = !undone.x.constant && !keepsOrder(undone.x.shape, undone.perm);
    saved += (Number(Boolean(transposedOf(value))) - Number(isMoved)) * sizeOf(shape);
    return undone;
  });
  if (saved < 0) return;
  editor.add(call.kernelName, mapInputs(inputs, build), attrs).forEach((x, index) => {
    editor.replace(call.outputs[index], reshape(build({x, perm}), call.outputs[index].shape));
  });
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
  const sunk = rewrite(program, (call, editor) => sink(call, editor, transpose.kernelName));
  // One that several calls read may turn into several, and meet none.
  return elementsTransposed(sunk) <= elementsTransposed(program) ? sunk : program;
}

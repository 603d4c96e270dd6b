import {mapInputs} from '../../core/contract.js';
import type {Call, Program, Value} from '../../core/program.js';
import {sameShape, sizeOf} from '../../core/shapes.js';
import {contractOf, isPerChannel, operandsOf} from '../calls.js';
import {type Editor, rewrite} from '../rewrite.js';

/** Says whether a transposition leaves the elements in their order, as it does when it moves only axes of length 1. */
export function keepsOrder(shape: number[], perm: number[]): boolean {
  return perm
    .filter((axis) => shape[axis] !== 1)
    .every((axis, at, moved) => at === 0 || moved[at - 1] < axis);
}

/** Says whether a call gives the elements of its one operand, in order. */
function movesNothing(call: Call): boolean {
  const {view, role} = contractOf(call) ?? {};
  if (view || !role) return Boolean(view);
  const [x, ...others] = operandsOf(call);
  const [out, ...more] = call.outputs;
  if (role === 'transpose') return keepsOrder(x.shape, call.attrs.perm as number[]);
  const copiesOne =
    ['pad', 'concat', 'stack', 'split', 'unstack', 'slice', 'reduce'].includes(role) &&
    !others[0] &&
    !more[0];
  return copiesOne && sizeOf(x.shape) === sizeOf(out.shape) && x.dtype === out.dtype;
}

/** Runs an elementwise call in the shape in which its latest operand was made, so that the two can fuse. */
function hoistOverView(call: Call, editor: Editor): void {
  const [out] = call.outputs;
  const isWhole = (value: Value): boolean => sizeOf(value.shape) === sizeOf(out.shape);
  const operands = operandsOf(call);
  if (operands.every((value) => editor.viewedBy(value) === value)) return;
  const [latest] = operands
    .filter(isWhole)
    .map((value) => editor.viewedBy(value))
    .sort((a, b) => editor.stepOf(b) - editor.stepOf(a));
  if (!latest || editor.stepOf(latest) < 0 || sameShape(latest.shape, out.shape)) return;
  const fits = (value: Value): boolean => isWhole(value) || isPerChannel(value, latest.shape);
  if (!operands.every((value) => fits(value) && (isWhole(value) || isPerChannel(value, out.shape)))) return;
  const inputs = mapInputs(call.inputs, (value) =>
    editor.reshape(value, isWhole(value) ? latest.shape : [sizeOf(value.shape)]),
  );
  editor.replace(out, editor.reshape(editor.add(call.kernelName, inputs, call.attrs)[0], out.shape));
}

/** Turns calls that move nothing into views, collapses chains of views, and moves views behind elementwise calls. */
export function simplifyReshapes(program: Program): Program {
  return rewrite(program, (call, editor) => {
    const [out] = call.outputs;
    const contract = contractOf(call);
    const [x] = operandsOf(call);
    if (contract?.view && editor.viewedBy(x) === x && !sameShape(x.shape, out.shape)) return;
    if (movesNothing(call)) editor.replace(out, editor.reshape(x, out.shape));
    else if (contract?.elementwise) hoistOverView(call, editor);
  });
}

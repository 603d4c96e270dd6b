import type {Call, Program, Value} from '../../core/program.js';
import {describeAttributes, operandsOf} from '../calls.js';
import {rewrite} from '../rewrite.js';

/** Runs equal calls once. */
export function dropRepeatedCalls(program: Program): Program {
  const ids = new Map<Value, number>();
  const idOf = (value: Value): number => ids.get(value) ?? ids.set(value, ids.size).size - 1;
  const firsts = new Map<string, Call>();
  const variants = new Map<string, Call>();
  return rewrite(program, (call, editor) => {
    const key = `${call.kernelName} ${Object.keys(call.inputs)} ${operandsOf(call).map(idOf)}`;
    const first = firsts.get(key);
    if (!first) return void firsts.set(key, call);
    // Few calls get this far, so only they pay for comparing attributes.
    const variantOf = ({attrs}: Call): string => key + describeAttributes(attrs);
    const earlier = variants.set(variantOf(first), first).get(variantOf(call));
    if (earlier) call.outputs.forEach((value, index) => editor.replace(value, earlier.outputs[index]));
    else variants.set(variantOf(call), call);
  });
}

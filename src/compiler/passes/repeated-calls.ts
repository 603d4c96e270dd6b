import type {Call, Program, Value} from '../../core/program.js';
import {operandsOf} from '../calls.js';
import {rewrite} from '../rewrite.js';

/** JSON alone would write NaN and both infinities alike, and both zeros. */
function exactly(_key: string, value: unknown): unknown {
  return typeof value === 'number' ? `${value}/${1 / value}` : value;
}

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
    const variantOf = ({attrs}: Call): string => key + JSON.stringify(attrs, exactly);
    const earlier = variants.set(variantOf(first), first).get(variantOf(call));
    if (earlier) call.outputs.forEach((value, index) => editor.replace(value, earlier.outputs[index]));
    else variants.set(variantOf(call), call);
  });
}

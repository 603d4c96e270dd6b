import {mapInputs} from '../../core/contract.js';
import type {Call, Program, Value} from '../../core/program.js';
import {rewrite} from '../rewrite.js';

/** JSON alone would write NaN and both infinities alike, and both zeros. */
function exactly(_key: string, value: unknown): unknown {
  return typeof value === 'number' ? `${value}/${1 / value}` : value;
}

/** Runs equal calls once. */
export function dropRepeatedCalls(program: Program): Program {
  const ids = new Map<Value, number>();
  const idOf = (value: Value): number => ids.get(value) ?? ids.set(value, ids.size).size - 1;
  const seen = new Map<string, Call>();
  return rewrite(program, (call, editor) => {
    const key =
      call.kernelName + JSON.stringify(mapInputs(call.inputs, idOf)) + JSON.stringify(call.attrs, exactly);
    const earlier = seen.get(key);
    if (earlier) call.outputs.forEach((value, index) => editor.replace(value, earlier.outputs[index]));
    else seen.set(key, call);
  });
}

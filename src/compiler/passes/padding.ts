import type {Call, Program} from '../../core/program.js';
import {labelsOf, namedInputsOf, roleOf} from '../calls.js';
import {windowOf, withPadding} from '../convolutions.js';
import {rewrite} from '../rewrite.js';

/** Lets a convolution do the padding with zeros that comes before it. */
export function foldPadding(program: Program): Program {
  return rewrite(program, (call, editor) => {
    const {x, filter} = namedInputsOf(call);
    const pad = editor.producerOf(x) as Call;
    const window = roleOf(pad) === 'pad' && (pad.attrs.constantValue ?? 0) === 0 && windowOf(call);
    if (!window) return;
    const [batch, rows, columns, channels] = pad.attrs.paddings as number[][];
    const unpadded = namedInputsOf(pad).x;
    if ([...batch, ...channels].some(Boolean) || unpadded.shape.includes(0)) return;
    const pairs = [rows, columns].map(([before, after], axis) => [
      before + window.padBefore[axis],
      after + window.padAfter[axis],
    ]);
    editor.labels = labelsOf([pad, call]);
    editor.replace(
      call.outputs[0],
      editor.add(call.kernelName, {x: unpadded, filter}, withPadding(call, pairs))[0],
    );
  });
}

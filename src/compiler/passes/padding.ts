import type {Call, Program} from '../../core/program.js';
import {type PoolAttrs, poolWindow} from '../../contracts/geometry/window.js';
import {hasRole, labelsOf, namedInputsOf, roleOf} from '../calls.js';
import {windowOf, withPadding} from '../convolutions.js';
import {rewrite} from '../rewrite.js';

/** Lets a convolution do the padding with zeros that comes before it, and a max pool that with minus infinity. */
export function foldPadding(program: Program): Program {
  if (!hasRole(program, 'pad')) return program;
  return rewrite(program, (call, editor) => {
    const {x} = namedInputsOf(call);
    const pad = editor.producerOf(x) as Call;
    const isPool = roleOf(call) === 'maxPool';
    if (roleOf(pad) !== 'pad' || (pad.attrs.constantValue ?? 0) !== (isPool ? -Infinity : 0)) return;
    if (isPool && x.dtype !== 'float32') return;
    const window = isPool ? poolWindow(x.shape, call.attrs as PoolAttrs) : windowOf(call);
    const [batch, rows, columns, channels] = pad.attrs.paddings as number[][];
    const unpadded = namedInputsOf(pad).x;
    if (!window || [...batch, ...channels].some(Boolean) || [...unpadded.shape, ...window.output].includes(0))
      return;
    const pairs = [rows, columns].map(([before, after], axis) => [
      before + window.padBefore[axis],
      after + window.padAfter[axis],
    ]);
    if (isPool && pairs.some((pair, axis) => Math.max(...pair) >= window.filter[axis])) return;
    editor.labels = labelsOf([pad, call]);
    const inputs = {...call.inputs, x: unpadded};
    editor.replace(call.outputs[0], editor.add(call.kernelName, inputs, withPadding(call, pairs))[0]);
  });
}

import type {Call, Program, Value} from '../../core/program.js';
import {hasRole, labelsOf, namedInputsOf, roleOf} from '../calls.js';
import {windowOf, withPadding} from '../convolutions.js';
import {rewrite} from '../rewrite.js';

/** Turns a convolution between space-to-batch and batch-to-space into one that is dilated. */
export function foldDilation(program: Program, composites: Map<Value, Call>): Program {
  if (composites.size === 0 && !hasRole(program, 'batchToSpace')) return program;
  const producers = new Map(program.calls.map((call) => [call.outputs[0], call]));
  const originOf = (value: Value): Call => (composites.get(value) ?? producers.get(value)) as Call;
  return rewrite(program, ({outputs: [out]}, editor) => {
    const toSpace = originOf(out);
    if (roleOf(toSpace) !== 'batchToSpace') return;
    const convolution = originOf(namedInputsOf(toSpace).x);
    const window = windowOf(convolution);
    if (!window || [...window.strides, ...window.dilations].some((step) => step > 1)) return;
    const {x, filter} = namedInputsOf(convolution);
    const toBatch = originOf(x);
    const dilations = toSpace.attrs.blockShape as number[];
    if (roleOf(toBatch) !== 'spaceToBatch' || dilations.length !== 2) return;
    const pairs = dilations.map((block, axis) =>
      [window.padBefore, window.padAfter].map(
        (own, side) =>
          own[axis] * block +
          (toBatch.attrs.paddings as number[][])[axis]?.[side] -
          (toSpace.attrs.crops as number[][])[axis][side],
      ),
    );
    if (`${toBatch.attrs.blockShape}` !== `${dilations}` || pairs.flat().some((amount) => amount < 0)) return;
    const inputs = {x: editor.current(namedInputsOf(toBatch).x), filter: editor.current(filter)};
    editor.labels = labelsOf([toBatch, convolution, toSpace]);
    const attrs = {...withPadding(convolution, pairs), dilations};
    editor.replace(out, editor.add(convolution.kernelName, inputs, attrs)[0]);
  });
}

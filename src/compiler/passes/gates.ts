import type {Call, Program} from '../../core/program.js';
import {sizeOf} from '../../core/shapes.js';
import {hasRole, isPerChannel, namedInputsOf, operandsOf, readersIn, roleOf} from '../calls.js';
import {isGrouped, windowOf} from '../convolutions.js';
import {exactValuesIn} from '../exactness.js';
import {rewrite} from '../rewrite.js';

/** Gated weights must be packed anew on each run, so they pay only where the input is this many times their size. */
const MIN_RATIO = 8;

/** Applies a computed factor for each channel, as in squeeze-and-excitation, to the filters that follow, not the image. */
export function gateWeights(program: Program): Program {
  if (!hasRole(program, 'multiply')) return program;
  const readers = readersIn(program);
  const exact = exactValuesIn(program);
  return rewrite(program, (call, editor) => {
    const {x, filter} = namedInputsOf(call);
    const product = editor.producerOf(x) as Call;
    if (roleOf(product) !== 'multiply') return;
    const [gate, image] = operandsOf(product).sort((a, b) => sizeOf(a.shape) - sizeOf(b.shape));
    const gains = (reader?: Call): boolean =>
      Boolean(windowOf(reader)) &&
      !isGrouped(reader) &&
      MIN_RATIO * sizeOf(namedInputsOf(reader as Call).filter.shape) <= sizeOf(x.shape);
    if (gate.constant || !isPerChannel(gate, x.shape) || `${image.shape}` !== `${x.shape}`) return;
    if (!windowOf(call) || exact.has(call.outputs[0]) || !readers.get(x)?.every(gains)) return;
    const [gated] = editor.add(
      product.kernelName,
      {a: filter, b: editor.reshape(gate, [sizeOf(gate.shape), 1])},
      {},
    );
    editor.replace(call.outputs[0], editor.add(call.kernelName, {x: image, filter: gated}, call.attrs)[0]);
  });
}

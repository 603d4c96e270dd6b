import type {Call, Program} from '../../core/program.js';
import {sizeOf} from '../../core/shapes.js';
import {hasRole, namedInputsOf, operandsOf, roleOf, soleReadersIn} from '../calls.js';
import {windowOf} from '../convolutions.js';
import {exactValuesIn} from '../exactness.js';
import {rewrite} from '../rewrite.js';

/** Runs a 1×1 convolution before the enlargement that feeds it, on fewer pixels. Both are linear, so they commute. */
export function resizeLast(program: Program): Program {
  if (!hasRole(program, 'resize')) return program;
  const soleReaderOf = soleReadersIn(program);
  const exact = exactValuesIn(program);
  return rewrite(program, (call, editor) => {
    const {x, filter} = namedInputsOf(call);
    const resize = editor.producerOf(x) as Call;
    const window = roleOf(resize) === 'resize' && soleReaderOf(x) && windowOf(call);
    if (
      !window ||
      `${window.input}` !== `${window.output}` ||
      sizeOf([...window.filter, ...window.strides]) > 1
    )
      return;
    const [images] = operandsOf(resize);
    const [out] = call.outputs;
    const shrinks = sizeOf(images.shape) < sizeOf(x.shape) && sizeOf(out.shape) <= sizeOf(x.shape);
    if (!shrinks || exact.has(out) || images.dtype !== 'float32') return;
    const [small] = editor.add(call.kernelName, {x: images, filter}, call.attrs);
    editor.labels = resize.labels;
    editor.replace(out, editor.add(resize.kernelName, {images: small}, resize.attrs)[0]);
  });
}

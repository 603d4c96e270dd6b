// Lets an attention read its operands where they lie, before they are scaled, transposed or repeated for it.
import type {Program, Value} from '../../core/program.js';
import {sameShape, sizeOf} from '../../core/shapes.js';
import {type AttentionAttrs, type Headed, SWAP_HEADS} from '../../contracts/geometry/attention.js';
import {transposedView} from '../../contracts/geometry/strided-view.js';
import {Attention} from '../../contracts/transformer.js';
import {namedInputsOf, operandsOf} from '../calls.js';
import {canGain, madeBy, numberOf} from '../patterns.js';
import {type Editor, rewrite} from '../rewrite.js';
import {factorsOf} from './transposes.js';

/** A factor beyond this, or below its inverse, might overflow in another place. */
const MAX_SCALE = 2 ** 16;

/** What a value is a multiple of, and the factor. */
export function unscaled(value: Value, editor: Editor): [Value, number] {
  const scaling = madeBy(value, editor, 'Multiply', 'RealDiv');
  if (!scaling) return [value, 1];
  const {a, b} = namedInputsOf(scaling);
  const [x, by] = b.constant || scaling.kernelName === 'RealDiv' ? [a, b] : [b, a];
  const factor = (numberOf(by) ?? NaN) ** (scaling.kernelName === 'RealDiv' ? -1 : 1);
  return x.dtype === 'float32' && factor < MAX_SCALE && factor > 1 / MAX_SCALE ? [x, factor] : [value, 1];
}

/** Keys or values as they were before each head was repeated for its group of queries. */
function unrepeated(value: Value, editor: Editor): Value {
  const repeat = madeBy(value, editor, 'BroadcastTo', 'Tile');
  if (!repeat) return value;
  const [[x], [{shape}]] = [operandsOf(repeat), repeat.outputs];
  const [batch, heads, length, size] = value.shape;
  const fits =
    x.shape.length === shape.length &&
    shape.some(
      (times, axis) =>
        sameShape(x.shape, shape.with(axis, 1)) &&
        sizeOf(shape.slice(axis + 1)) === length * size &&
        heads % times === 0,
    );
  return fits ? editor.reshape(x, [batch, sizeOf(x.shape) / (batch * length * size), length, size]) : value;
}

/** The same heads as `[batch, length, heads, size]`, if they were transposed from that. */
function untransposed(value: Value, editor: Editor): Value | undefined {
  const transpose = madeBy(value, editor, 'Transpose');
  if (!transpose) return undefined;
  const [x] = operandsOf(transpose);
  const {shape} = transposedView(value.shape, SWAP_HEADS);
  const {strides} = transposedView(shape, SWAP_HEADS);
  const axes = factorsOf({x, perm: transpose.attrs.perm as number[]}, value.shape);
  const fits = axes?.every((factors, axis) => factors.every(({stride}) => stride === strides[axis]));
  return fits ? editor.reshape(x, shape) : undefined;
}

export function readHeadsInPlace(program: Program): Program {
  if (!canGain(program, [Attention.name], Attention)) return program;
  return rewrite(program, (call, editor) => {
    const inputs = {...namedInputsOf(call)};
    if (call.kernelName !== Attention.name || Object.values(inputs).some(({shape}) => shape.includes(0)))
      return;
    const attrs = call.attrs as AttentionAttrs;
    const headsLast: Headed[] = [...(attrs.headsLast ?? [])];
    let {scale} = attrs;
    for (const name of ['query', 'key']) {
      const [x, factor] = unscaled(inputs[name], editor);
      inputs[name] = editor.reshape(x, inputs[name].shape);
      scale *= factor;
    }
    if (!headsLast.includes('key') && !headsLast.includes('value')) {
      const [key, value] = [inputs.key, inputs.value].map((x) => unrepeated(x, editor));
      if (key.shape[1] === value.shape[1]) Object.assign(inputs, {key, value});
    }
    for (const name of ['query', 'key', 'value'] as const) {
      const stored = !headsLast.includes(name) && untransposed(inputs[name], editor);
      if (stored && headsLast.push(name)) inputs[name] = stored;
    }
    editor.replace(call.outputs[0], editor.add(Attention.name, inputs, {...attrs, scale, headsLast})[0]);
  });
}

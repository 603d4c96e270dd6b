import {withHead} from '../../../compiler/fusion.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {MirrorPad, PadV2} from '../../../contracts/padding.js';
import {padV2Kernel as cpuPadV2} from '../../cpu/kernels/padding.js';
import {implement, implementBeside} from '../forms.js';
import {temporary} from '../operand.js';
import {computeChain, pad} from '../routines/elementwise.js';
import {gatherByTable} from '../routines/rows.js';

export const padV2Kernel = implementBeside(PadV2, cpuPadV2, ({x}, {paddings, constantValue = 0}, out) =>
  pad(
    x,
    paddings.map(([before]) => before),
    constantValue,
    out,
  ),
);

export const mirrorPadKernel = implement(MirrorPad, ({x}, {paddings, mode}, out) => {
  const axes = [...x.shape.keys()].filter((axis) => x.shape[axis] < out.shape[axis]);
  if (axes.length === 0) return computeChain(withHead(x), out);
  const edge = mode === 'symmetric' ? 1 : 0;
  axes.reduce((source, axis) => {
    const {length, inner} = lanesAlong(source.shape, axis);
    const picks = new Int32Array(out.shape[axis]).map((_, index) => {
      const place = index - paddings[axis][0];
      return place < 0 ? -place - edge : place >= length ? 2 * length - 2 + edge - place : place;
    });
    const shape = source.shape.map((each, other) => (other === axis ? picks.length : each));
    const result = axis === axes.at(-1) ? out : temporary(shape, x.dtype);
    gatherByTable(source, picks, length, inner, result);
    return result;
  }, x);
});

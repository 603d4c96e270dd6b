import type {HostTensor} from '../../../core/kernel-forms.js';
import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {LogSoftmax, Softmax} from '../../../contracts/softmax.js';
import {implement} from '../forms.js';

/** Writes `finish` of each logit less the greatest in its row, and of the sum of that row's exponentials. */
function normalize(
  {shape, values}: HostTensor,
  out: HostTensor,
  finish: (shifted: number, total: number) => number,
): void {
  const {length} = lanesAlong(shape, -1);
  for (let start = 0; start < values.length; start += length) {
    const end = start + length;
    let greatest = -Infinity;
    let total = 0;
    for (let at = start; at < end; at++) greatest = Math.max(greatest, values[at]);
    for (let at = start; at < end; at++) total += Math.exp(values[at] - greatest);
    for (let at = start; at < end; at++) out.values[at] = finish(values[at] - greatest, total);
  }
}

export const softmaxKernel = implement(Softmax, ({logits}, _, out) =>
  normalize(logits, out, (shifted, total) => Math.exp(shifted) / total),
);

export const logSoftmaxKernel = implement(LogSoftmax, ({logits}, _, out) =>
  normalize(logits, out, (shifted, total) => shifted - Math.log(total)),
);

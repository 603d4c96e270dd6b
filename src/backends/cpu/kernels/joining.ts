import type {HostTensor} from '../../../core/kernel-forms.js';
import {partViews} from '../../../contracts/geometry/copy-views.js';
import {wholeView} from '../../../contracts/geometry/strided-view.js';
import {Concat, Pack} from '../../../contracts/joining.js';
import {implement} from '../forms.js';
import {stridedCopy} from '../loops/strided-copy.js';

function join(parts: HostTensor[], {axis}: {axis: number}, out: HostTensor): void {
  partViews(out.shape, axis, parts).forEach((view, index) =>
    stridedCopy(parts[index], wholeView(view.shape), out, view),
  );
}

export const concatKernel = implement(Concat, join);

export const packKernel = implement(Pack, join);

import {partViews} from '../../../contracts/geometry/copy-views.js';
import {wholeView} from '../../../contracts/geometry/strided-view.js';
import {Concat, Pack} from '../../../contracts/joining.js';
import {implement} from '../forms.js';
import type {Launcher, Operand} from '../launch.js';
import {stridedCopy} from '../loops/strided-copy.js';

function join(parts: Operand[], {axis}: {axis: number}, out: Operand, launcher: Launcher): void {
  partViews(out.shape, axis, parts).forEach((view, index) =>
    stridedCopy(launcher, parts[index], wholeView(view.shape), out, view),
  );
}

export const concatKernel = implement(Concat, join);

export const packKernel = implement(Pack, join);

import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import {Concat, Pack} from '../../../contracts/joining.js';
import {concatKernel as cpuConcat, packKernel as cpuPack} from '../../cpu/kernels/joining.js';
import {implementBeside} from '../forms.js';
import type {Operand} from '../operand.js';
import {concat} from '../routines/concat.js';

function join(parts: Operand[], {axis}: {axis: number}, out: Operand): void {
  concat(parts, lanesAlong(out.shape, axis).outer, out);
}

export const concatKernel = implementBeside(Concat, cpuConcat, join);

export const packKernel = implementBeside(Pack, cpuPack, join);

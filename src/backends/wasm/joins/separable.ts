// A depthwise convolution and the 1×1 one after it, as one routine: a task makes a few rows of the first in the
// workspace, where the second finds them still cached.
import {plus, times} from '../../../codegen/dims.js';
import {labelsOf, namedInputsOf, outsideOperandsOf, partsOf, soleReadersIn} from '../../../compiler/calls.js';
import {DepthwiseConv2dNative} from '../../../contracts/convolution.js';
import {depthwiseWindow, type Window, type WindowAttrs} from '../../../contracts/geometry/window.js';
import type {Call, Program} from '../../../core/program.js';
import {sameShape, sizeOf} from '../../../core/shapes.js';
import {outputOf} from '../compile/record.js';
import type {Address, JoinedCall, Routine} from '../launch.js';
import {
  type Depthwise,
  depthwiseCost,
  depthwiseRows,
  type DepthwiseVariant,
  planDepthwise,
} from '../loops/depthwise.js';
import {emitEpilogue, type EpilogueSources, type EpilogueVariant, planEpilogue} from '../loops/epilogue.js';
import {emitBlock} from '../loops/gemm-tiles.js';
import {asMatrix, pack} from '../loops/packing.js';
import {partSize} from '../loops/parts.js';
import {targetForColumns} from '../loops/widths.js';
import {plainWindowOf} from './plain-convolution.js';

/** With fewer elements between the two, those stay cached anyway. */
const FEWEST_ELEMENTS = 96 * 1024;
/** Every task reads all the weights, so they too must stay cached. */
const MOST_WEIGHTS = 64 * 1024;
/** About how many elements a task makes of the first. */
const BAND = 4096;

type Separable = {
  depthwise: Depthwise;
  packed: Address;
  out: Address;
  sources: EpilogueSources;
  columns: number;
  pitch: number;
  /** The rows of all images, and those of a task. */
  rows: number;
  bandRows: number;
};

const emitSeparable: Routine<Separable, {first: DepthwiseVariant; second: EpilogueVariant}> = (
  fn,
  {depthwise, packed, out, sources, columns, pitch, rows, bandRows},
  {first, second},
) => {
  const {channels, across} = depthwise;
  const emitRow = depthwiseRows(fn, depthwise, first);
  const siteAt = emitEpilogue(fn, sources, second);
  const product = {rowStride: channels, depths: [channels], depthStrides: [1], outRowStride: pitch};
  fn.tasks((band) => {
    const top = fn.let(times(band, bandRows));
    const height = partSize(fn, rows, top, bandRows);
    fn.repeat(height, (row) =>
      emitRow(fn.let(plus(top, row)), fn.workspace.at(times(row, across.output, channels))),
    );
    const pixels = times(height, across.output);
    const element = fn.let(times(top, across.output, pitch));
    const block = {left: fn.workspace, packed, depth: channels, out, element, rows: pixels, siteAt};
    emitBlock(fn, product, {...block, firstColumn: 0, columns, blockColumns: columns}, pixels, columns);
  });
};

function joined(first: Call, second: Call, window: Window): JoinedCall {
  const {filter} = namedInputsOf(second);
  const [, , channels, columns] = filter.shape;
  const rows = window.batch * window.output[0];
  let bandRows = Math.ceil(BAND / (window.output[1] * channels));
  while (rows % bandRows !== 0) bandRows--;
  return {
    ...second,
    inputs: [...outsideOperandsOf(first), filter],
    labels: labelsOf([first, second]),
    launch(launcher, operandOf): void {
      const target = targetForColumns(launcher.target, columns, Math.max(columns, channels));
      const [x, taps] = ['x', 'filter'].map((name) => operandOf(namedInputsOf(first)[name]));
      const [depthwise, variant] = planDepthwise(launcher, x, taps, window, outputOf(first, operandOf));
      const out = outputOf(second, operandOf);
      const [sources, epilogue] = planEpilogue(out);
      const packed = pack(launcher, asMatrix(operandOf(filter)), target);
      launcher.launch(
        emitSeparable,
        {first: variant, second: epilogue},
        {depthwise, packed, out, sources, columns, pitch: out.pitch ?? columns, rows, bandRows},
        {
          target,
          tasks: rows / bandRows,
          cost: depthwiseCost(window) + sizeOf(out.shape) * (channels + 4),
          workspace: bandRows * window.output[1] * channels,
        },
      );
    },
  };
}

export function joinSeparable(program: Program): Program {
  const soleReaderOf = soleReadersIn(program);
  const replacements = new Map<Call, Call[]>();
  for (const first of program.calls) {
    if (first.kernelName !== DepthwiseConv2dNative.name) continue;
    const [between] = (partsOf(first).at(-1) as Call).outputs;
    const second = soleReaderOf(between) as Call;
    const next = plainWindowOf(second);
    if (
      !next ||
      namedInputsOf(second).x !== between ||
      sizeOf(next.filter) > 1 ||
      !sameShape(next.input, next.output)
    )
      continue;
    const {x, filter} = namedInputsOf(first);
    const window = depthwiseWindow(x.shape, filter.shape, first.attrs as WindowAttrs);
    const isAligned = !window.channelsFirst && sizeOf(next.strides) === 1;
    const pays =
      sizeOf(between.shape) >= FEWEST_ELEMENTS && next.inChannels * next.outChannels <= MOST_WEIGHTS;
    if (isAligned && pays) replacements.set(first, []).set(second, [joined(first, second, window)]);
  }
  return {...program, calls: program.calls.flatMap((call) => replacements.get(call) ?? call)};
}

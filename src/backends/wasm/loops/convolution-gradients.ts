import {sizeOf, stridesOf} from '../../../core/shapes.js';
import type {Window} from '../../../kernels/geometry/window.js';
import {offsetBy, type Operand} from '../launch.js';
import {runGemmOver, windowAxes} from './convolution.js';
import {computeImage, paddedImage} from './image-layout.js';
import {asMatrix} from './packing.js';

/** The gradient by the filter: the forward GEMM with its pixels and its taps exchanged. */
export function convolveForFilter(x: Operand, dy: Operand, window: Window, out: Operand): void {
  const image = paddedImage(x, window.channelsFirst, window.padBefore, window.padAfter);
  const [pixels, taps] = windowAxes(image, window);
  const right = asMatrix(paddedImage(dy, window.channelsFirst));
  runGemmOver(image, right, out, {...taps, outStrides: stridesOf(out.shape).slice(0, -1)}, pixels);
}

/** Along one axis, the inputs at `first`, `first + stride` and so on, which the same taps reach. */
interface Phase {
  first: number;
  pixels: number;
  taps: number[];
  /** For each tap, the output that it links to the first pixel. */
  outputs: number[];
}

function phasesOf({input, filter, strides, dilations, padBefore}: Window, axis: number): Phase[] {
  const stride = strides[axis];
  return Array.from({length: Math.min(stride, input[axis])}, (_, first) => {
    const outputOf = (tap: number): number => (first + padBefore[axis] - tap * dilations[axis]) / stride;
    const taps = [...Array(filter[axis]).keys()].reverse().filter((tap) => Number.isInteger(outputOf(tap)));
    return {first, pixels: Math.ceil((input[axis] - first) / stride), taps, outputs: taps.map(outputOf)};
  });
}

function stepOf(progression: number[]): number {
  return progression.length > 1 ? progression[1] - progression[0] : 0;
}

/**
 * The gradient by the input, which is also a transposed convolution. Each combination of phases is a plain
 * convolution of `dy` with a part of the filter, so nothing is multiplied by the zeros between strides.
 */
export function convolveForInput(dy: Operand, filter: Operand, window: Window, out: Operand): void {
  const {batch, inChannels, outChannels, channelsFirst, output, strides} = window;
  const phases = output.map((_, axis) => phasesOf(window, axis));
  const before = phases.map((all) => Math.max(0, ...all.flatMap(({outputs}) => outputs.map((at) => -at))));
  const after = phases.map((all, axis) =>
    Math.max(0, ...all.flatMap(({outputs, pixels}) => outputs.map((at) => at + pixels - output[axis]))),
  );
  computeImage(out, channelsFirst, (result) => {
    const image = paddedImage(dy, channelsFirst, before, after);
    const [imageStride, ...imageStrides] = stridesOf(image.shape);
    const [outStride, ...outStrides] = stridesOf(result.shape);
    const filterStrides = stridesOf(filter.shape);
    const combinations = phases.reduce<Phase[][]>(
      (chosen, all) => chosen.flatMap((some) => all.map((phase) => [...some, phase])),
      [[]],
    );
    for (const combination of combinations) {
      const total = (term: (phase: Phase, axis: number) => number): number =>
        combination.map(term).reduce((a, b) => a + b);
      const depths = [...combination.map(({taps}) => taps.length), outChannels];
      const isReached = sizeOf(depths) > 0;
      const depthStrides = [...combination.map(({taps}, axis) => stepOf(taps) * filterStrides[axis]), 1];
      const firstTap = isReached ? total(({taps}, axis) => taps[0] * filterStrides[axis]) : 0;
      const matrices = {
        source: {...filter, ...offsetBy(filter, firstTap), read: undefined},
        count: 1,
        stride: 0,
        depths,
        depthStrides,
        columns: inChannels,
        columnStride: outChannels,
      };
      const start = isReached
        ? total(({outputs}, axis) => (outputs[0] + before[axis]) * imageStrides[axis])
        : 0;
      runGemmOver(
        {...image, ...offsetBy(image, start)},
        matrices,
        result,
        {
          lengths: [batch, ...combination.map(({pixels}) => pixels)],
          strides: [imageStride, ...imageStrides.slice(0, -1)],
          outStrides: [outStride, ...strides.map((stride, axis) => stride * outStrides[axis])],
          outOffset: total(({first}, axis) => first * outStrides[axis]),
        },
        {
          lengths: depths,
          strides: [...combination.map(({outputs}, axis) => stepOf(outputs) * imageStrides[axis]), 1],
        },
      );
    }
  });
}

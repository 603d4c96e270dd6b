import {sizeOf} from '../../../core/shapes.js';
import type {Window} from '../../../contracts/geometry/window.js';
import {ceilQuotient, greater, lesser, minus, plus, times} from '../../../codegen/dims.js';
import {floats, multiplyAdd} from '../../../codegen/instructions.js';
import type {Dim} from '../../../codegen/ir.js';
import type {Address, Launcher, Operand, Routine} from '../launch.js';
import {FEW_CHANNELS, forCommon} from './channels.js';
import {fill} from './fill.js';
import {repeatChannels} from './image-layout.js';
import {isLongSum, sumInPieces} from './long-sums.js';
import {forBlocks} from './parts.js';
import {type Layout, layoutOf} from './window-layout.js';
import {targetForRuns} from './widths.js';

type Correlation = {x: Address; dy: Address; out: Address; layout: Layout};

/** A task adds up one row of the filter. Each image row is summed by itself first, so that long sums do not drift. */
const emitCorrelation: Routine<Correlation, boolean> = (fn, {x, dy, out, layout}, isLong) => {
  const [, down, across] = layout.axes;
  /** The outputs for which a tap lies inside the input, and where it lies for output 0. */
  const reach = ({input, output, stride, dilation, before}: typeof down, tap: Dim): Dim[] => {
    const shift = fn.let(minus(times(tap, dilation), before));
    const firstAt = (place: Dim): Dim =>
      fn.let(lesser(ceilQuotient(greater(minus(place, shift), 0), stride), output));
    return [firstAt(0), firstAt(input), shift];
  };
  const addRow = (channels: Dim, source: Dim, target: Dim, tap: Dim, columns: Dim): void =>
    forBlocks(fn, channels, 4, (channel, offsets, lanes) => {
      const sums = offsets.map(() => fn.variable(fn.floats(0)));
      const [pixels, flows, total] = (
        [
          [x, source],
          [dy, target],
          [out, tap],
        ] as const
      ).map(([tensor, pixel]) => fn.cursor(tensor.at(plus(times(pixel, channels), channel))));
      const pieces = sumInPieces(fn, sums, isLong);
      fn.sweep(flows, columns, channels, () => {
        sums.forEach((sum, at) =>
          sum.set(multiplyAdd(pixels.at(offsets[at]).load(lanes), flows.at(offsets[at]).load(lanes), sum)),
        );
        pixels.advance(times(across.stride, channels));
        pieces.added(1);
      });
      pieces.finish();
      sums.forEach((sum, at) =>
        total.at(offsets[at]).store(floats.add(total.at(offsets[at]).load(lanes), sum), lanes),
      );
    });
  fn.tasks((filterRow) => {
    const [top, bottom, rowShift] = reach(down, filterRow);
    fn.repeat(layout.images, (image) =>
      fn.range(top, bottom, 1, (row) =>
        fn.repeat(across.filter, (filterColumn) => {
          const [left, right, columnShift] = reach(across, filterColumn);
          const inputRow = plus(times(image, down.input), times(row, down.stride), rowShift);
          const source = fn.let(plus(times(inputRow, across.input), times(left, across.stride), columnShift));
          const target = fn.let(plus(times(plus(times(image, down.output), row), across.output), left));
          const [tap, columns] = [
            fn.let(plus(times(filterRow, across.filter), filterColumn)),
            fn.let(minus(right, left)),
          ];
          forCommon(fn, layout.channels, FEW_CHANNELS, (channels) =>
            addRow(channels, source, target, tap, columns),
          );
        }),
      ),
    );
  });
};

/** The gradient of a depthwise filter, from `x` and `dy` with their channels last. */
export function depthwiseFilterGradient(
  launcher: Launcher,
  x: Operand,
  dy: Operand,
  window: Window,
  out: Operand,
): void {
  const repeated = repeatChannels(launcher, x, out.shape[3]);
  const layout = layoutOf({...window, channelsFirst: false, inChannels: window.outChannels});
  fill(launcher, out, 0);
  launcher.launch(
    emitCorrelation,
    isLongSum(window.output[1]),
    {x: repeated, dy, out, layout},
    {
      target: targetForRuns(launcher.target, layout.channels),
      tasks: window.filter[0],
      cost: 3 * sizeOf(dy.shape) * sizeOf(window.filter),
    },
  );
}

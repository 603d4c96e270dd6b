// Transforms a 3×3 filter into one packed matrix for each point of a Winograd tile.
import {minus, plus, times} from '../../../codegen/dims.js';
import type {Pointer} from '../../../codegen/pointer.js';
import type {Address, Routine} from '../launch.js';
import {emitPanel, panelWidth} from '../loops/packing.js';
import {transform, TRANSFORMS} from './winograd-transforms.js';

type FilterArguments = {filter: Address; to: Address; channels: number; columns: number; pointSize: number};

/** A task is a panel of columns. `side` is that of a tile. */
export const emitFilter: Routine<FilterArguments, {side: number; isTransposed: boolean}> = (
  fn,
  {filter, to, channels, columns, pointSize},
  {side, isTransposed},
) => {
  const width = panelWidth(fn.target);
  const matrix = TRANSFORMS[side].filter;
  const [channelStride, columnStride] = isTransposed ? [1, channels] : [columns, 1];
  fn.tasks((panel) =>
    emitPanel(fn, fn.let(minus(columns, times(panel, width))), (vectors) =>
      fn.repeat(channels, (channel) =>
        vectors.forEach(([first, lanes], vector) => {
          const from = fn.cursor(
            filter.at(
              plus(times(channel, channelStride), times(plus(times(panel, width), first), columnStride)),
            ),
          );
          const packed = fn.cursor(
            to.at(plus(times(plus(times(panel, channels), channel), width), fn.lanes * vector)),
          );
          const tap = (index: number): Pointer =>
            from.at(times(isTransposed ? 8 - index : index, channels, columns));
          const down = [0, 1, 2].map((x) =>
            transform(
              fn,
              matrix,
              [0, 1, 2].map((y) => fn.let(tap(3 * y + x).load(lanes, columnStride))),
            ),
          );
          matrix.forEach((_, y) => {
            for (const value of transform(
              fn,
              matrix,
              down.map((column) => column[y]),
            )) {
              packed.store(value);
              packed.advance(pointSize);
            }
          });
        }),
      ),
    ),
  );
};

// Finds the winning tap of each window, for what needs more than a plain maximum: its index, a gradient, a dilation.
import {sizeOf} from '../../../core/shapes.js';
import type {Window} from '../../../contracts/geometry/window.js';
import {lowestValue} from '../../../contracts/pooling.js';
import {isWithin, minus, plus, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {bits, familyOf, floats, ints} from '../../../codegen/instructions.js';
import type {Dim} from '../../../codegen/ir.js';
import {laneNumbers} from '../../../codegen/lanes.js';
import {encodingOf} from '../../../codegen/pointer.js';
import type {Address, Launcher, Operand, Routine, Seen} from '../launch.js';
import {FEW_CHANNELS, forCommon} from './channels.js';
import {fill} from './fill.js';
import {type Layout, layoutOf} from './window-layout.js';
import {targetForRuns} from './widths.js';

/** What a search is for. All but `x` may be absent. */
export interface Search {
  x: Operand;
  /** Added to the taps. */
  filter?: Operand;
  maxima?: Operand;
  /** The flat index of each winner in its image or, with `countsImages`, in `x`. */
  indices?: Operand;
  countsImages?: boolean;
  /** Added to `dx` or `dFilter` at each winner. */
  dy?: Operand;
  dx?: Operand;
  dFilter?: Operand;
}

type Arguments = {
  layout: Layout;
  /** A task does this many output rows. */
  rows: number;
  /** What an image adds to an index. */
  imageStep: number;
} & Record<'x', Address> &
  Partial<Record<'filter' | 'maxima' | 'indices' | 'dy' | 'dx' | 'dFilter', Address>>;

interface Variant {
  dtype: Operand['dtype'];
  /** The size of a small filter that never leaves the input, whose taps are written out. */
  unrolled?: number[];
  /** The names of the operands that are present. */
  uses: string[];
}

/** Visits a tap with its element's offset in the image and in the filter. */
type TapVisit = (source: Dim, weight: Dim) => void;

const MAX_UNROLLED = 9;

function forEachTap(
  fn: FunctionBuilder,
  {axes}: Seen<Layout>,
  channels: Dim,
  origins: Dim[],
  unrolled: number[] | undefined,
  visit: TapVisit,
): void {
  const along = (axis: number, source: Dim, weight: Dim): void => {
    if (axis === axes.length) return visit(fn.let(times(source, channels)), times(weight, channels));
    const {input, filter, dilation} = axes[axis];
    const tapAt = (tap: Dim): void => {
      const place = fn.let(plus(origins[axis], times(tap, dilation)));
      fn.when(unrolled ? 1 : isWithin(place, input), () =>
        along(axis + 1, fn.let(plus(times(source, input), place)), plus(times(weight, filter), tap)),
      );
    };
    if (unrolled) for (let tap = 0; tap < unrolled[axis]; tap++) tapAt(tap);
    else fn.repeat(filter, tapAt);
  };
  along(0, 0, 0);
}

/** Searches one window. `inside` is the offset of its image in `x`, and `target` that of its pixel in the output. */
function searchWindow(
  fn: FunctionBuilder,
  args: Seen<Arguments>,
  {dtype, unrolled}: Variant,
  channels: Dim,
  origins: Dim[],
  inside: Dim,
  target: Dim,
  indexBase: Dim,
): void {
  const {x, filter, maxima, indices, dy, dx, dFilter} = args;
  // Written-out taps are the same for all channels, so they are found once.
  const known: [Dim, Dim][] = [];
  if (unrolled) forEachTap(fn, args.layout, channels, origins, unrolled, (...tap) => known.push(tap));
  const taps = (visit: TapVisit): void =>
    unrolled
      ? known.forEach((tap) => visit(...tap))
      : forEachTap(fn, args.layout, channels, origins, undefined, visit);
  fn.vectors(channels, (channel, lanes) => {
    const [from, to] = [fn.let(plus(inside, channel)), fn.let(plus(target, channel))];
    const best = fn.variable(dtype === 'float32' ? fn.floats(-Infinity) : fn.ints(lowestValue(dtype)));
    const winner = fn.variable(fn.ints(-1));
    taps((source, weight) => {
      const pixel = x.as(encodingOf(dtype)).at(plus(from, source)).load(lanes);
      const value = fn.let(filter ? floats.add(pixel, filter.at(plus(weight, channel)).load(lanes)) : pixel);
      if (indices || dy)
        winner.set(bits.select(ints.splat(source), winner, familyOf(best).less(best, value)));
      best.set(familyOf(best).max(best, value));
    });
    maxima?.at(to).store(best, lanes);
    if (indices) {
      const index = ints.add(winner, ints.add(ints.splat(plus(indexBase, channel)), laneNumbers(fn)));
      indices.at(to).store(bits.fill(index, ints.less(winner, fn.ints(0))), lanes);
    }
    if (!dy) return;
    const flow = fn.let(dy.at(to).load(lanes));
    taps((source, weight) => {
      const sum = fn.cursor(dx ? dx.at(plus(from, source)) : (dFilter as typeof x).at(plus(weight, channel)));
      sum.store(floats.add(sum.load(lanes), bits.keep(flow, ints.equal(winner, ints.splat(source)))), lanes);
    });
  });
}

const emitSearch: Routine<Arguments, Variant> = (fn, args, variant) => {
  const {images, axes} = args.layout;
  const [deep, down, across] = axes;
  const originOf = (place: Dim, axis: number): Dim =>
    fn.let(minus(times(place, axes[axis].stride), axes[axis].before));
  fn.range(times(fn.start, args.rows), times(fn.end, args.rows), 1, (row) => {
    const [image, ...places] = fn.coordinates(row, [images, deep.output, down.output]);
    const origins = places.map(originOf);
    forCommon(fn, args.layout.channels, FEW_CHANNELS, (channels) => {
      const inside = fn.let(times(image, deep.input, down.input, across.input, channels));
      fn.repeat(across.output, (column) => {
        const target = fn.let(times(plus(times(row, across.output), column), channels));
        searchWindow(
          fn,
          args,
          variant,
          channels,
          [...origins, originOf(column, 2)],
          inside,
          target,
          times(image, args.imageStep),
        );
      });
    });
  });
};

export function searchWindows(launcher: Launcher, {countsImages, ...operands}: Search, window: Window): void {
  const {x, dx, dFilter} = operands;
  for (const sum of [dx, dFilter]) if (sum) fill(launcher, sum, 0);
  if (sizeOf(window.outShape) === 0) return;
  const layout = layoutOf(window);
  const [deep, down] = layout.axes;
  const allRows = layout.images * deep.output * down.output;
  // Rows that add to the same elements must be in one task.
  const overlaps = [deep, down].some(({filter, dilation, stride}) => (filter - 1) * dilation >= stride);
  const rows = dFilter ? allRows : dx && overlaps ? deep.output * down.output : 1;
  const isUnrolled =
    sizeOf(window.filter) <= MAX_UNROLLED && ![...window.padBefore, ...window.padAfter].some(Boolean);
  launcher.launch(
    emitSearch,
    {
      dtype: x.dtype,
      unrolled: isUnrolled ? layout.axes.map(({filter}) => filter) : undefined,
      uses: Object.keys(operands),
    },
    {...operands, layout, rows, imageStep: countsImages ? sizeOf(x.shape.slice(1)) : 0},
    {
      target: targetForRuns(launcher.target, layout.channels),
      tasks: allRows / rows,
      cost: 12 * sizeOf(window.outShape) * sizeOf(window.filter),
    },
  );
}

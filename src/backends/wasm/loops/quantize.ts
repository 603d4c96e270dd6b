import {sizeOf} from '../../../core/shapes.js';
import {isEqual, lesser, minus, plus, times} from '../../../codegen/dims.js';
import {bits, floats, ints} from '../../../codegen/instructions.js';
import type {Expr} from '../../../codegen/ir.js';
import type {Address, Launcher, Operand, Routine} from '../launch.js';
import {maximumFold, minimumFold} from './folds.js';
import {roundUp} from './parts.js';
import {longRow} from './rows.js';
import {TASK_SIZE} from './walk.js';

/** Each task of the second launch goes over the bounds that all those of the first have found. */
const MAX_TASKS = 64;

const GREATEST_LEVEL = 255;

type Parts = {x: Address; bounds: Address; size: number; part: number; tasks: number};

function boundFolds(): ReturnType<typeof minimumFold>[] {
  return [minimumFold('float32'), maximumFold('float32')];
}

const emitBounds: Routine<Parts> = (fn, {x, bounds, size, part, tasks}) =>
  fn.tasks((task) => {
    const first = fn.let(times(task, part));
    const row = longRow(fn, [x.at(first)], fn.let(lesser(part, minus(size, first))));
    boundFolds().forEach((fold, side) =>
      bounds.at(plus(times(side, tasks), task)).store(
        row.fold(fold, ([slot]) => slot.load()),
        1,
      ),
    );
  });

const emitLevels: Routine<Parts & {outputs: Address[]}> = (fn, {x, bounds, size, part, tasks, outputs}) => {
  const [low, high] = boundFolds().map((fold, side) => {
    const found = longRow(fn, [bounds.at(times(side, tasks))], tasks).fold(fold, ([slot]) => slot.load(), 1);
    return fn.let(fold.combine(found, fn.floats(0)));
  });
  const step = floats.div(floats.sub(high, low), fn.floats(GREATEST_LEVEL));
  const scale = fn.let(bits.select(fn.floats(1), step, floats.equal(low, high)));
  const clamped = (level: Expr): Expr =>
    floats.min(floats.max(level, fn.floats(0)), fn.floats(GREATEST_LEVEL));
  const zero = fn.let(clamped(floats.round(floats.div(floats.neg(low), scale))));
  fn.when(isEqual(fn.start, 0), () => {
    outputs[1].store(scale, 1);
    outputs[2].store(ints.fromFloats(zero), 1);
  });
  fn.tasks((task) => {
    const first = fn.let(times(task, part));
    longRow(fn, [x.at(first), outputs[0].at(first)], fn.let(lesser(part, minus(size, first)))).forEach(
      ([from, to]) =>
        to.store(ints.fromFloats(clamped(floats.add(floats.round(floats.div(from.load(), scale)), zero)))),
    );
  });
};

/** Fills the levels, the scale and the zero point. */
export function quantizeDynamically(launcher: Launcher, x: Operand, outputs: Operand[]): void {
  const size = sizeOf(x.shape);
  const part = roundUp(Math.max(2 * TASK_SIZE, size / MAX_TASKS), 64);
  const tasks = Math.ceil(size / part);
  const args = {x, bounds: launcher.scratch(2 * tasks), size, part, tasks};
  launcher.launch(emitBounds, undefined, args, {tasks, cost: 4 * size});
  launcher.launch(emitLevels, undefined, {...args, outputs}, {tasks: tasks || 1, cost: 12 * size});
}

import {lanesAlong} from '../../../contracts/geometry/lanes.js';
import type {ScanAttributes} from '../../../contracts/scan.js';
import {isEqual, times} from '../../../codegen/dims.js';
import type {FunctionBuilder} from '../../../codegen/function-builder.js';
import {doubles, floats, ints} from '../../../codegen/instructions.js';
import type {Dim, Expr} from '../../../codegen/ir.js';
import {interleave, upperHalf} from '../../../codegen/lanes.js';
import {FLOAT32, INT32} from '../../../codegen/pointer.js';
import {type Address, type Launcher, offsetBy, type Operand, type Routine} from '../launch.js';
import {emitWalk, planWalk, TASK_SIZE, type Walk} from './walk.js';
import {targetForRuns} from './widths.js';

type Variant = {operation: 'add' | 'mul'; isFloat: boolean; exclusive: boolean};

interface RunningTotal {
  value: Expr;
  include(next: Expr): void;
}

/** Floats run in doubles, so that a long scan does not drift. */
function runningTotal(fn: FunctionBuilder, {operation, isFloat}: Variant): RunningTotal {
  const initial = operation === 'add' ? 0 : 1;
  if (!isFloat) {
    const total = fn.variable(fn.ints(initial));
    return {value: total, include: (next) => total.set(ints[operation](total, next))};
  }
  const [low, high] = [0, 1].map(() => fn.variable(doubles.fromFloats(fn.floats(initial))));
  return {
    value: interleave(fn, floats.fromDoubles(low), floats.fromDoubles(high), fn.lanes / 2),
    include(next): void {
      low.set(doubles[operation](low, doubles.fromFloats(next)));
      high.set(doubles[operation](high, doubles.fromFloats(upperHalf(fn, next))));
    },
  };
}

/** The walk is over the first element of each lane; `stride` leads to the next lane, and `step` along one. */
type ScanArguments = {ends: Address[]; walk: Walk; stride: number; length: number; step: number};

const emitScan: Routine<ScanArguments, Variant> = (fn, {ends, walk, stride, length, step}, variant) => {
  emitWalk(fn, walk, ends, [stride, stride], (starts, count) => {
    const scanLanes = (apart: Dim) => (): void =>
      fn.vectors(count, (_, lanes) => {
        const [from, to] = starts.map((start) => fn.cursor(start.as(variant.isFloat ? FLOAT32 : INT32)));
        const total = runningTotal(fn, variant);
        fn.sweep(from, length, step, () => {
          if (variant.exclusive) to.store(total.value, lanes, apart);
          total.include(fn.let(from.load(lanes, apart)));
          if (!variant.exclusive) to.store(total.value, lanes, apart);
          to.advance(step);
        });
        for (const start of starts) start.advance(times(fn.lanes, apart));
      });
    fn.when(isEqual(stride, 1), scanLanes(1), scanLanes(stride));
  });
};

export function scan(
  launcher: Launcher,
  x: Operand,
  {axis, exclusive = false, reverse}: ScanAttributes,
  operation: Variant['operation'],
  out: Operand,
): void {
  const {outer, length, inner} = lanesAlong(x.shape, axis);
  const strides = [length * inner, 1];
  // However long the lanes, a task takes enough of them to use whole cache lines.
  const {walk, steps, tasks} = planWalk([outer, inner], [strides, strides], Math.min(length, TASK_SIZE / 16));
  const ends = [x, out].map((end) => offsetBy(end, reverse ? (length - 1) * inner : 0));
  launcher.launch(
    emitScan,
    {operation, isFloat: x.dtype === 'float32', exclusive},
    {ends, walk, stride: steps[0], length, step: reverse ? -inner : inner},
    {target: targetForRuns(launcher.target, inner), tasks, cost: 12 * outer * length * inner},
  );
}

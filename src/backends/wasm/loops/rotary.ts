import type {Each} from '../../../core/contract.js';
import {broadcastStrides, sizeOf} from '../../../core/shapes.js';
import type {RotaryInputs} from '../../../contracts/transformer.js';
import {times} from '../../../codegen/dims.js';
import {floats} from '../../../codegen/instructions.js';
import type {Address, Launcher, Operand, Routine} from '../launch.js';
import {emitWalk, planWalk, type Walk} from './walk.js';
import {targetForRuns} from './widths.js';

/** The operands are the input, the two tables and the output. `halves` has how far on each one's upper half lies. */
type RotaryArguments = {operands: Address[]; halves: number[]; walk: Walk};

const emitRotary: Routine<RotaryArguments, number[]> = (fn, {operands, halves, walk}, steps) =>
  emitWalk(fn, walk, operands, steps, (cursors, count) =>
    fn.vectors(count, (first, lanes) => {
      const places = cursors.map((cursor, which) => {
        const low = cursor.at(times(first, steps[which]));
        return [low, low.at(halves[which])];
      });
      const out = places.pop() as (typeof places)[0];
      const [[low, high], cos, sin] = places.map((pair, which) =>
        pair.map((place) => fn.let(place.load(lanes, steps[which]))),
      );
      out[0].store(floats.sub(floats.mul(low, cos[0]), floats.mul(high, sin[0])), lanes, steps[3]);
      out[1].store(floats.add(floats.mul(high, cos[1]), floats.mul(low, sin[1])), lanes, steps[3]);
    }),
  );

export function rotate(launcher: Launcher, {x, cos, sin}: Each<RotaryInputs, Operand>, out: Operand): void {
  const operands = [x, cos, sin, out];
  const half = (x.shape.at(-1) as number) / 2;
  const {walk, steps, tasks} = planWalk(
    x.shape.with(-1, half),
    operands.map(({shape}) => broadcastStrides(shape, x.shape.length)),
  );
  launcher.launch(
    emitRotary,
    steps,
    {operands, halves: operands.map(({shape}) => (shape.at(-1) as number) - half), walk},
    {target: targetForRuns(launcher.target, walk.run), tasks, cost: 8 * sizeOf(x.shape)},
  );
}

import {sub} from '../../../formulas/expression.js';
import {indexAt, isWithin} from '../code/nodes.js';
import {perElement} from '../dispatch.js';
import {asWords, type Operand, temporary} from '../operand.js';

/** The parts that one pass joins. It is fixed, so that one shader serves any number. */
const PARTS = 6;

/** Joins tensors that each have `lines` rows, side by side. */
export function concat(all: Operand[], lines: number, out: Operand): void {
  const parts = all.filter(({block}) => block.size > 0);
  if (parts.length > PARTS) {
    const groups = Array.from({length: Math.ceil(parts.length / PARTS)}, (_, index) => {
      const group = parts.slice(index * PARTS, (index + 1) * PARTS);
      if (group.length === 1) return group[0];
      const joined = temporary([group.reduce((sum, {block}) => sum + block.size, 0)], out.dtype);
      concat(group, lines, joined);
      return joined;
    });
    return concat(groups, lines, out);
  }
  const args = {
    width: out.block.size / lines,
    parts: Array.from({length: PARTS}, (_, part) => parts[part] ?? temporary([0])).map((x) => ({
      x: asWords(x),
      length: x.block.size / lines,
    })),
  };
  const run = args.parts.every(({length}) => length % 4 === 0) ? 4 : 1;
  perElement(out, {name: 'concat', run}, args, (fn, at, {width, parts}) => {
    const [line, first] = fn.coordinates(at, [width]);
    const [column, result] = [fn.variable(first), fn.accumulator('int')];
    for (const {x, length} of parts) {
      fn.when(isWithin(column, 0, length), () => result.set(x.load(indexAt([line, column], [length]))));
      column.set(sub(column, length));
    }
    return result;
  });
}

import {each} from '../code/language.js';
import {type Operand, perElement, temporary, type Uniforms} from '../dispatch.js';

/** The parts that one pass joins. It is fixed, so that one shader serves any number. */
const PARTS = 6;

const source = (): string => `Value element(int at) {
  int line = at / width;
  int column = at - line * width;
  ${each(
    PARTS,
    (part) => `if (column >= 0 && column < width${part}) {
      return part${part}Value(line * width${part} + column);
    }
    column -= width${part};`,
  )}
  return Value(0);
}`;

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
  const operands: Record<string, Operand> = {};
  const uniforms: Uniforms = {width: out.block.size / lines};
  for (let part = 0; part < PARTS; part++) {
    operands[`part${part}`] = parts[part] ?? temporary([0]);
    uniforms[`width${part}`] = operands[`part${part}`].block.size / lines;
  }
  const run = parts.every(({block}) => (block.size / lines) % 4 === 0) ? 4 : 1;
  perElement(source(), operands, uniforms, out, {run, dtype: 'int32'});
}

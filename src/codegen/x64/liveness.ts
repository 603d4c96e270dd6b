// Numbers a listing's steps in order, and finds where each value is needed. Control flow is structured, so that is one
// stretch of positions: from its first write to its last read, or to the end of a loop that reads it from outside.
import type {Block, Value} from './listing.js';

/** How many times a loop is taken to run. */
const TRIPS = 8;

export interface Loop {
  start: number;
  end: number;
  /** How often an iteration uses each value from outside, and those that it writes. */
  uses: Map<Value, number>;
  written: Set<Value>;
}

export interface Liveness {
  loops: Map<Block, Loop>;
  /** For each file and position, the values that must then be somewhere. Constants do not count. */
  pressure: Int32Array[];
}

/** Sets `first`, `reads` and `last` of every value. A step has one position, and a loop one more at its end. */
export function analyse(root: Block, parameters: Value[]): Liveness {
  const loops = new Map<Block, Loop>();
  const values = [...parameters];
  for (const parameter of parameters) parameter.first = 0;
  let position = 0;
  let loop: Loop | undefined;

  const use = (value: Value, times: number, isWritten: boolean): void => {
    value.last = position;
    if (!loop || value.first > loop.start) return;
    loop.uses.set(value, (loop.uses.get(value) ?? 0) + times);
    if (isWritten) loop.written.add(value);
  };
  const read = (value: Value): void => {
    value.reads.push(position);
    use(value, 1, false);
  };
  const visitLoop = (body: Block): void => {
    const outer = loop;
    const inner: Loop = (loop = {start: position, end: 0, uses: new Map(), written: new Set()});
    visit(body);
    inner.end = ++position;
    loop = outer;
    inner.uses.forEach((times, value) => use(value, TRIPS * times, inner.written.has(value)));
    loops.set(body, inner);
  };
  const visit = ({steps}: Block): void => {
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index];
      position++;
      if (step.kind === 'instruction') {
        const {initial, a, b, mask, result} = step;
        if (initial) read(initial);
        if (a) read(a);
        if (b) read(b);
        if (mask) read(mask);
        if (!result) continue;
        if (result.first < 0) {
          result.first = position;
          values.push(result);
        }
        use(result, 1, true);
      } else if (step.kind === 'loop') visitLoop(step.body);
      else {
        visit(step.body);
        if (step.otherwise) visit(step.otherwise);
      }
    }
  };
  visit(root);

  const pressure = [0, 1, 2].map(() => new Int32Array(position + 1));
  for (const {file, first, last} of values) {
    pressure[file][first]++;
    pressure[file][last]--;
  }
  for (const counts of pressure) for (let at = 1; at <= position; at++) counts[at] += counts[at - 1];
  return {loops, pressure};
}

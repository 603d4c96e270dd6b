import {
  add,
  convert,
  type Expression,
  type Kind,
  less,
  mul,
  sub,
  type Term,
} from '../../../formulas/expression.js';
import {
  access,
  asBits,
  bitsAs,
  lanesIn,
  lanesOf,
  nodeOf,
  over,
  type Statement,
  vector,
  widened,
} from './nodes.js';

export interface Variable extends Expression {
  set(value: Term): void;
  add(value: Term): void;
}

/** A tensor that a shader reads. Reading outside it is harmless, and gives any value. */
export interface Input {
  kind: Kind;
  /** An element, or for a vector of indices one in each lane. */
  element(index: Term): Expression;
  /** The elements from an index that is a multiple of their count, which by default is the builder's `lanes`. */
  load(index: Term, lanes?: number): Expression;
}

/** Writes one shader. An expression is computed wherever it is used, unless `let` has named it. */
export class ShaderBuilder {
  readonly id = access('id', 'int', 1);
  /** How many neighbouring elements the code computes at once. */
  lanes = 4;
  body: Statement[] = [];
  /** The lengths of the workgroup's arrays. */
  readonly shared: number[] = [];
  private variables = 0;

  /** Computes a value here, once. */
  let(value: Expression): Expression {
    const isSettled = value.op === 'constant' || (value.name === 'variable' && !('set' in value));
    return isSettled ? value : this.declare('let', value);
  }

  variable(initial: Term, lanes = 1): Variable {
    const target = this.declare('declare', widened(nodeOf(initial), lanes));
    const set = (value: Term): void => this.assign(target, convert(value, target.kind));
    return {...target, set, add: (value) => set(add(target, value))};
  }

  /** A variable for `lanes` elements, which starts at zero. */
  accumulator(kind: Kind): Variable {
    return this.variable(convert(0, kind), this.lanes);
  }

  assign(target: Expression, value: Expression): void {
    this.body.push({op: 'assign', target, value: widened(value, lanesOf(target))});
  }

  store(part: number, vectorIndex: Expression, value: Expression): void {
    this.assign(access('output', 'int', 4, part, [vectorIndex]), asBits(value));
  }

  when(condition: Expression, body: () => void): void {
    this.nest('if', condition, body);
  }

  while(condition: Expression, body: () => void): void {
    this.nest('while', condition, body);
  }

  range(start: Term, end: Expression, step: Term, body: (index: Expression) => void): void {
    const index = this.variable(start);
    this.while(less(index, this.let(end)), () => {
      body(index);
      index.add(step);
    });
  }

  /** The inverse of `indexAt`. */
  coordinates(index: Expression, lengths: Term[]): Expression[] {
    const place = [this.let(index)];
    for (const length of [...lengths].reverse()) {
      const outer = this.let(over(place[0], length));
      place.splice(0, 1, outer, this.let(sub(place[0], mul(outer, length))));
    }
    return place;
  }

  input(number: number, kind: Kind): Input {
    const bitsAt = (index: Term, lanes = 1): Expression => access('load', 'int', lanes, number, [index]);
    const gather = (index: Expression): Expression =>
      lanesOf(index) > 1 ? vector(lanesIn(this.let(index)).map((at) => bitsAt(at))) : bitsAt(index);
    return {
      kind,
      element: (index) => bitsAs(kind, gather(nodeOf(index))),
      load: (index, lanes = this.lanes) => bitsAs(kind, bitsAt(index, lanes)),
    };
  }

  /** An array of vectors of floats in the workgroup's memory. It gives places to read or `assign`. */
  sharedArray(length: number): (index: Expression) => Expression {
    const number = this.shared.push(length) - 1;
    return (index) => access('shared', 'float', 4, number, [index]);
  }

  barrier(): void {
    this.body.push({op: 'barrier'});
  }

  private declare(op: 'let' | 'declare', value: Expression): Expression {
    const target = access('variable', value.kind, lanesOf(value), this.variables++);
    this.body.push({op, target, value});
    return target;
  }

  private nest(op: 'if' | 'while', condition: Expression, fill: () => void): void {
    const outside = this.body;
    outside.push({op, condition, body: (this.body = [])});
    fill();
    this.body = outside;
  }
}

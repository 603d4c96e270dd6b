import {isKnown, isLess, lesser, minus, modulo, plus, quotient, times} from './dims.js';
import {cast, i32} from './instructions.js';
import {
  type Dim,
  type Expr,
  type FunctionCode,
  get,
  node,
  PARAMETERS,
  set,
  type Statement,
  type Type,
} from './ir.js';
import {Cursor, INT32, type LaneCount, type Local, Pointer} from './pointer.js';
import type {Target} from './target.js';

/** Where a routine leaves word of bad input: a flag, and then the numbers that describe it. */
export const FAULT_ADDRESS = 0;

export function bitsOfFloat(value: number): number {
  return new Int32Array(Float32Array.of(value).buffer)[0];
}

/** Writes one function. Methods that take a callback emit what it emits, inside their loop or branch. */
export class FunctionBuilder {
  /** The block of arguments. */
  readonly args = new Pointer(this, get(0, 'i32'));
  /** This call does the tasks from `start` up to `end`; there is at least one. */
  readonly start = get(1, 'i32');
  readonly end = get(2, 'i32');
  /** Memory that no other thread uses, of the size that the launch asked for. */
  readonly workspace = new Pointer(this, get(3, 'i32'));
  /** The lanes of a whole vector. */
  readonly lanes: number;
  private readonly locals: Type[] = [];
  private readonly variables = new Set<number>();
  private readonly constants = new Map<number, Expr>();
  private readonly prologue: Statement[] = [];
  private block: Statement[] = [];

  constructor(readonly target: Target) {
    this.lanes = target.lanes;
  }

  emit(statement: Statement): void {
    this.block.push(statement);
  }

  /** A new variable. */
  variable(initial: Dim): Local {
    const local = this.declare(initial, this.block) as Local;
    local.set = (value) => {
      this.variables.add(local.immediate);
      this.block.push(set(local.immediate, value));
    };
    return local;
  }

  private declare(initial: Dim, block: Statement[]): Expr {
    const type = typeof initial === 'number' ? 'i32' : initial.type;
    const local = PARAMETERS + this.locals.push(type) - 1;
    block.push(set(local, initial));
    return get(local, type);
  }

  /** Computes a value here, once. */
  let(value: Expr): Expr;
  let(value: Dim): Dim;
  let(value: Dim): Dim {
    if (typeof value === 'number') return value;
    const local = this.declare(value, this.block);
    local.multipleOf = value.multipleOf;
    return local;
  }

  /** Computes an address here, once. */
  cursor(pointer: Pointer): Cursor {
    return new Cursor(this, this.variable(pointer.address), pointer.encoding);
  }

  /** Something for each lane of a vector. */
  eachLane<T>(make: (lane: number) => T): T[] {
    return Array.from({length: this.lanes}, (_, lane) => make(lane));
  }

  /** Ints that are made where they are used. */
  constant(valueOf: (lane: number) => number): Expr {
    return node('ints', 'constant', 'ints', undefined, undefined, undefined, 0, this.eachLane(valueOf));
  }

  /** An int32 in every lane. It is made once, before all loops, since engines do not hoist it. */
  ints(value: number): Expr {
    const vector =
      this.constants.get(value) ??
      this.declare(
        this.constant(() => value),
        this.prologue,
      );
    this.constants.set(value, vector);
    return vector;
  }

  /** A float in every lane. */
  floats(value: number): Expr {
    return cast(this.ints(bitsOfFloat(value)), 'floats');
  }

  private capture(body?: () => void): Statement[] {
    const outer = this.block;
    const inner = (this.block = []);
    body?.();
    this.block = outer;
    return inner;
  }

  when(condition: Dim, body: () => void, otherwise?: () => void): void {
    if (isKnown(condition)) (condition ? body : otherwise)?.();
    else this.emit({op: 'when', condition, body: this.capture(body), otherwise: this.capture(otherwise)});
  }

  /** Runs the body, and again for as long as the condition then holds. */
  doWhile(body: () => void, condition: Dim): void {
    this.emit({op: 'doWhile', condition, body: this.capture(body), otherwise: []});
  }

  /** Counts from `from` up to but not including `to`. */
  range(from: Dim, to: Dim, step: Dim, body: (index: Dim) => void): void {
    if (isKnown(from) && isKnown(to) && isKnown(step) && from + step >= to)
      return this.when(isLess(from, to), () => body(from));
    const index = this.variable(from);
    const limit = this.let(to);
    this.when(isLess(isKnown(from) ? from : index, limit), () =>
      this.doWhile(
        () => {
          body(index);
          index.set(plus(index, step));
        },
        isLess(index, limit),
      ),
    );
  }

  /** Counts from 0 up to but not including `count`. */
  repeat(count: Dim, body: (index: Dim) => void): void {
    this.range(0, count, 1, body);
  }

  /** Runs the body `count` times, moving `cursor` by `step`, which is not 0, after each. It needs no counter. */
  sweep(cursor: Cursor, count: Dim, step: Dim, body: () => void): void {
    const advancing = (): void => {
      body();
      cursor.advance(step);
    };
    if (count === 1) return advancing();
    this.when(isLess(0, count), () => {
      const end = this.let(
        cursor.at(isKnown(count) && isKnown(step) ? count * step : i32.mul(count, step)).address,
      );
      this.doWhile(advancing, i32.isZero(i32.equal(cursor.address, end)));
    });
  }

  /** Covers `count` things with groups of `width`, and then with one group of those that are left. */
  groups(count: Dim, width: number, body: (first: Dim, size: Dim) => void): void {
    const total = this.let(count);
    const rest = this.let(modulo(total, width));
    const whole = this.let(minus(total, rest));
    this.range(0, whole, width, (first) => body(first, width));
    this.when(rest, () => body(whole, rest));
  }

  /** Covers `count` elements with vectors. Give `lanes` to `load` and `store`. */
  vectors(count: Dim, body: (first: Dim, lanes: Dim) => void): void {
    this.groups(count, this.lanes, (first, lanes) => body(first, this.laneCount(lanes)));
  }

  /** A count of lanes, from 1 to a whole vector, in a form that makes the loads and stores that take it short. */
  laneCount(count: Dim): Dim {
    if (isKnown(count) || this.target.hasMaskedMoves) return count;
    const last = this.let(times(minus(count, 1), INT32.bytes));
    const counted: LaneCount = this.let(count);
    counted.laneBytes = this.eachLane((lane) => lane && this.let(lesser(INT32.bytes * lane, last)));
    return counted;
  }

  /** Runs the body for each task of this call. */
  tasks(body: (task: Dim) => void): void {
    this.range(this.start, this.end, 1, body);
  }

  /** The coordinates of a row-major index. The first length is not used. */
  coordinates(index: Dim, lengths: Dim[]): Dim[] {
    const coordinates: Dim[] = [];
    let rest = this.let(index);
    for (let axis = lengths.length - 1; axis >= 0; axis--) {
      coordinates[axis] = lengths[axis] === 1 ? 0 : axis === 0 ? rest : this.let(modulo(rest, lengths[axis]));
      if (axis > 0) rest = this.let(quotient(rest, lengths[axis]));
    }
    return coordinates;
  }

  /** Ends the call, and has the launch's `onFault` called with up to seven numbers. */
  fault(...details: Dim[]): void {
    [1, ...details].forEach((value, index) => new Pointer(this, FAULT_ADDRESS).at(index).storeInt(value));
    this.emit(node('control', 'leave', 'none'));
  }

  finish(): FunctionCode {
    return {locals: this.locals, variables: this.variables, body: this.prologue.concat(this.block)};
  }
}

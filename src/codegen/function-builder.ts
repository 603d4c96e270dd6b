import {isKnown, isLess, lesser, minus, modulo, plus, quotient, times} from './dims.js';
import {type Code, encodeFunction, I32, type ValueType} from './wasm/encoder.js';
import {control, type Dim, type Expr, i32, i32x4} from './instructions.js';
import {Cursor, LANES, Pointer} from './pointer.js';
import type {Target} from './target.js';

/** A variable of the function. */
export interface Local extends Expr {
  set(value: Dim): void;
}

/** Where a routine leaves word of bad input: a flag, and then the numbers that describe it. */
export const FAULT_ADDRESS = 0;

const PARAMETERS = 4;

/** Writes one function. Methods that take a callback emit what it emits, inside their loop or branch. */
export class FunctionBuilder {
  /** The block of arguments. */
  readonly args = new Pointer(this, {type: I32, code: control.get(0)});
  /** This call does the tasks from `start` up to `end`; there is at least one. */
  readonly start: Expr = {type: I32, code: control.get(1)};
  readonly end: Expr = {type: I32, code: control.get(2)};
  /** Memory that no other thread uses, of the size that the launch asked for. */
  readonly workspace = new Pointer(this, {type: I32, code: control.get(3)});
  private readonly locals: ValueType[] = [];
  private readonly constants = new Map<number, Expr>();
  private prologue: Code = '';
  private block: Code = '';

  constructor(readonly target: Target) {}

  emit(code: Code): void {
    this.block += code;
  }

  /** A new variable. */
  variable(initial: Dim): Local {
    const type = typeof initial === 'number' ? I32 : initial.type;
    const index = PARAMETERS + this.locals.push(type) - 1;
    this.block += control.set(index, initial);
    return {
      type,
      code: control.get(index),
      multipleOf: undefined,
      set: (value) => void (this.block += control.set(index, value)),
    };
  }

  /** Computes a value here, once. */
  let(value: Expr): Expr;
  let(value: Dim): Dim;
  let(value: Dim): Dim {
    if (typeof value === 'number') return value;
    const local = this.variable(value);
    local.multipleOf = value.multipleOf;
    return local;
  }

  /** Computes an address here, once. */
  cursor(pointer: Pointer): Cursor {
    return new Cursor(this, this.variable(pointer.address));
  }

  /** An int32 in every lane. It is made once, before all loops, since engines do not hoist it. */
  ints(value: number): Expr {
    let vector = this.constants.get(value);
    if (!vector) {
      this.prologue += this.capture(() => (vector = this.let(i32x4.constant([value, value, value, value]))));
      this.constants.set(value, vector as unknown as Expr);
    }
    return vector as Expr;
  }

  /** A float in every lane. */
  floats(value: number): Expr {
    return this.ints(new Int32Array(Float32Array.of(value).buffer)[0]);
  }

  private capture(body: () => unknown): Code {
    const outer = this.block;
    this.block = '';
    body();
    const inner = this.block;
    this.block = outer;
    return inner;
  }

  when(condition: Dim, body: () => void, otherwise?: () => void): void {
    if (isKnown(condition)) (condition ? body : otherwise)?.();
    else this.emit(control.when(condition, this.capture(body), otherwise && this.capture(otherwise)));
  }

  /** Runs the body, and again for as long as the condition then holds. */
  doWhile(body: () => void, condition: Dim): void {
    this.emit(control.doWhile(this.capture(body), condition));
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
    this.groups(count, LANES, (first, lanes) => body(first, this.lanes(lanes)));
  }

  /** A count of lanes from 1 to 4, in a form that makes the loads and stores that take it short. */
  lanes(count: Dim): Dim {
    if (isKnown(count)) return count;
    const last = this.let(times(minus(count, 1), 4));
    return {...this.let(count), laneBytes: [4, 8, 12].map((bytes) => this.let(lesser(bytes, last)) as Expr)};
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
    this.emit(control.leave);
  }

  finish(): Code {
    return encodeFunction(this.locals, this.prologue + this.block);
  }
}

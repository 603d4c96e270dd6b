// A function as x64 instructions on as many registers as it likes, which the allocator then makes real.
import type {Memory} from './encoder.js';
import type {Form} from './forms.js';

/** The files of registers. Only AVX-512 has one for masks. */
export const [SCALARS, VECTORS, MASKS] = [0, 1, 2];

/** A virtual register. */
export class Value {
  // Declared, not initialised: field initialisers are slow until an engine has optimised them.
  /** Set where it is written more than once. */
  declare isVariable: boolean;
  /** The int32s of a constant, which no instruction writes. */
  declare words: number[] | undefined;
  /** What `Listing.pure` has made of it, and whether that made it. */
  declare derived: {key: unknown; operand: Value | number; value: Value}[] | undefined;
  declare isShared: boolean;
  /** The positions at which it is first written, read, and last needed. */
  declare first: number;
  declare reads: number[];
  declare last: number;
  /** How many of the reads lie behind. */
  declare readsDone: number;
  /** Its register or -1, its place in memory, and whether that is out of date. */
  declare register: number;
  declare home: Memory | undefined;
  declare isDirty: boolean;
  declare readonly file: number;
  /** Where it is made. */
  declare readonly block: Block;

  constructor(file: number, block: Block, words?: number[]) {
    this.file = file;
    this.block = block;
    this.words = words;
    this.isVariable = this.isShared = this.isDirty = false;
    this.derived = this.home = undefined;
    this.first = words ? 0 : -1;
    this.reads = [];
    this.last = this.readsDone = 0;
    this.register = -1;
  }
}

/** The result goes to the first of the form's operands, and `a`, `b` to the others. With no form, it is a move. */
export interface Instruction {
  kind: 'instruction';
  form: Form | undefined;
  result: Value | undefined;
  /** What the result's register must hold beforehand. */
  initial: Value | undefined;
  /** The operand in vvvv or reg, and the one in r/m. */
  a: Value | undefined;
  b: Value | undefined;
  /** Where it is not -1, r/m is the heap at this many bytes past the offset in `b`. */
  displacement: number;
  mask: Value | undefined;
  immediate: number;
  /** The bytes of its vectors. */
  width: number;
}

/** Its condition tests the flags: those set before it or, in a loop, at the end of its body. */
export interface Branch {
  kind: 'when' | 'loop' | 'leave';
  condition: number;
  body: Block;
  otherwise?: Block;
}

export interface Block {
  steps: (Instruction | Branch)[];
  parent?: Block;
  depth: number;
  isLoop: boolean;
  isOpen: boolean;
}

export class Listing {
  readonly root: Block = {steps: [], depth: 0, isLoop: false, isOpen: true};
  block = this.root;
  private readonly constants = new Map<string | number, Value>();

  /** @param hasMasks Whether masks have registers of their own, as in AVX-512, or are vectors. */
  constructor(
    readonly lanes: number,
    readonly hasMasks: boolean,
  ) {}

  /** Adds an instruction whose result, if it has one, is in that file. */
  add(form: Form | undefined, file: number | undefined, a?: Value, b?: Value, immediate = 0): Instruction {
    const instruction: Instruction = {
      kind: 'instruction',
      form,
      result: file === undefined ? undefined : new Value(file, this.block),
      initial: undefined,
      a,
      b,
      displacement: -1,
      mask: undefined,
      immediate,
      width: 4 * this.lanes,
    };
    this.block.steps.push(instruction);
    return instruction;
  }

  /** A new value, of the same file as the last operand unless `file` says otherwise. */
  compute(form: Form, a: Value | undefined, b: Value, immediate = 0, file = b.file, width?: number): Value {
    const instruction = this.add(form, file, a, b, immediate);
    if (width) instruction.width = width;
    return instruction.result as Value;
  }

  /** A new value that starts as a copy of `initial`, which an instruction then changes. */
  update(form: Form | undefined, initial: Value, a?: Value, b?: Value, immediate = 0): Value {
    const instruction = this.add(form, initial.file, a, b, immediate);
    instruction.initial = initial;
    return instruction.result as Value;
  }

  /**
   * What `make` computes from two values or a value and a number, and from nothing else. It is computed once, and
   * outside every loop in which those do not change. Routines count on this for their addresses.
   */
  pure(key: unknown, x: Value, y: Value | number, make: () => Value): Value {
    const other = typeof y === 'number' ? x : y;
    // A sum of a variable most often replaces it, in the same register.
    if ((x.isVariable && key === 'add') || (other !== x && other.isVariable)) return make();
    const inner = this.block;
    for (const {key: known, operand, value} of (x.derived ??= []))
      if (known === key && operand === y && (x.isVariable ? value.block === inner : value.block.isOpen))
        return value;
    const depth = x.isVariable ? inner.depth : Math.max(x.block.depth, other.block.depth);
    for (let block = inner; block.depth > depth; block = block.parent as Block)
      if (block.isLoop) this.block = block.parent as Block;
    const value = make();
    this.block = inner;
    value.isShared = true;
    x.derived.push({key, operand: y, value});
    return value;
  }

  /** Gives a variable a value. */
  assign(variable: Value, value: Value, isTemporary: boolean): void {
    variable.derived = undefined;
    const last = this.block.steps.at(-1) as Instruction | undefined;
    if (!isTemporary || value.isShared || last?.result !== value) this.update(undefined, value);
    (this.block.steps.at(-1) as Instruction).result = variable;
  }

  /** A vector of int32s, or the one that it has in every lane. */
  constant(words: number | number[], file = VECTORS): Value {
    const key = typeof words === 'number' ? words | 0 : `${file} ${words}`;
    let value = this.constants.get(key);
    if (!value) {
      const all = typeof words === 'number' ? new Array<number>(this.lanes).fill(words | 0) : words;
      this.constants.set(key, (value = new Value(file, this.root, all)));
    }
    return value;
  }

  /** The mask that holds in each lane whose bit is set. */
  constantMask(bits: number): Value {
    return this.hasMasks
      ? this.constant([bits], MASKS)
      : this.constant(Array.from({length: this.lanes}, (_, lane) => -((bits >> lane) & 1)));
  }

  /** What `fill` adds, as a block that is still to be added to this one. */
  nest(isLoop: boolean, fill: () => void): Block {
    const parent = this.block;
    const block: Block = (this.block = {steps: [], parent, depth: parent.depth + 1, isLoop, isOpen: true});
    fill();
    block.isOpen = false;
    this.block = parent;
    return block;
  }
}

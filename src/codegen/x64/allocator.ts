// Gives a listing's values their registers and encodes it, in one pass. Each loop chooses on entry what it keeps in
// registers, so that an inner loop has all of them, whatever the loops around it need.
import {
  ALIGNMENT,
  ALWAYS,
  Encoder,
  HEAP,
  type Memory,
  NONE,
  R8,
  RCX,
  RDX,
  RSI,
  RSP,
  ZEROING,
} from './encoder.js';
import {type Form, forms} from './forms.js';
import type {Block, Branch, Instruction, Listing, Value} from './listing.js';
import {analyse, type Liveness, type Loop} from './liveness.js';
import {Registers} from './registers.js';

/** Where a function finds `args`, `start`, `end` and `workspace`. It may change every register but `HEAP`. */
export const PARAMETER_REGISTERS = [RSI, RDX, RCX, R8];

class Allocator {
  private readonly encoder: Encoder;
  private readonly registers: Registers;
  private readonly liveness: Liveness;
  private readonly exits: number[] = [];

  constructor(
    private readonly listing: Listing,
    parameters: Value[],
  ) {
    this.encoder = new Encoder(listing.hasMasks);
    this.registers = new Registers(this.encoder, 4 * listing.lanes, listing.hasMasks);
    this.liveness = analyse(listing.root, parameters);
    parameters.forEach((value, index) => this.registers.place(value, PARAMETER_REGISTERS[index], true));
  }

  print(): Uint8Array {
    const {encoder, registers} = this;
    encoder.emit(forms.add_64, 0, RSP);
    const opening = encoder.bytes.length;
    this.printBlock(this.listing.root);
    for (const exit of this.exits) encoder.land(exit);
    const frame = Math.ceil(registers.frame / ALIGNMENT) * ALIGNMENT;
    encoder.patch(opening, -frame);
    encoder.emit(forms.add_64, 0, RSP, 0, frame);
    encoder.emit(forms.ret);
    return encoder.finish();
  }

  private printBlock({steps}: Block): void {
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index];
      this.registers.position++;
      if (step.kind === 'instruction') this.printInstruction(step);
      else if (step.kind === 'loop') this.printLoop(step);
      else if (step.kind === 'when') this.printWhen(step);
      else this.exits.push(this.encoder.jump(ALWAYS));
    }
  }

  /** The register for a result. Where it must start as a copy, that must not overwrite another operand. */
  private registerFor({result, initial, a, b, mask}: Instruction): number {
    const {registers} = this;
    const {file, register} = result as Value;
    const isOperand = result === a || result === b || result === mask;
    if (register >= 0 && (!initial || initial === result || !isOperand)) return register;
    if (!initial) return registers.take(file, registers.position + 1);
    return initial.register >= 0 && initial.last === registers.position
      ? initial.register
      : registers.take(file);
  }

  private printInstruction(instruction: Instruction): void {
    const {registers, encoder} = this;
    const {form, result, initial, a, b, mask, displacement} = instruction;
    if (initial && initial === result) registers.load(initial);
    const first = a ? registers.load(a) : 0;
    const masking = mask ? registers.load(mask) : 0;
    let rm: number | Memory = 0;
    if (displacement >= 0) rm = {base: HEAP, index: b ? registers.load(b) : NONE, displacement};
    else if (b) rm = b.register < 0 && !form?.needsRegister ? registers.homeOf(b) : registers.load(b);
    const to = result ? this.registerFor(instruction) : first;

    const from = initial?.register ?? to;
    if (
      from >= 0 &&
      from !== to &&
      (form === forms.add_constant || (form === forms.add && typeof rm === 'number'))
    ) {
      encoder.emit(forms.lea, to, {
        base: from,
        index: b ? (rm as number) : NONE,
        displacement: instruction.immediate,
      });
    } else {
      if (initial) registers.copy(initial, to);
      if (form) this.encode(form, instruction, to, first, rm, masking);
    }
    if (result) registers.place(result, to, true);
  }

  private encode(
    form: Form,
    instruction: Instruction,
    to: number,
    first: number,
    rm: number | Memory,
    mask: number,
  ): void {
    const {encoder} = this;
    const {result, initial, immediate, width} = instruction;
    const {operands} = form;
    if (form === forms.vblendvps) encoder.emit(form, to, rm, first, mask << 4, width);
    else if (form.isVexOnly && instruction.mask) encoder.emit(form, to, rm, mask, 0, width);
    else if (operands === 'VM') encoder.emit(form, 0, rm, to, immediate, width);
    else if (operands[0] === 'M') encoder.emit(form, first, result ? to : rm, 0, immediate, width, mask);
    else {
      const zeroing = mask && !initial && form !== forms.vblendmps ? ZEROING : 0;
      encoder.emit(form, to, rm, operands === 'RVM' ? first : 0, immediate, width, mask | zeroing);
    }
  }

  /** Fills the registers that a loop's own values leave free with those from outside that it uses most. */
  private enter({start, end, uses, written}: Loop): void {
    const {registers} = this;
    const held = [...registers.layout().keys()].filter((value) => !uses.has(value));
    const wanted = [...uses.keys()].sort((a, b) => (uses.get(b) as number) - (uses.get(a) as number));
    registers.usable.forEach((usable, file) => {
      const pressure = this.liveness.pressure[file];
      let peak = 0;
      for (let at = start; at < end; at++) if (pressure[at] > peak) peak = pressure[at];
      const candidates = [...wanted, ...held].filter((value) => value.file === file);
      const free = usable.length - (peak - pressure[start]);
      // Those that get no register take turns in one.
      const room = uses.has(candidates[free]) ? Math.max(free - 1, 0) : Math.max(free, 0);
      for (const value of candidates.splice(room)) if (value.register >= 0) registers.evict(value);
      for (const value of candidates) {
        registers.load(value);
        if (written.has(value)) value.isDirty = true;
      }
    });
  }

  private printLoop({condition, body}: Branch): void {
    const {registers, encoder} = this;
    this.enter(this.liveness.loops.get(body) as Loop);
    const layout = registers.layout();
    encoder.align();
    const head = encoder.bytes.length;
    this.printBlock(body);
    registers.arrange(layout);
    encoder.jump(condition, head);
    registers.position++;
  }

  private printWhen({condition, body, otherwise}: Branch): void {
    const {registers, encoder} = this;
    const before = registers.layout();
    let skip = encoder.jump(condition ^ 1);
    this.printBlock(body);
    let after = before;
    if (otherwise) {
      after = registers.layout();
      const other = skip;
      skip = encoder.jump(ALWAYS);
      encoder.land(other);
      registers.assume(before);
      this.printBlock(otherwise);
    }
    // What the other path has at home as well need not be brought back to its register.
    after.forEach(({register, isDirty}, value) => {
      if (value.last <= registers.position || (!isDirty && value.register !== register)) after.delete(value);
    });
    registers.arrange(after);
    encoder.land(skip);
  }
}

/** A function's bytes. It must be called with the stack aligned to `ALIGNMENT`. */
export function allocate(listing: Listing, parameters: Value[]): Uint8Array {
  return new Allocator(listing, parameters).print();
}

// Which value each register holds, as one pass goes through a function. A value that must give up its register goes to
// its home on the stack, and a constant's home is after the code.
import {type Encoder, HEAP, type Memory, NONE, RSP} from './encoder.js';
import {forms} from './forms.js';
import {SCALARS, type Value} from './listing.js';

/** The values that are in registers, with where each is and whether its home is out of date. */
export type Layout = Map<Value, {register: number; isDirty: boolean}>;

const LOADS = [forms.mov_64, forms.vmovups, forms.kmovw];
const STORES = [forms.mov_store64, forms.vmovups_store, forms.kmovw_store];

function numbers(first: number, end: number): number[] {
  return Array.from({length: end - first}, (_, index) => first + index);
}

const SCALAR_REGISTERS = numbers(0, HEAP).filter((register) => register !== RSP);

export class Registers {
  /** The step that is being printed. */
  position = 0;
  /** The bytes of stack that homes take. */
  frame = 0;
  /** For each file, the registers that values may have. Mask register 0 stands for no mask. */
  readonly usable: number[][];
  private readonly holders: (Value | undefined)[][] = [[], [], []];
  /** The last value in each home, for scalars and masks and then for vectors. */
  private readonly tenants: Value[][] = [[], []];

  constructor(
    private readonly encoder: Encoder,
    private readonly width: number,
    hasEvex: boolean,
  ) {
    this.usable = [SCALAR_REGISTERS, numbers(0, hasEvex ? 32 : 16), numbers(1, 8)];
  }

  homeOf(value: Value): Memory {
    if (value.words) return (value.home ??= this.encoder.constant(value.words));
    if (value.home) return value.home;
    const tenants = this.tenants[value.file & 1];
    const index = tenants.findIndex(({last}) => last < value.first);
    if (index >= 0) value.home = tenants[index].home as Memory;
    else {
      const bytes = value.file & 1 ? this.width : 8;
      this.frame = Math.ceil(this.frame / bytes) * bytes + bytes;
      value.home = {base: RSP, index: NONE, displacement: this.frame - bytes};
    }
    tenants[index < 0 ? tenants.length : index] = value;
    return value.home;
  }

  /** Copies a value to a register. Like all that this class emits, it leaves the flags alone. */
  copy(value: Value, to: number): void {
    const {file, register} = value;
    if (register === to) return;
    this.encoder.emit(
      LOADS[file],
      to,
      register < 0 ? this.homeOf(value) : register,
      0,
      0,
      this.widthOf(file),
    );
  }

  private widthOf(file: number): number {
    return file & 1 ? this.width : 16;
  }

  /** Records that a register holds a value, and nothing else does. */
  place(value: Value, register: number, isDirty: boolean): void {
    const holders = this.holders[value.file];
    const old = holders[register];
    if (old) old.register = -1;
    if (value.register >= 0) holders[value.register] = undefined;
    holders[register] = value;
    value.register = register;
    value.isDirty = isDirty;
  }

  /** Takes a value out of its register, and to its home if it is needed from `from` on. */
  evict(value: Value, from = this.position): void {
    const {file, register} = value;
    if (value.isDirty && value.last >= from)
      this.encoder.emit(STORES[file], register, this.homeOf(value), 0, 0, this.widthOf(file));
    this.holders[file][register] = undefined;
    value.register = -1;
  }

  /** A register that holds nothing needed from `from` on. If there is none, the value that is read last gives way. */
  take(file: number, from = this.position): number {
    const holders = this.holders[file];
    const usable = this.usable[file];
    for (let index = 0; index < usable.length; index++) {
      const holder = holders[usable[index]];
      if (!holder || holder.last < from) return usable[index];
    }
    let [register, latest] = [0, 0];
    for (let index = 0; index < usable.length; index++) {
      const holder = holders[usable[index]] as Value;
      while (holder.reads[holder.readsDone] < this.position) holder.readsDone++;
      const next = holder.reads[holder.readsDone] ?? holder.last + 1e6;
      if (next > latest) {
        register = usable[index];
        latest = next;
      }
    }
    this.evict(holders[register] as Value);
    return register;
  }

  /** The register of a value, which is loaded if it has none. */
  load(value: Value): number {
    if (value.register < 0) {
      const register = this.take(value.file);
      this.copy(value, register);
      this.place(value, register, false);
    }
    return value.register;
  }

  /** The values in registers that are needed after this step. */
  layout(): Layout {
    const layout: Layout = new Map();
    for (let file = SCALARS; file < 3; file++)
      this.holders[file].forEach((value, register) => {
        if (value && value.last > this.position) layout.set(value, {register, isDirty: value.isDirty});
      });
    return layout;
  }

  /** Takes the registers to be as in a layout, as they are where a jump from there lands. */
  assume(layout: Layout): void {
    for (const holders of this.holders) {
      for (const value of holders) if (value) value.register = -1;
      holders.length = 0;
    }
    layout.forEach(({register, isDirty}, value) => this.place(value, register, isDirty));
  }

  /** Moves values until they lie as in a layout, which then counts as dirty all that is dirty here. */
  arrange(layout: Layout): void {
    const misplaced: Value[] = [];
    for (const holders of this.holders)
      for (const value of holders) if (value && !layout.has(value)) this.evict(value, this.position + 1);
    layout.forEach((wanted, value) => {
      if (value.register >= 0) wanted.isDirty ||= value.isDirty;
      if (value.register !== wanted.register) misplaced.push(value);
    });
    for (const value of misplaced) {
      const {register, isDirty} = layout.get(value) as {register: number; isDirty: boolean};
      // One that is in the way goes through its home, which also breaks circles.
      const blocker = this.holders[value.file][register];
      if (blocker) this.evict(blocker, 0);
      this.copy(value, register);
      this.place(value, register, isDirty);
    }
    this.assume(layout);
  }
}

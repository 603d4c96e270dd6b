import type {Module} from '../../../codegen/target.js';
import {weightOf} from '../../../compiler/weight-store.js';
import {BoundedCache} from '../../../core/bounded-cache.js';
import type {EncodedValues} from '../../../core/encoded.js';
import {
  type Address,
  type Fill,
  type HostStep,
  type Launch,
  Launcher,
  type Place,
  type Settings,
  wordAt,
} from '../launch.js';
import {describeLaunch, generate, type Word, writeWord} from './arguments.js';
import {loadModule} from './module.js';
import type {Block, Residence} from './residency.js';
import type {Threads} from './threads.js';

/** The most variants of one routine that are kept. */
const MAX_VARIANTS = 512;

/** An eager call gets code of its own after this many runs and this much work, by when that has long paid. */
const HOT_RUNS = 4;
const HOT_COST = 400_000_000;

/** The code of single launches. */
export class EagerCode {
  private readonly modules = new Map<Launch['routine'], BoundedCache<string, Module>>();
  private readonly argumentBlock: Block = {address: 0, bytes: 0};

  constructor(readonly threads: Threads) {}

  /** A launch's code. Unless specialized, it reads its numbers from the arguments and so serves every shape. */
  moduleOf(launch: Launch, words: Word[], specialize = false): Module {
    let variants = this.modules.get(launch.routine);
    if (!variants) {
      variants = new BoundedCache(MAX_VARIANTS, (module) => module.dispose());
      this.modules.set(launch.routine, variants);
    }
    return variants.obtain(describeLaunch(launch, words, specialize), () =>
      loadModule(this.threads.residency, launch.target, [generate(launch, specialize)]),
    );
  }

  call(module: Module, words: Word[], launch: Launch): void {
    const {residency} = this.threads;
    const {address} = residency.enlarge(this.argumentBlock, 4 * words.length);
    for (let index = 0; index < words.length; index++)
      writeWord(words[index], address / 4 + index, residency.heap);
    this.threads.callFunction(module, 0, address, launch);
  }

  launchNow(launch: Launch): void {
    const words: Word[] = [];
    this.call(this.moduleOf(launch, words), words, launch);
  }
}

/** A place that stands for other memory in each run of a plan. */
export interface Slot extends Place {
  /** Set during a run, where the memory is a tensor's. */
  residence: Residence | undefined;
}

export function makeSlot(): Slot {
  return {address: 0, residence: undefined};
}

/** What a kernel's body asked for in an eager call. It can run again for any tensors of the same shapes. */
export class EagerPlan extends Launcher {
  readonly specializes = false;
  /** The elements of the tables that it holds. */
  tableSize = 0;
  private steps: (() => void)[] = [];
  private readonly temporaries: Block[] = [];
  private readonly newlyPacked: Residence[] = [];

  /** @param patience How many times `HOT_COST` its launches wait for. */
  constructor(
    settings: Settings,
    private readonly code: EagerCode,
    private readonly patience = 1,
  ) {
    super(settings);
  }

  protected add(launch: Launch): void {
    let words: Word[] = [];
    const {code} = this;
    let module = code.moduleOf(launch, words);
    let runsLeft = launch.specializesWhenHot
      ? Math.max(HOT_RUNS, Math.ceil((this.patience * HOT_COST) / (launch.cost ?? 0)))
      : Infinity;
    const slots = words.flatMap((word) =>
      typeof word === 'object' && 'place' in word ? [word.place as Slot] : [],
    );
    this.steps.push(() => {
      for (const slot of slots) this.bringIn(slot);
      if (runsLeft-- === 0 || module.isDisposed) module = code.moduleOf(launch, (words = []), runsLeft < 0);
      code.call(module, words, launch);
    });
  }

  /** Gives a slot the address of its tensor's values, which are decoded if they are not in wasm memory. */
  bringIn(slot: Slot): void {
    const {residence} = slot;
    if (residence)
      slot.address = residence.address || this.code.threads.residency.reside(residence.buffer).address;
  }

  onHost(weight: Address, addresses: Address[], step: HostStep): void {
    this.steps.push(() => {
      for (const {place} of addresses) this.bringIn(place as Slot);
      const encoded = (weight.place as Slot).residence?.buffer.encoded as EncodedValues;
      step(encoded, this.code.threads.residency.heap, addresses.map(wordAt));
    });
  }

  scratch(elements: number): Address {
    const place = makeSlot();
    this.steps.push(() => this.reserve(place, elements));
    return {place, offset: 0};
  }

  table(values: Int32Array | Float32Array): Address {
    const table = this.scratch(values.length);
    const words = new Int32Array(values.buffer, values.byteOffset, values.length);
    this.tableSize += words.length;
    this.steps.push(() => this.code.threads.residency.heap.ints.set(words, table.place.address / 4));
    return table;
  }

  derived(source: Address, key: string, elements: number, fill: Fill): Address {
    const made = {place: makeSlot(), offset: 0};
    const fullKey = `${source.offset} ${key}`;
    const outer = this.steps;
    const filling: EagerPlan['steps'] = (this.steps = []);
    fill(made, this);
    const {residency} = this.code.threads;
    const fillAt = (address: number): void => {
      made.place.address = address;
      for (const step of filling) step();
    };
    (this.steps = outer).push(() => {
      const {residence} = source.place as Slot;
      if (!residence) return fillAt(this.reserve(made.place, elements));
      let packed = residence.packed?.get(fullKey);
      if (!packed) {
        packed = weightOf(residence.buffer).pack(fullKey, () => residency.layOut(4 * elements, fillAt));
        residency.attach(residence, fullKey, packed);
        this.newlyPacked.push(residence);
      }
      made.place.address = packed.layout.address;
    });
    return made;
  }

  private reserve(slot: Slot, elements: number): number {
    const block = this.code.threads.residency.allocate(4 * elements);
    this.temporaries.push(block);
    return (slot.address = block.address);
  }

  run(): void {
    try {
      for (const step of this.steps) step();
    } finally {
      const {residency} = this.code.threads;
      while (this.temporaries.length > 0) residency.free(this.temporaries.pop() as Block);
      while (this.newlyPacked.length > 0) residency.unload(this.newlyPacked.pop() as Residence);
    }
  }
}

import {type Address, type Fill, type Launch, Launcher, type Place} from '../launch.js';
import {describeLaunch, generate, type Word, writeWord} from './arguments.js';
import {heap} from './heap.js';
import {Module} from './module.js';
import {allocate, attach, type Block, free, type Residence} from './residency.js';
import {callFunction} from './threads.js';

/** The most variants of one routine that are kept. */
const MAX_VARIANTS = 512;

/** An eager call gets code of its own after this many runs and this much work, by when that has long paid. */
const HOT_RUNS = 4;
const HOT_COST = 400_000_000;

const modules = new Map<Launch['routine'], Map<string, Module>>();
let evictions = 0;
let argumentBlock: Block | undefined;

/** A launch's code. Unless specialized, it reads its numbers from the arguments and so serves every shape. */
function moduleOf(launch: Launch, words: Word[], specialize = false): Module {
  const key = describeLaunch(launch, words, specialize);
  let variants = modules.get(launch.routine);
  if (!variants) modules.set(launch.routine, (variants = new Map()));
  let module = variants.get(key);
  if (!module) {
    for (const [oldest, evicted] of variants) {
      if (variants.size < MAX_VARIANTS) break;
      variants.delete(oldest);
      evicted.dispose();
      evictions++;
    }
    variants.set(key, (module = new Module([generate(launch, specialize)])));
  }
  return module;
}

function call(module: Module, words: Word[], launch: Launch): void {
  if (!argumentBlock || argumentBlock.bytes < 4 * words.length) {
    const larger = allocate(8 * words.length);
    if (argumentBlock) free(argumentBlock);
    argumentBlock = larger;
  }
  const {address} = argumentBlock;
  const views = heap();
  for (let index = 0; index < words.length; index++) writeWord(words[index], address / 4 + index, views);
  callFunction(module, 0, address, launch);
}

/** Runs a launch now. */
export function launchNow(launch: Launch): void {
  const words: Word[] = [];
  call(moduleOf(launch, words), words, launch);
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
  private readonly evictions = evictions;

  /** Says whether all of its code is still held. */
  get isCurrent(): boolean {
    return this.evictions === evictions;
  }

  protected add(launch: Launch): void {
    let words: Word[] = [];
    let module = moduleOf(launch, words);
    let runsLeft = launch.specializesWhenHot
      ? Math.max(HOT_RUNS, Math.ceil(HOT_COST / (launch.cost ?? 0)))
      : Infinity;
    this.steps.push(() => {
      if (runsLeft-- === 0) module = moduleOf(launch, (words = []), true);
      call(module, words, launch);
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
    this.steps.push(() => heap().ints.set(words, table.place.address / 4));
    return table;
  }

  derived(source: Address, key: string, elements: number, fill: Fill): Address {
    const made = {place: makeSlot(), offset: 0};
    const fullKey = `${source.offset} ${key}`;
    const outer = this.steps;
    const filling: EagerPlan['steps'] = (this.steps = []);
    fill(made, this);
    (this.steps = outer).push(() => {
      // A tensor's buffer never changes, so what is made from it holds for as long as it lives.
      const {residence} = source.place as Slot;
      const kept = residence?.derived?.get(fullKey);
      if (kept) return void (made.place.address = kept.address);
      const block = this.reserve(made.place, elements);
      for (const step of filling) step();
      if (residence)
        attach(residence, fullKey, this.temporaries.splice(this.temporaries.indexOf(block), 1)[0]);
    });
    return made;
  }

  private reserve(slot: Slot, elements: number): Block {
    const block = allocate(4 * elements);
    this.temporaries.push(block);
    slot.address = block.address;
    return block;
  }

  run(): void {
    try {
      for (const step of this.steps) step();
    } finally {
      while (this.temporaries.length > 0) free(this.temporaries.pop() as Block);
    }
  }
}

import type {Address, Launch, Launcher} from '../launch.js';
import {describeLaunch, generate, type Word, writeWord} from './arguments.js';
import {heap} from './heap.js';
import {Module} from './module.js';
import {allocate, attach, type Block, free, type Residence} from './residency.js';
import {callFunction} from './threads.js';

/** The most variants of one routine that are kept. */
const MAX_VARIANTS = 512;

const modules = new Map<Launch['routine'], Map<string, Module>>();
let argumentBlock: Block | undefined;

/** Runs a launch now, with code that reads its numbers from the arguments and so serves every shape. */
export function launchNow(launch: Launch): void {
  const words: Word[] = [];
  const key = describeLaunch(launch, words, false);
  let variants = modules.get(launch.routine);
  if (!variants) modules.set(launch.routine, (variants = new Map()));
  let module = variants.get(key);
  if (!module) {
    for (const [oldest, evicted] of variants) {
      if (variants.size < MAX_VARIANTS) break;
      variants.delete(oldest);
      evicted.dispose();
    }
    variants.set(key, (module = new Module([generate(launch, false)])));
  }
  if (!argumentBlock || argumentBlock.bytes < 4 * words.length) {
    const larger = allocate(8 * words.length);
    if (argumentBlock) free(argumentBlock);
    argumentBlock = larger;
  }
  const {address} = argumentBlock;
  for (let index = 0; index < words.length; index++) writeWord(words[index], address / 4 + index, heap());
  callFunction(module, 0, address, launch);
}

/** The launcher of eager kernel calls. */
export class EagerLauncher implements Launcher {
  readonly specializes = false;
  readonly launch = launchNow;
  private readonly temporaries: Block[] = [];

  scratch(elements: number): Address {
    const place = allocate(4 * elements);
    this.temporaries.push(place);
    return {place, offset: 0};
  }

  table(values: Int32Array | Float32Array): Address {
    const table = this.scratch(values.length);
    heap().ints.set(new Int32Array(values.buffer, values.byteOffset, values.length), table.place.address / 4);
    return table;
  }

  derived(source: Address, key: string, elements: number, fill: (to: Address) => void): Address {
    // A tensor's buffer never changes, so what is made from it holds for as long as it lives.
    const residence = 'buffer' in source.place ? (source.place as Residence) : undefined;
    const fullKey = `${source.offset} ${key}`;
    const kept = residence?.derived?.get(fullKey);
    if (kept) return {place: kept, offset: 0};
    const made = this.scratch(elements);
    fill(made);
    if (residence)
      attach(
        residence,
        fullKey,
        this.temporaries.splice(this.temporaries.indexOf(made.place as Block), 1)[0],
      );
    return made;
  }

  /** Frees what the kernel call has allocated. */
  finish(): void {
    while (this.temporaries.length > 0) free(this.temporaries.pop() as Block);
  }
}

import {fail} from '../../../core/errors.js';
import type {Memory} from '../operand.js';
import type {Driver} from './driver.js';

const MAX_IDLE_BYTES = 256 * 2 ** 20;
const MAX_IDLE_COUNT = 512;

export function bytesOf({vectors, parts}: Memory): number {
  return 16 * vectors * parts;
}

/** Keeps freed memory for the next tensor of about its size, up to a bound. */
export class Pool<M extends Memory> {
  /** All that the pool has allocated, whether in use or idle. */
  bytes = 0;
  idleBytes = 0;
  /** The longest idle comes first. */
  private readonly idle: M[] = [];
  private readonly ages = new WeakMap<M, number>();
  private made = 0;

  constructor(private readonly driver: Driver<M>) {}

  /** With `isExact`, the memory is no larger than asked for. */
  take(needed: number, parts: number, isExact = false): M {
    const {maxVectors, name} = this.driver;
    if (needed > maxVectors) {
      fail(
        `a tensor of about ${4 * needed * parts} elements is beyond this GPU's limit of ${4 * maxVectors} on ${name}. Split it, or use setBackend('wasm').`,
      );
    }
    const grain = isExact ? 1 : 2 ** Math.max(2, Math.floor(Math.log2(needed)) - 2);
    const vectors = Math.min(Math.ceil(needed / grain) * grain, maxVectors);
    // Always taking the oldest gives a repeated computation the same memory each time, and so the same bind groups.
    let best: M | undefined;
    for (const memory of this.idle) {
      if (
        memory.vectors === vectors &&
        memory.parts === parts &&
        (!best || this.ageOf(memory) < this.ageOf(best))
      )
        best = memory;
    }
    if (best) return this.remove(best);
    const memory = this.driver.allocate(vectors, parts);
    this.ages.set(memory, this.made++);
    this.bytes += bytesOf(memory);
    return memory;
  }

  give(memory: M): void {
    this.idle.push(memory);
    this.idleBytes += bytesOf(memory);
    while (this.idleBytes > MAX_IDLE_BYTES || this.idle.length > MAX_IDLE_COUNT) {
      const [oldest] = this.idle;
      this.driver.free(this.remove(oldest));
      this.bytes -= bytesOf(oldest);
    }
  }

  private ageOf(memory: M): number {
    return this.ages.get(memory) as number;
  }

  private remove(memory: M): M {
    this.idle.splice(this.idle.indexOf(memory), 1);
    this.idleBytes -= bytesOf(memory);
    return memory;
  }
}

/** A map that drops the entries used least recently once they weigh more than its limit. The newest always stays. */
export class BoundedCache<Key, Value> {
  /** What all entries weigh. */
  weight = 0;
  private clock = 0;
  private readonly entries = new Map<Key, {value: Value; weight: number; lastUse: number}>();

  /** @param onDrop Frees a value that leaves the cache, for any reason. */
  constructor(
    public limit: number,
    private readonly onDrop?: (value: Value, key: Key) => void,
  ) {}

  get size(): number {
    return this.entries.size;
  }

  /** Counts as a use. A hit only writes a number, since eager calls wait for it. */
  get(key: Key): Value | undefined {
    const entry = this.entries.get(key);
    if (entry) entry.lastUse = ++this.clock;
    return entry?.value;
  }

  set(key: Key, value: Value, weight = 1): Value {
    this.delete(key);
    while (this.weight + weight > this.limit && this.dropOldest());
    this.entries.set(key, {value, weight, lastUse: ++this.clock});
    this.weight += weight;
    return value;
  }

  /** The value for a key, which is made if it is missing. */
  obtain(key: Key, make: () => Value): Value {
    return this.get(key) ?? this.set(key, make());
  }

  delete(key: Key): void {
    const entry = this.entries.get(key);
    if (!entry) return;
    this.entries.delete(key);
    this.weight -= entry.weight;
    this.onDrop?.(entry.value, key);
  }

  /** Drops the entry used least recently, and says whether there was one. */
  dropOldest(): boolean {
    let [oldest, time] = [undefined as Key, Infinity];
    this.entries.forEach(({lastUse}, key) => {
      if (lastUse < time) [oldest, time] = [key, lastUse];
    });
    if (time < Infinity) this.delete(oldest);
    return time < Infinity;
  }

  *[Symbol.iterator](): Iterator<[Key, Value]> {
    for (const [key, {value}] of this.entries) yield [key, value];
  }

  clear(): void {
    for (const key of this.entries.keys()) this.delete(key);
  }
}

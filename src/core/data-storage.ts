import type {KernelBackend} from './backend.js';
import type {DataId} from './types.js';

/** Brings a buffer to a backend. `engine()` is one. */
export interface DataMover {
  moveData(backend: KernelBackend, dataId: DataId): void;
}

/** A table from buffer to record, for backends written outside Tenon. */
export class DataStorage<T> {
  private readonly records = new WeakMap<DataId, T>();
  private count = 0;

  constructor(
    private readonly backend: KernelBackend,
    private readonly mover: DataMover,
  ) {}

  get(dataId: DataId): T {
    if (!this.records.has(dataId)) this.mover.moveData(this.backend, dataId);
    return this.records.get(dataId) as T;
  }

  set(dataId: DataId, record: T): void {
    if (!this.records.has(dataId)) this.count++;
    this.records.set(dataId, record);
  }

  has(dataId: DataId): boolean {
    return this.records.has(dataId);
  }

  delete(dataId: DataId): boolean {
    const deleted = this.records.delete(dataId);
    if (deleted) this.count--;
    return deleted;
  }

  numDataIds(): number {
    return this.count;
  }
}

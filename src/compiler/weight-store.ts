// One store of folded and packed weights, which eager calls and all programs of all shapes share. A buffer never
// changes, so its identity and a key say what something was made from.
import {ownerOf} from '../core/backend.js';
import {BoundedCache} from '../core/bounded-cache.js';
import {state} from '../core/state.js';
import type {DataId, TensorInfo} from '../core/types.js';
import {retain} from './replay.js';

/** A constant of more elements than this is shared. A smaller one is cheaper to copy into each program. */
export const MAX_COPIED_SIZE = 1024;

/** The most folds of one weight that are known by name. One that is forgotten is only made again. */
const MAX_FOLDS = 16;

/** Memory in which a backend has laid weights out. */
export interface Layout {
  bytes: number;
  free(): void;
}

/** A layout in the store. It is freed when the last of those who asked for it has released it. */
export interface Packed<L extends Layout = Layout> {
  layout: L;
  references: number;
  release(): void;
}

interface Fold {
  weights: Weight[];
  /** The buffers that last held the values. They still do for as long as some program keeps them. */
  buffers?: TensorInfo | TensorInfo[];
}

let weightsMade = 0;

/** Values that never change: a tensor's, or a fold of them. It outlives a fold's buffer, and holds no memory itself. */
export class Weight {
  readonly id = ++weightsMade;
  private folds?: BoundedCache<string, Fold>;
  private readonly layouts = new Map<string, Packed>();

  /** @param source The buffer of the tensor that it was first folded from, or its own. */
  constructor(readonly source: DataId) {}

  /** New references to what `make` computes from these values and from what `key` names. */
  fold<T extends TensorInfo | TensorInfo[]>(key: string, make: () => T): T {
    const folds = (this.folds ??= new BoundedCache(MAX_FOLDS)).obtain(key, () => ({weights: []}));
    const known = folds.buffers;
    if (known && [known].flat().every(({dataId}) => ownerOf(dataId).refCount(dataId) > 0))
      return (Array.isArray(known) ? known.map(retain) : retain(known)) as T;
    const made = make();
    const buffers = [made].flat().map(({dataId, shape, dtype}, index) => {
      // A result that shares an operand's buffer has that one's weight.
      (dataId as Named).weight ??= folds.weights[index] ??= new Weight(this.source);
      return {dataId, shape, dtype};
    });
    folds.buffers = Array.isArray(made) ? buffers : buffers[0];
    return made;
  }

  /** Takes a reference to the values in a layout, which `make` fills if nobody holds it. */
  pack<L extends Layout>(key: string, make: () => L): Packed<L> {
    let packed = this.layouts.get(key) as Packed<L> | undefined;
    if (!packed) {
      const layout = make();
      const entry: Packed<L> = (packed = {
        layout,
        references: 0,
        release: (): void => {
          if (--entry.references > 0) return;
          this.layouts.delete(key);
          state.numPackedBytes -= layout.bytes;
          layout.free();
        },
      });
      this.layouts.set(key, entry);
      state.numPackedBytes += layout.bytes;
    }
    packed.references++;
    return packed;
  }
}

interface Named {
  weight?: Weight;
}

/** The store's entry for a buffer. */
export function weightOf(buffer: DataId): Weight {
  return ((buffer as Named).weight ??= new Weight(buffer));
}

// Gives a program's constants their memory. Large and packed ones are shared with all else that uses them.
import {peek} from '../../../compiler/calls.js';
import {release, retain} from '../../../compiler/replay.js';
import {type Layout, MAX_COPIED_SIZE, type Packed, weightOf} from '../../../compiler/weight-store.js';
import type {Tensor} from '../../../core/tensor.js';
import type {TensorInfo} from '../../../core/types.js';
import type {Work} from '../../../core/work.js';
import type {WasmBackend} from '../backend.js';
import type {Place} from '../launch.js';
import type {Block} from '../runtime/residency.js';
import type {Linker} from './link.js';
import type {FixedPlace} from './record.js';

function tensorAt({constant}: FixedPlace): Tensor {
  return constant?.constant as Tensor;
}

export class Constants {
  /** The program's arguments, tables and small constants. */
  readonly own: Block = {address: 0, bytes: 0};
  /** The constants that are read where their tensors lie, which may change between runs. */
  readonly shared = new Map<Place, TensorInfo>();
  /** What is made of a loop's shared inputs, anew for each run. */
  readonly perRun: FixedPlace[] = [];
  private readonly packed: Packed[] = [];

  constructor(private readonly backend: WasmBackend) {}

  /** Takes what is shared out of the linker's places, and has it lay out the rest. */
  *take(linker: Linker): Work<void> {
    const {residency, heap} = this.backend.runtime;
    const {fixed} = linker;
    for (const place of fixed) {
      yield;
      if (place.setup?.source.constant) this.packed.push(this.pack(place, tensorAt(place.setup.source)));
      else if (place.setup) this.perRun.push(place);
      else if (place.constant && place.elements > MAX_COPIED_SIZE)
        this.shared.set(place, retain(tensorAt(place)));
      else if (place.input === undefined) continue;
      fixed.delete(place);
    }
    residency.beginUse();
    linker.layOut(residency.enlarge(this.own, linker.layOut(0)).address);

    for (const place of fixed) {
      if (place.constant)
        heap.view(place.address, place.elements, place.constant.dtype).set(peek(tensorAt(place)));
      this.writeTable(place);
    }
  }

  private writeTable({table, address}: FixedPlace): void {
    if (table)
      this.backend.runtime.heap.ints.set(
        new Int32Array(table.buffer, table.byteOffset, table.length),
        address / 4,
      );
  }

  /** Takes a reference to a place's contents in the store, which are made from `tensor` if they are missing. */
  pack(place: FixedPlace, info: TensorInfo): Packed {
    const {backend} = this;
    const {residency, threads, code} = backend.runtime;
    const {source, key, launches, reading} = place.setup as NonNullable<FixedPlace['setup']>;
    const weight = weightOf(info.dataId);
    const {storage, owner} = backend.buffer(weight.source);
    // Eager calls give up what they packed of the same source, so that a layout which replaces theirs takes its memory.
    const detach = (): unknown => storage && owner === backend && residency.detach(storage);
    const packed = weight.pack(key, (): Block & Layout => {
      detach();
      if (source.constant) residency.beginUse();
      const residence = residency[launches.length > 0 ? 'reside' : 'admit'](backend.reclaim(info));
      source.address = residence.address;
      const layout = residency.layOut(4 * place.elements, (address) => {
        place.address = address;
        this.writeTable(place);
        reading?.run(residency.heap);
        threads.survivingWorkers(() => launches.forEach((launch) => code.launchNow(launch)));
      });
      if (source.constant) residency.unload(residence);
      return layout;
    });
    detach();
    place.address = packed.layout.address;
    place.table = undefined;
    return packed;
  }

  dispose(): void {
    for (const packed of this.packed) packed.release();
    this.shared.forEach(release);
    this.backend.runtime.residency.empty(this.own);
  }
}

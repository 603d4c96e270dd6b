import {isKnown, lesser, minus, plus, times} from './dims.js';
import type {FunctionBuilder, Local} from './function-builder.js';
import {type Dim, type Expr, memory} from './instructions.js';

/** Elements in a vector. */
export const LANES = 4;

/**
 * An address in generated code, counted in elements, all of which take four bytes. Known offsets go into the
 * load or store, where they are free but do not wrap: so the unknown part must itself be an address in memory.
 */
export class Pointer {
  // Declared, not initialised: field initialisers are slow until an engine has optimised them.
  declare private readonly fn: FunctionBuilder;
  declare protected readonly base: Dim;
  declare private readonly bytes: number;

  constructor(fn: FunctionBuilder, base: Dim, bytes = 0) {
    this.fn = fn;
    this.base = base;
    this.bytes = bytes;
  }

  get address(): Dim {
    return plus(this.base, this.bytes);
  }

  /** The address that many elements on. */
  at(elements: Dim): Pointer {
    return typeof elements === 'number' && this.bytes + 4 * elements >= 0
      ? new Pointer(this.fn, this.base, this.bytes + 4 * elements)
      : new Pointer(this.fn, plus(this.base, times(elements, 4)), this.bytes);
  }

  loadInt(): Expr {
    return memory.loadInt(this.base, this.bytes);
  }

  storeInt(value: Dim): void {
    this.fn.emit(memory.storeInt(this.base, this.bytes, value).code);
  }

  /** One element in every lane. */
  loadSplat(): Expr {
    return memory.loadSplat(this.base, this.bytes);
  }

  /** `vector` with one lane replaced by the element here. */
  loadLane(vector: Expr, lane: number): Expr {
    return memory.loadLane(this.base, this.bytes, vector, lane);
  }

  storeLane(vector: Expr, lane: number): void {
    this.fn.emit(memory.storeLane(this.base, this.bytes, vector, lane).code);
  }

  /** Reads exactly `lanes` elements, from 1 to 4, that lie `stride` apart. The other lanes are unspecified. */
  load(lanes: Dim = LANES, stride: Dim = 1): Expr {
    const {base, bytes} = this;
    if (stride === 0) return this.loadSplat();
    if (stride === 1 && lanes === LANES) return memory.load(base, bytes);
    const startsWithPair = stride === 1 && isKnown(lanes) && lanes > 1;
    let vector = (startsWithPair ? memory.loadTwo : memory.loadOne)(base, bytes);
    for (let lane = startsWithPair ? 2 : 1; lane < (isKnown(lanes) ? lanes : LANES); lane++) {
      vector = this.laneAt(lane, lanes, stride).loadLane(vector, lane);
    }
    return vector;
  }

  /** Writes exactly `lanes` elements, from 1 to 4, `stride` apart. */
  store(vector: Expr, lanes: Dim = LANES, stride: Dim = 1): void {
    const {fn, base, bytes} = this;
    if (stride === 1 && lanes === LANES) return fn.emit(memory.store(base, bytes, vector).code);
    const value = fn.let(vector);
    const startsWithPair = stride === 1 && isKnown(lanes) && lanes > 1;
    // Last lane first, so that the last real one overwrites what the spare ones left in its place.
    for (let lane = (isKnown(lanes) ? lanes : LANES) - 1; lane >= (startsWithPair ? 2 : 0); lane--) {
      this.laneAt(lane, lanes, stride).storeLane(value, lane);
    }
    if (startsWithPair) fn.emit(memory.storeHalf(base, bytes, value, 0).code);
  }

  /** Where a lane goes. Spare lanes go to the last real one's place, which needs no branch. */
  private laneAt(lane: number, lanes: Dim, stride: Dim): Pointer {
    const bytes = stride === 1 && !isKnown(lanes) && lanes.laneBytes?.[lane - 1];
    if (bytes) return new Pointer(this.fn, plus(this.base, bytes), this.bytes);
    return this.at(times(lane && lesser(lane, minus(lanes, 1)), stride));
  }
}

/** A pointer that is held in a local and can move. What `at` gives moves with it. */
export class Cursor extends Pointer {
  declare protected readonly base: Local;

  advance(elements: Dim): void {
    if (elements !== 0) this.base.set(plus(this.base, times(elements, 4)));
  }
}

import {isKnown, lesser, minus, plus, times} from './dims.js';
import {type Dim, type Expr, node, type Type} from './ir.js';
import {HAS_MACHINE_CODE, type Target} from './target.js';

/** How elements lie in memory, and the type of vector that loading them gives. */
export interface Encoding {
  bytes: number;
  type: 'floats' | 'ints';
}

export const FLOAT32: Encoding = {bytes: 4, type: 'floats'};
export const INT32: Encoding = {bytes: 4, type: 'ints'};

/** The encoding of a tensor's elements. A bool is the int32 0 or 1. */
export function encodingOf(dtype: string): Encoding {
  return dtype === 'float32' ? FLOAT32 : INT32;
}

/** A variable of a function. */
export interface Local extends Expr {
  set(value: Dim): void;
}

/** A count of lanes, with the bytes from the first 32-bit lane to where each one goes. */
export interface LaneCount extends Expr {
  laneBytes?: Dim[];
}

/** What a pointer needs of the function that it is in. */
interface Emitter {
  readonly target: Target;
  emit(effect: Expr): void;
  let(value: Expr): Expr;
}

/**
 * An address in generated code, counted in elements. Known offsets go into the load or store, where they are free but
 * do not wrap: so the unknown part must itself be an address in memory. Floats and ints are stored alike, as their bits.
 */
export class Pointer {
  // Declared, not initialised: field initialisers are slow until an engine has optimised them.
  declare readonly encoding: Encoding;
  declare private readonly fn: Emitter;
  declare protected readonly base: Dim;
  declare private readonly offset: number;

  constructor(fn: Emitter, base: Dim, encoding = FLOAT32, offset = 0) {
    this.encoding = encoding;
    this.fn = fn;
    this.base = base;
    this.offset = offset;
  }

  get address(): Dim {
    return plus(this.base, this.offset);
  }

  /** The same address, of other elements. */
  as(encoding: Encoding): Pointer {
    return new Pointer(this.fn, this.base, encoding, this.offset);
  }

  /** The address that many elements on. */
  at(elements: Dim): Pointer {
    const {fn, base, encoding, offset} = this;
    return typeof elements === 'number' && offset + encoding.bytes * elements >= 0
      ? new Pointer(fn, base, encoding, offset + encoding.bytes * elements)
      : new Pointer(fn, plus(base, times(elements, encoding.bytes)), encoding, offset);
  }

  /** Its operands are the address, then a value to store or to change, then a count of lanes. */
  private access(op: string, type: Type, b?: Dim, c?: Dim, lanes?: number[]): Expr {
    // One offset that an engine held as a double would change the shape of every node.
    return node('memory', op, type, this.base, b, c, this.offset >>> 0, lanes);
  }

  loadInt(): Expr {
    return this.access('loadInt', 'i32');
  }

  storeInt(value: Dim): void {
    this.fn.emit(this.access('storeInt', 'none', value));
  }

  /** One element in every lane. */
  loadSplat(): Expr {
    return this.access('loadSplat', this.encoding.type);
  }

  /** A whole vector of floats, from the half as many words that hold them as float16. Only machine code has it. */
  loadHalves(): Expr {
    return this.access('loadHalves', 'floats');
  }

  /** `vector` with one lane replaced by the element here. */
  loadLane(vector: Expr, lane: number): Expr {
    return this.access('loadLane', vector.type, vector, undefined, [lane]);
  }

  /**
   * Reads exactly `lanes` elements, from 1 to a whole vector, that lie `stride` apart. Other lanes are unspecified.
   * In machine code they are zero, and a count that is not known may be any number. */
  load(lanes: Dim = this.fn.target.lanes, stride: Dim = 1): Expr {
    const {target} = this.fn;
    const {type} = this.encoding;
    if (stride === 0) return this.loadSplat();
    if (stride === 1 && lanes === target.lanes) return this.access('load', type);
    if (HAS_MACHINE_CODE && stride === 1 && target.hasMaskedMoves)
      return this.access('loadFirst', type, lanes);
    const startsWithPair = stride === 1 && isKnown(lanes) && lanes > 1;
    let vector = this.access(startsWithPair ? 'loadPair' : 'loadOne', type);
    for (let lane = startsWithPair ? 2 : 1; lane < (isKnown(lanes) ? lanes : target.lanes); lane++) {
      vector = this.laneAt(lane, lanes, stride).loadLane(vector, lane);
    }
    return vector;
  }

  /** Writes exactly `lanes` elements, from 1 to a whole vector, `stride` apart. */
  store(vector: Expr, lanes: Dim = this.fn.target.lanes, stride: Dim = 1): void {
    const {fn} = this;
    const {target} = fn;
    if (stride === 1 && lanes === target.lanes) return fn.emit(this.access('store', 'none', vector));
    if (HAS_MACHINE_CODE && stride === 1 && target.hasMaskedMoves)
      return fn.emit(this.access('storeFirst', 'none', vector, lanes));
    const value = fn.let(vector);
    const startsWithPair = stride === 1 && isKnown(lanes) && lanes > 1;
    // Last lane first, so that the last real one overwrites what the spare ones left in its place.
    for (let lane = (isKnown(lanes) ? lanes : target.lanes) - 1; lane >= (startsWithPair ? 2 : 0); lane--) {
      fn.emit(this.laneAt(lane, lanes, stride).access('storeLane', 'none', value, undefined, [lane]));
    }
    if (startsWithPair) fn.emit(this.access('storePair', 'none', value, undefined, [0]));
  }

  /** Starts to bring this address into the second cache. It never faults, and only machine code has it. */
  prefetch(): void {
    this.fn.emit(this.access('prefetch', 'none'));
  }

  /** Copies `count` elements from here, as the host's `memcpy` does. */
  copyTo(to: Pointer, count: Dim): void {
    this.fn.emit(node('memory', 'copy', 'none', to.address, this.address, times(count, this.encoding.bytes)));
  }

  /** Where a lane goes. Spare lanes go to the last real one's place, which needs no branch. */
  private laneAt(lane: number, lanes: Dim, stride: Dim): Pointer {
    const {fn, base, encoding, offset} = this;
    const bytes = stride === 1 && encoding.bytes === INT32.bytes && (lanes as LaneCount).laneBytes?.[lane];
    if (bytes) return new Pointer(fn, plus(base, bytes), encoding, offset);
    return this.at(times(lane && lesser(lane, minus(lanes, 1)), stride));
  }
}

/** A pointer that is held in a local and can move. What `at` gives moves with it. */
export class Cursor extends Pointer {
  declare protected readonly base: Local;

  advance(elements: Dim): void {
    if (elements !== 0) this.base.set(plus(this.base, times(elements, this.encoding.bytes)));
  }
}

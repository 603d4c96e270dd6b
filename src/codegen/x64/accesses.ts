// Loads and stores. Every address is the heap's, plus an unsigned 32-bit offset, plus a displacement below 2 GiB.
import type {Dim, Expr} from '../ir.js';
import {type Form, forms} from './forms.js';
import {type Instruction, type Listing, SCALARS, type Value, VECTORS} from './listing.js';
import {arithmetic, type Lower} from './scalars.js';
import {firstLanes} from './vectors.js';

/** Adds an instruction that loads into a file or stores a value, `lane` elements past an address. */
type Access = (form: Form, data?: number | Value, lanes?: number, lane?: number) => Instruction;

function accessAt(listing: Listing, lower: Lower, {a, immediate}: Expr): Access {
  const isFar = immediate >= 2 ** 30;
  const offset = isFar ? arithmetic(listing, 'add', lower(a), immediate) : lower(a);
  return (form, data, lanes = listing.lanes, lane = 0) => {
    const instruction =
      typeof data === 'number'
        ? listing.add(form, data, undefined, offset)
        : listing.add(form, undefined, data, offset);
    instruction.displacement = (isFar ? 0 : immediate) + 4 * lane;
    instruction.width = 4 * Math.max(lanes, 4);
    return instruction;
  };
}

/** The plain moves of 1, 2, 4, 8 and 16 lanes. They touch fewer cache lines than a masked one. */
function plainMove(lanes: Dim, suffix: '' | '_store'): Form | undefined {
  if (typeof lanes !== 'number' || lanes & (lanes - 1)) return undefined;
  return forms[`${lanes === 1 ? 'vmovss' : lanes === 2 ? 'vmovsd' : 'vmovups'}${suffix}`];
}

function maskOf(listing: Listing, lower: Lower, count: Dim): Value {
  return typeof count === 'number' ? listing.constantMask(2 ** count - 1) : firstLanes(listing, lower(count));
}

function loadFirst(listing: Listing, lower: Lower, access: Access, count: Dim): Instruction {
  const plain = plainMove(count, '');
  if (plain) return access(plain, VECTORS, count as number);
  const mask = maskOf(listing, lower, count);
  return Object.assign(access(listing.hasMasks ? forms.vmovups : forms.vmaskmovps, VECTORS), {mask});
}

function loadLane(listing: Listing, access: Access, vector: Value, lane: number): Instruction {
  if (listing.lanes === 4)
    return Object.assign(access(forms.vinsertps, VECTORS), {a: vector, immediate: lane << 4});
  const load = access(forms.vbroadcastss, VECTORS);
  return listing.hasMasks
    ? Object.assign(load, {initial: vector, mask: listing.constantMask(1 << lane)})
    : listing.add(forms.vblendps, VECTORS, vector, load.result, 1 << lane);
}

/** The four lanes among which one lies, as the first of a vector. */
function groupOf(listing: Listing, vector: Value, lane: number): Value {
  if (lane < 4) return vector;
  const extract = (): Value =>
    listing.add(forms.vextractf32x4, VECTORS, vector, undefined, lane >> 2).result as Value;
  return listing.pure('group', vector, lane >> 2, extract);
}

function storeLane(listing: Listing, access: Access, vector: Value, lane: number, at = 0): void {
  access(forms.vextractps, groupOf(listing, vector, lane), 1, at).immediate = lane % 4;
}

function storeFirst(listing: Listing, lower: Lower, access: Access, vector: Value, count: Dim): void {
  const plain = plainMove(count, '_store');
  if (plain) access(plain, vector, count as number);
  else if (listing.hasMasks || typeof count !== 'number') {
    const mask = maskOf(listing, lower, count);
    access(listing.hasMasks ? forms.vmovups_store : forms.vmaskmovps_store, vector).mask = mask;
  } else {
    // AVX2's masked store takes dozens of steps on AMD's processors.
    if (count & 4) access(forms.vmovups_store, vector, 4);
    if (count & 2) access(forms.vmovsd_store, groupOf(listing, vector, count & 4), 2, count & 4);
    if (count & 1) storeLane(listing, access, vector, count - 1, count - 1);
  }
}

export function lowerLoad(listing: Listing, lower: Lower, expr: Expr): Value {
  const {op, b, lanes} = expr;
  const vector = op === 'loadLane' && lower(b);
  const access = accessAt(listing, lower, expr);
  if (vector) return loadLane(listing, access, vector, (lanes as number[])[0]).result as Value;
  if (op === 'loadInt') return access(forms.mov, SCALARS).result as Value;
  if (op === 'loadHalves') return access(forms.vcvtph2ps, VECTORS).result as Value;
  if (op === 'loadSplat') return access(forms.vbroadcastss, VECTORS).result as Value;
  const count = op === 'load' ? listing.lanes : op === 'loadOne' ? 1 : op === 'loadPair' ? 2 : (b as Dim);
  return loadFirst(listing, lower, access, count).result as Value;
}

export function lowerStore(listing: Listing, lower: Lower, expr: Expr): void {
  const {op, b, c, lanes} = expr;
  if (op === 'prefetch') return void accessAt(listing, lower, expr)(forms.prefetcht1);
  const value = lower(b);
  const access = accessAt(listing, lower, expr);
  if (op === 'storeInt') access(forms.mov_store, value);
  else if (op === 'storeLane') storeLane(listing, access, value, (lanes as number[])[0]);
  else storeFirst(listing, lower, access, value, c ?? (op === 'storePair' ? 2 : listing.lanes));
}

// Finds the shortest instructions that give each lane its source. Those of the second vector count on after the first's.
import {forms} from './forms.js';
import type {Listing, Value} from './listing.js';

/** A shuffle that does the same within each group of four lanes. Its sources count from 0 to 3, and from 4 to 7. */
function withinGroups(listing: Listing, a: Value, b: Value, sources: number[]): Value | undefined {
  const {lanes} = listing;
  const isSame = sources.every(
    (source, lane) => source - (lane & ~3) === sources[lane % 4] && sources[lane % 4] % lanes < 4,
  );
  if (!isSame) return undefined;
  const pattern = sources.slice(0, 4).map((source) => (source < lanes ? source : source - lanes + 4));
  if (`${pattern}` === '0,4,1,5') return listing.compute(forms.vunpcklps, a, b);
  if (`${pattern}` === '2,6,3,7') return listing.compute(forms.vunpckhps, a, b);
  const order = pattern.reduce((bits, source, lane) => bits | ((source & 3) << (2 * lane)), 0);
  const [first, second, third, fourth] = pattern.map((source) => (source < 4 ? a : b));
  if (first === second && third === fourth) return listing.compute(forms.vshufps, first, third, order);
  return listing.hasMasks
    ? undefined
    : merge(listing, sources, ...[a, b].map((each) => listing.compute(forms.vshufps, each, each, order)));
}

/** Each lane from the vector that its source is in. */
function merge(listing: Listing, sources: number[], ...[a, b]: Value[]): Value {
  const fromSecond = sources.reduce(
    (bits, source, lane) => bits | (Number(source >= listing.lanes) << lane),
    0,
  );
  return listing.compute(forms.vblendps, a, b, fromSecond);
}

export function shuffle(listing: Listing, a: Value, b: Value, sources: number[]): Value {
  const short = withinGroups(listing, a, b, sources);
  if (short) return short;
  const permute = (vector: Value): Value => listing.compute(forms.vpermps, listing.constant(sources), vector);
  if (a === b) return permute(a);
  if (listing.hasMasks) return listing.update(forms.vpermt2ps, a, listing.constant(sources), b);
  if (sources.every((source, lane) => source === (sources[lane & 4] & ~3) + (lane & 3)))
    return listing.compute(forms.vperm2f128, a, b, (sources[0] >> 2) | (sources[4] << 2));
  return merge(listing, sources, permute(a), permute(b));
}

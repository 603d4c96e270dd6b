// Wide vectors are wasted on narrow layers, so a launch chooses its lanes and its tile. wasm has only one of each.
import {HAS_MACHINE_CODE, type Target} from '../../../codegen/target.js';

/** A taller tile reads more rows at once than the first cache has ways. */
const TALLEST_TILE = 12;

/** The widest form of a target whose lanes suit, or else its narrowest. */
export function widest(target: Target, suits: (lanes: number) => boolean): Target {
  return HAS_MACHINE_CODE && target.narrower && !suits(target.lanes)
    ? widest(target.narrower, suits)
    : target;
}

/** The target for runs of that many elements: one whose vectors they more than half fill. */
export function targetForRuns(target: Target, length: number): Target {
  return widest(target, (lanes) => 2 * length > lanes);
}

/** The target for a product with that many columns. Its panels are equally wide, and its tile is as tall as they allow. */
export function targetForColumns(target: Target, columns: number, run = columns): Target {
  if (!HAS_MACHINE_CODE || !target.narrower) return target;
  const fitted = targetForRuns(target, run);
  const all = Math.ceil(columns / fitted.lanes);
  const vectors = all === 3 ? all : Math.ceil(all / Math.ceil(all / fitted.tile.vectors));
  // Beside its sums, a tile needs a row of the panel and one input.
  const rows = Math.min(Math.floor((fitted.registers - vectors - 1) / vectors), TALLEST_TILE);
  return {...fitted, name: `${fitted.name} by ${vectors}`, tile: {rows, vectors}};
}

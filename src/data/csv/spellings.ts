// What loads late imports only this of the rest, since esbuild wraps all that such a module imports in functions.

/** A number in any country's spelling: a sign, whole digits that may be in groups, a fraction and an exponent. */
export const SPELLINGS = {
  '.': /^[+-]?(\d+|[1-9]\d{0,2}([,'’ \xa0\u202f]\d{3})+)(\.\d+)?(e[+-]?\d+)?$/i,
  ',': /^[+-]?(\d+|[1-9]\d{0,2}([.'’ \xa0\u202f]\d{3})+)(,\d+)?(e[+-]?\d+)?$/i,
};

/** Says whether a cell is a number in some spelling. */
export function looksNumeric(cell: string): boolean {
  return (
    cell !== '' && (!Number.isNaN(Number(cell)) || SPELLINGS['.'].test(cell) || SPELLINGS[','].test(cell))
  );
}

type Values = ArrayLike<number | string>;

/** Describes the first element that is not within `tolerance` × max(1, |expected|). NaN and infinities must match exactly. */
export function firstDifference(actual: Values, expected: Values, tolerance: number): string | undefined {
  if (actual.length !== expected.length) return `${actual.length} values in place of ${expected.length}`;
  for (let index = 0; index < expected.length; index++) {
    const [got, want] = [actual[index], expected[index]];
    if (got === want || Object.is(got, want)) continue;
    const isClose =
      typeof want === 'number' &&
      Number.isFinite(want) &&
      Math.abs((got as number) - want) <= tolerance * Math.max(1, Math.abs(want));
    if (!isClose) return `element ${index} is ${got} in place of ${want}`;
  }
  return undefined;
}

/** Throws unless the values are close, as `firstDifference` means it. */
export function expectClose(actual: Values, expected: Values, tolerance = 1e-5) {
  const difference = firstDifference(actual, expected, tolerance);
  if (difference) throw new Error(difference);
}

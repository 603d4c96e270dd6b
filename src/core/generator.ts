export type Seed = number | string | null | undefined;

/** Gives a new number on each call. */
export type Sampler = () => number;

/**
 * Numbers in [0, 1). A seed gives the sequence of Baagøe's Alea generator, as it does in TensorFlow.js, where the
 * number 7 and the text '7' are one seed.
 */
export function uniformSampler(seed: Seed): Sampler {
  if (seed == null) return Math.random;
  let hash = 0xefc8249d;
  const mash = (text: string): number => {
    for (let index = 0; index < text.length; index++) {
      const scaled = 0.02519603282416938 * (hash + text.charCodeAt(index));
      const mixed = (scaled - (scaled >>> 0)) * (scaled >>> 0);
      hash = (mixed >>> 0) + (mixed - (mixed >>> 0)) * 2 ** 32;
    }
    return (hash >>> 0) / 2 ** 32;
  };
  // A typed array holds the state, since a closure would box each number that it stores.
  const lags = Float64Array.from(
    [mash(' '), mash(' '), mash(' ')],
    (start) => (start - mash(`${seed}`) + 1) % 1,
  );
  let carry = 1;
  return () => {
    const next = 2091639 * lags[0] + carry * 2 ** -32;
    carry = next | 0;
    lags[0] = lags[1];
    lags[1] = lags[2];
    return (lags[2] = next - carry);
  };
}

import {type Sampler, type Seed, uniformSampler} from '../../core/generator.js';

/** Standard normal numbers no further than `bound` from 0, by Marsaglia's polar method. */
export function normalSampler(seed: Seed, bound = Infinity): Sampler {
  const uniform = uniformSampler(seed);
  let spare = NaN;
  return () => {
    const kept = spare;
    spare = NaN;
    if (Math.abs(kept) <= bound) return kept;
    for (;;) {
      const x = 2 * uniform() - 1;
      const y = 2 * uniform() - 1;
      const square = x * x + y * y;
      if (square >= 1 || square === 0) continue;
      const scale = Math.sqrt((-2 * Math.log(square)) / square);
      if (Math.abs(x * scale) > bound) continue;
      spare = y * scale;
      return x * scale;
    }
  };
}

/** Gamma numbers of scale 1, by the method of Marsaglia and Tsang. */
export function gammaSampler(seed: Seed, alpha: number): Sampler {
  const uniform = uniformSampler(seed);
  const normal = normalSampler(uniform());
  const d = (alpha < 1 ? alpha + 1 : alpha) - 1 / 3;
  return () => {
    for (;;) {
      const x = normal();
      const v = (1 + x / Math.sqrt(9 * d)) ** 3;
      if (v <= 0 || Math.log(uniform()) >= (x * x) / 2 + d * (1 - v + Math.log(v))) continue;
      return alpha < 1 ? d * v * uniform() ** (1 / alpha) : d * v;
    }
  };
}

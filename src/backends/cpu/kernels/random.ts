import {uniformSampler} from '../../../core/generator.js';
import {Multinomial} from '../../../contracts/random.js';
import {implement} from '../forms.js';

export const multinomialKernel = implement(Multinomial, ({logits}, {numSamples, seed, normalized}, out) => {
  const [rows, outcomes] = logits.shape;
  for (let row = 0; row < rows; row++) {
    const scores = Float64Array.from(logits.values.subarray(row * outcomes, (row + 1) * outcomes));
    const top = scores.reduce((a, b) => Math.max(a, b));
    let total = 0;
    const cumulative = scores.map((score) => (total += normalized ? score : Math.exp(score - top)));
    // A seed starts anew on each row, as in TensorFlow.js.
    const uniform = uniformSampler(seed);
    for (let sample = 0; sample < numSamples; sample++) {
      const target = uniform() * total;
      let [low, high] = [0, outcomes - 1];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if (target < cumulative[middle]) high = middle;
        else low = middle + 1;
      }
      out.values[row * numSamples + sample] = low;
    }
  }
});

import type {CaseMaker} from '../draw.js';

export const Multinomial: CaseMaker = (draw) => ({
  inputs: {logits: draw.tensor([draw.int(0, 4), draw.int(2, 9)], 'float32', {low: 0, awkward: false})},
  attrs: {numSamples: draw.int(0, 9), seed: draw.int(0, 99), normalized: draw.chance()},
});

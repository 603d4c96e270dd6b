export * from '../losses/losses.js';
export {computeWeightedLoss} from '../losses/weighting.js';

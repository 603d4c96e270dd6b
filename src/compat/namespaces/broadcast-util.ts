export {assertAndGetBroadcastShape, getBroadcastDims, getReductionAxes} from '../index-util/broadcasts.js';

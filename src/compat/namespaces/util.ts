export {inferDataType as inferDtype} from '../../core/conversion.js';
export {isDataType as isValidDtype, isTypedArray} from '../../core/dtypes.js';
export {sizeOf as sizeFromShape} from '../../core/shapes.js';
export * from '../util/arrays.js';
export * from '../util/checks.js';
export {fingerPrint64, hexToLong} from '../util/hashing.js';
export * from '../util/platform.js';
export * from '../util/shapes.js';
export * from '../util/values.js';

export {depthwiseShortcut} from './depthwise.js';
export {narrowShortcut} from './narrow.js';
export {sparseShortcut} from './sparse.js';
export {winogradShortcut} from './winograd.js';

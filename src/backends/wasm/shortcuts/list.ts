export {depthwiseShortcut} from './depthwise.js';
export {encodedShortcut} from './encoded.js';
export {narrowShortcut} from './narrow.js';
export {sparseShortcut} from './sparse.js';
export {winogradShortcut} from './winograd.js';
export {tableShortcut} from './table.js';

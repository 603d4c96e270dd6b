export {io, node} from '../node.js';
export * from './everything.js';

export {prepareAndValidate} from '../index-util/rows.js';

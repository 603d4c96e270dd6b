// The members of `tf.io` in `tenonjs/node`.
export {http as nodeHTTPRequest} from '../io/handlers/http.js';
export * from '../io/namespace.js';
export {fileSystem} from './files/handler.js';

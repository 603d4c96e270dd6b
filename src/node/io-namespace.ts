// The members of `tf.io` in `tenonjs/node`.
import {http} from '../io/handlers/http.js';
import type {IOHandler, LoadOptions} from '../io/types.js';

export * from '../io/namespace.js';
export {fileSystem} from './files/handler.js';

const LOAD_OPTION = /^(requestInit|onProgress|fetchFunc|weightPathPrefix|weightUrlConverter|streamWeights)$/;

/** `http`, with the arguments of tfjs-node. The second may also be `http`'s options. */
export function nodeHTTPRequest(
  path: string,
  requestInit?: RequestInit | LoadOptions,
  weightPathPrefix?: string,
): IOHandler {
  const isOptions = Object.keys(requestInit ?? {}).some((key) => LOAD_OPTION.test(key));
  const options = (isOptions ? requestInit : {requestInit}) as LoadOptions;
  return http(path, {...options, weightPathPrefix: weightPathPrefix ?? options.weightPathPrefix});
}

import {extensions} from '../engine/extensions.js';
import {type KerasReaders, libraries} from './readers.js';

/** Lets `loadLayersModel` open `.keras` and `.h5` files. What reads them is loaded with the first one. */
export function enableKerasFiles(readFile?: KerasReaders['readFile']): void {
  if (extensions.openKerasFile && !readFile) return;
  extensions.openKerasFile = async (...args) =>
    (await import('./source.js')).readKerasSource({...libraries, readFile}, ...args);
}

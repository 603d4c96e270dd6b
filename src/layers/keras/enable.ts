import {kerasFiles} from '../saving/keras-file.js';
import {type KerasReaders, libraries} from './readers.js';

/** Lets `loadLayersModel` open `.keras` and `.h5` files. What reads them is loaded with the first one. */
export function enableKerasFiles(readFile?: KerasReaders['readFile']): void {
  if (kerasFiles.open && !readFile) return;
  kerasFiles.open = async (...args) =>
    (await import('./source.js')).readKerasSource({...libraries, readFile}, ...args);
}

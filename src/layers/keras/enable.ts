import {installed} from '../saving/keras-file.js';
import {type KerasDisk, libraries} from './readers.js';
import {saveKerasFile} from './saving.js';

/** Lets models open and save Keras's files. What does that is loaded with the first one. */
export function enableKerasFiles(disk?: KerasDisk): void {
  if (installed.kerasFiles && !disk) return;
  const readers = {...libraries, disk};
  installed.kerasFiles = {
    open: async (...args) => (await import('./source.js')).readKerasSource(readers, ...args),
    save: (...args) => saveKerasFile(readers, ...args),
    isUnzipped: disk?.isUnzipped,
  };
}

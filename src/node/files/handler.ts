import {existsSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import {fail} from '../../core/errors.js';
import type {IOHandler, LoadOptions} from '../../io/types.js';

/** TensorFlow.js takes whatever follows `file://` for a path. A true URL also escapes characters and names drives. */
export function pathOf(location: string): string {
  const literal = location.replace(/^file:\/\//i, '');
  const isUrl = literal !== location && /^\/([a-z]:|.*%[\da-f]{2})/i.test(literal) && !existsSync(literal);
  return isUrl ? fileURLToPath(location) : literal;
}

/** Loads a `model.json` or the one in a folder, and saves to a folder. It takes a path or a `file://` URL. */
export function fileSystem(location: string, loadOptions?: LoadOptions): IOHandler {
  const path = typeof location === 'string' && pathOf(location);
  if (!path) fail('fileSystem: the path must be a string, and not empty.');
  // Every program loads this file, so what only models need is loaded late.
  return {
    load: async () => (await import('./reading.js')).readModel(path, loadOptions ?? {}),
    save: async (artifacts) => (await import('./writing.js')).writeModel(path, artifacts),
  };
}

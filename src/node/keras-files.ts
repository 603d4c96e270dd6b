import {fail, messageOf} from '../core/errors.js';
import {pathOf} from './files/handler.js';

/** The bytes of a Keras file, from a path or a `file://` URL. */
export async function readKerasFile(location: string): Promise<Uint8Array> {
  const {readFile, stat} = await import('node:fs/promises');
  const path = pathOf(location);
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) =>
    fail(error.code === 'ENOENT' ? `${path} does not exist.` : `${path} cannot be read: ${messageOf(error)}`),
  );
  return stats.isFile() ? readFile(path) : fail(`${path} is not a file.`);
}

import {existsSync, statSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {fail, messageOf} from '../core/errors.js';
import type {KerasDisk} from '../layers/keras/readers.js';
import {pathOf} from './files/handler.js';

async function read(location: string): Promise<Uint8Array | undefined> {
  const {readFile, stat} = await import('node:fs/promises');
  const path = pathOf(location);
  const stats = await stat(path).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOENT' ? undefined : fail(`${path} cannot be read: ${messageOf(error)}`),
  );
  return stats && (stats.isFile() ? readFile(path) : fail(`${path} is not a file.`));
}

function isUnzipped(location: string): boolean | undefined {
  const path = pathOf(location);
  if (!existsSync(path) || !statSync(path).isDirectory()) return undefined;
  return !existsSync(join(path, 'model.json')) && existsSync(join(path, 'config.json'));
}

/** Writes beside the file and then renames, so that the earlier file stays whole if this fails. */
async function write(location: string, bytes: Uint8Array): Promise<void> {
  const {mkdir, readdir, rename, rm} = await import('node:fs/promises');
  const path = pathOf(location);
  const [draft, earlier] = ['tmp', 'old'].map(
    (ending) => `${path}.${crypto.randomUUID().slice(0, 8)}.${ending}`,
  );
  try {
    const held = isUnzipped(location) == null ? undefined : await readdir(path);
    // A `model.json` that was saved under this name is replaced, as by any save to it.
    if (held?.some((name) => !/^(model\.json|weights\.bin)$/.test(name)))
      fail('it is a folder that holds other files.');
    await mkdir(dirname(path), {recursive: true});
    await (await import('./files/writing.js')).writeToDisk(draft, [bytes]);
    if (held) await rename(path, earlier);
    await rename(draft, path).catch(async (error) => {
      if (held) await rename(earlier, path);
      throw error;
    });
    await rm(earlier, {recursive: true, force: true});
  } catch (error) {
    await rm(draft, {force: true}).catch(() => undefined);
    fail(`The model cannot be saved as ${path}: ${messageOf(error)}`);
  }
}

export const kerasDisk: KerasDisk = {read, write, isUnzipped};

import {mkdir, rename, rm, writeFile} from 'node:fs/promises';
import {dirname} from 'node:path';
import {fail, messageOf} from '../core/errors.js';

/** Writes files by path. None takes its name until all are written in full. */
export async function writeFiles(files: Record<string, string | Uint8Array>): Promise<void> {
  const paths = Object.keys(files);
  const draftOf = (path: string): string => `${path}.${process.pid}.tmp`;
  let current = '';
  try {
    for (current of paths) {
      await mkdir(dirname(current), {recursive: true});
      await writeFile(draftOf(current), files[current]);
    }
    for (current of paths) await rename(draftOf(current), current);
  } catch (error) {
    await Promise.allSettled(paths.map((path) => rm(draftOf(path), {force: true})));
    fail(`cannot write ${current}: ${(error as NodeJS.ErrnoException).code ?? messageOf(error)}`);
  }
}

import {openAsBlob} from 'node:fs';
import {readFile, stat} from 'node:fs/promises';
import {pathOf} from './handler.js';

/** A file whose bytes are read when they are asked for, and that needs no closing. A pipe is read whole. */
export async function openFile(location: string): Promise<Blob | Uint8Array> {
  const path = pathOf(location);
  return (await stat(path)).isFile() ? (openAsBlob(path) as Promise<Blob>) : readFile(path);
}

import {openAsBlob} from 'node:fs';
import {readFile, stat} from 'node:fs/promises';

/** A file whose bytes are read when they are asked for, and that needs no closing. A pipe is read whole. */
export async function openFile(location: string): Promise<Blob | Uint8Array> {
  const path = location.replace(/^file:\/\//i, '');
  return (await stat(path)).isFile() ? (openAsBlob(path) as Promise<Blob>) : readFile(path);
}

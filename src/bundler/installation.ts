// Where this copy of Tenon keeps the ES modules that bundles are made of.
import {readFileSync, realpathSync} from 'node:fs';
import {join, relative, sep} from 'node:path';
import {fileURLToPath} from 'node:url';
import type {Manifest} from './manifest.js';

let manifest: Manifest | undefined;
let root: string | undefined;

/** The path of one of the library's files. */
export function pathOf(file: string): string {
  return join((root ??= realpathSync(fileURLToPath(new URL('../../dist/esm', import.meta.url)))), file);
}

export function installed(): Manifest {
  return (manifest ??= JSON.parse(readFileSync(pathOf('manifest.json'), 'utf8')) as Manifest);
}

/** The library's file that lies at a path, if one does. */
export function fileAt(path: string): string | undefined {
  const file = relative(pathOf(''), path.replace(/\?.*/, '')).replaceAll(sep, '/');
  return Object.hasOwn(installed().modules, file) ? file : undefined;
}

/** The names that one of the library's namespaces exports. */
export function exportNames(file: string): string[] {
  return Object.keys(installed().namespaces[file]);
}

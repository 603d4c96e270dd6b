// Where this copy of Tenon keeps the ES modules that bundles are made of.
import {existsSync, readFileSync, realpathSync} from 'node:fs';
import {join, relative, sep} from 'node:path';
import {fileURLToPath} from 'node:url';
import {Library} from './library/library.js';

let library: Library | undefined;
let root: string | undefined;

/** The path of one of the library's files, such as `entries/index.js`. */
export function pathOf(file: string): string {
  return join((root ??= realpathSync(fileURLToPath(new URL('../../dist/esm', import.meta.url)))), file);
}

/** The library's file that lies at a path, if one does. */
export function fileAt(path: string): string | undefined {
  const file = relative(pathOf(''), path.replace(/\?.*/, '')).replaceAll(sep, '/');
  return /^[\w-][\w./-]*\.js$/.test(file) && existsSync(pathOf(file)) ? file : undefined;
}

/** The entry file that `tenonjs` or a path under it names. */
export function entryNamed(specifier: string): string | undefined {
  const [, , path = 'index'] = /^tenonjs(\/([a-z/]+))?$/.exec(specifier) ?? [undefined, '', ''];
  return path ? fileAt(pathOf(`entries/${path.replaceAll('/', '-')}.js`)) : undefined;
}

export function installedLibrary(): Library {
  return (library ??= new Library((file) => readFileSync(pathOf(file), 'utf8')));
}

// Reading the source, and composing a list. As in the layout, a path is that of a compiled module, from src/.
import {readdirSync, readFileSync} from 'node:fs';
import {join, posix, sep} from 'node:path';
import {root} from '../entries.mjs';

export const HEADER = '// Written by scripts/write-lists.mjs, and not committed.\n';

export const sourceOf = (file) => join(root, 'src', file.replace(/js$/, 'ts'));

export const read = (file) => readFileSync(sourceOf(file), 'utf8');

function handWritten(folder, options) {
  const files = readdirSync(join(root, 'src', folder), options).map((file) => file.replaceAll(sep, '/'));
  const sources = files.filter((file) => file.endsWith('.ts') && posix.basename(file) !== 'all.ts');
  return sources.sort().map((file) => posix.join(folder, file.replace(/ts$/, 'js')));
}

/** The module at a path, or those in a folder, whose path ends with a slash. */
export const modulesAt = (place) => (place.endsWith('/') ? handWritten(place) : [place]);

/** The modules in a list's folder, at any depth. */
export const modulesBelow = (list) => handWritten(posix.dirname(list), {recursive: true});

export const modulesBeside = (list) => handWritten(posix.dirname(list));

/** A map from each name that some modules declare and export to its module. */
export function declaredIn(files) {
  const namesIn = (file) => read(file).match(/(?<=^export (const|function|type|interface) )\w+/gm) ?? [];
  return new Map(files.flatMap((file) => namesIn(file).map((name) => [name, file])));
}

/** The text of one `all.ts`. */
export class Listing {
  #imports = new Set();
  #lines = [];

  constructor(file) {
    this.file = file;
  }

  #specifier(file) {
    return posix.relative(posix.dirname(this.file), file).replace(/^(?!\.)/, './');
  }

  /** Imports a name, and gives the name that it has here. */
  use(file, name, local = name) {
    const clause = local === name ? name : `${name} as ${local}`;
    this.#imports.add(`import {${clause}} from '${this.#specifier(file)}';`);
    return local;
  }

  /** A type's name, or with `typeof` a value's, that needs no import. */
  refer(file, name) {
    return `import('${this.#specifier(file)}').${name}`;
  }

  reexport(file, clause = '*') {
    return this.add(`export ${clause} from '${this.#specifier(file)}';`);
  }

  /** Exports all that the modules beside it do. */
  reexportFolder() {
    for (const file of modulesBeside(this.file)) this.reexport(file);
    return this;
  }

  add(line) {
    this.#lines.push(line);
    return this;
  }

  get text() {
    return `${HEADER}${[...this.#imports, ...this.#lines].join('\n')}\n`;
  }
}

// Writes each `all.ts`: the modules that only name things, one export each, so that bundlers can drop any of them.
import {existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {basename, dirname, join} from 'node:path';
import {root} from './entries.mjs';
import {CHAIN, CLASS_NAMES, LISTS, NAMESPACE_FOLDERS, OP_NAMESPACES, PLAIN_LISTS} from './layout.mjs';
import {listKernels} from './lists/kernels.mjs';
import {declaredIn, HEADER, Listing, modulesAt, modulesBelow, read, sourceOf} from './lists/listing.mjs';

function listNamespaces() {
  const list = new Listing(OP_NAMESPACES);
  for (const file of NAMESPACE_FOLDERS.flatMap(modulesAt))
    list.reexport(file, `* as ${basename(file, '.js').replaceAll('-', '_')}`);
  return list;
}

function listMethods() {
  const list = new Listing(LISTS.methods);
  const homes = declaredIn([...CHAIN.ops.flatMap(modulesAt), CHAIN.adapted]);
  const [signatures] = /^interface Signatures\b.*?^}/ms.exec(read(CHAIN.signatures));
  const names = new Set([
    ...declaredIn([...CHAIN.elementwise, CHAIN.adapted]).keys(),
    ...signatures.match(/(?<=^ {2})\w+/gm),
  ]);
  for (const name of [...names].filter((each) => !CHAIN.except.includes(each))) {
    if (!homes.has(name)) throw new Error(`${CHAIN.signatures} declares ${name}, but there is no such op.`);
    list.reexport(homes.get(name), `{${name}}`);
  }
  return list;
}

/** The classes that a saved model may name: those that state a `className`, and those that a function makes. */
function listClasses() {
  const list = new Listing(LISTS.classes);
  const declarations =
    /^export class (\w+)(?:(?!^}$|^export ).)*?^ {2}static [\w ]*\bclassName\b|^export const ([A-Z]\w*[a-z]\w*) =/gms;
  for (const file of modulesBelow(LISTS.classes)) {
    const names = [...read(file).matchAll(declarations)].map(([, declared, made]) => declared ?? made);
    if (names.length > 0) list.reexport(file, `{${names.join(', ')}}`);
  }
  return list;
}

/** The names under which those classes are registered, by which an error tells one that a bundle left out. */
function listClassNames() {
  const declarations = /(?:\bclassName(?:: string)? = |\b(?:activationClass|preset)\()'(\w+)'/g;
  const names = modulesBelow(LISTS.classes).flatMap((file) =>
    [...read(file).matchAll(declarations)].map(([, name]) => name.toLowerCase()),
  );
  return {file: CLASS_NAMES, text: `${HEADER}\nexport const CLASS_NAMES = '${names.sort().join(' ')}';\n`};
}

/** Git leaves an ignored file behind when its folder moves. */
function removeOrphans(paths) {
  const found = readdirSync(join(root, 'src'), {recursive: true}).filter(
    (file) => basename(file) === 'all.ts',
  );
  for (const path of found.map((file) => join(root, 'src', file)))
    if (!paths.includes(path) && readFileSync(path, 'utf8').startsWith(HEADER)) rmSync(path);
}

/** Brings the lists up to date, and touches none that already is. */
export async function writeLists() {
  const lists = [
    ...PLAIN_LISTS.map((file) => new Listing(file).reexportFolder()),
    listNamespaces(),
    listMethods(),
    listClasses(),
    listClassNames(),
    ...(await listKernels()),
  ];
  for (const {file, text} of lists) {
    const path = sourceOf(file);
    if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
    mkdirSync(dirname(path), {recursive: true});
    writeFileSync(path, text);
  }
  removeOrphans(lists.map(({file}) => sourceOf(file)));
}

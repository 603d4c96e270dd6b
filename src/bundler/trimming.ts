import MagicString from 'magic-string';
import {BRANCHES} from './branches.js';
import {fileAt, installedLibrary} from './installation.js';
import type {Selection} from './selection.js';

/** The library's file at a path, if `trim` may change it. Only these must wait for the selection. */
export function trimmableAt(path: string): string | undefined {
  const file = path.includes('?') ? undefined : fileAt(path);
  if (!file) return undefined;
  const hasBranch = BRANCHES.some(({files}) => files.includes(file));
  return hasBranch || /^entries\/[^/]+$/.test(file) || installedLibrary().module(file).namespaces.length > 0
    ? file
    : undefined;
}

/**
 * One of the library's files, with only what a bundle needs: an entry registers less, a cut branch throws, and each list or
 * namespace becomes an object of its used members. Every name that is written comes from the library's own code.
 */
export function trim(file: string, {dropped, members, cut, blanked}: Selection): MagicString {
  const {code, effects, namespaces, locals} = installedLibrary().module(file);
  const text = new MagicString(code);
  for (const {node} of effects.filter((effect) => dropped.has(effect))) text.remove(node.start, node.end);
  for (const {name, remedy} of cut.filter(({files}) => files.includes(file))) {
    const references = [...locals.values()].flatMap((local) => ('node' in local ? local.references : []));
    for (const {at} of references.filter((reference) => reference.name === name))
      text.overwrite(at, at + name.length, `${name}$cut`);
    text.append(
      `function ${name}$cut() { throw new Error(${JSON.stringify(`This bundle was made without ${remedy}`)}); }\n`,
    );
  }
  for (const {name, namespace, specifier, node} of namespaces) {
    const used = members.get(namespace) ?? (blanked.get(file)?.includes(name) ? new Set() : undefined);
    const all = installedLibrary().exportNames(namespace);
    const kept = all.filter((member) => used?.has(member));
    if (!used || kept.length === all.length) continue;
    const imports = kept.map((member) => `${member} as ${name}$${member}`);
    const fields = kept.map((member) => `${member}: ${name}$${member}`);
    const [local, exported] =
      node.type === 'ExportAllDeclaration' ? [`${name}$`, `export {${name}$ as ${name}};`] : [name, ''];
    text.overwrite(
      node.start,
      node.end,
      `import {${imports}} from '${specifier}';\nconst ${local} = {${fields}};${exported}`,
    );
  }
  const own = installedLibrary().module(file).exports;
  const blanks = (blanked.get(file) ?? [])
    .filter((name) => !own.has(name))
    .map((name) => `unused$ as ${name}`);
  if (blanks.length > 0) text.append(`const unused$ = undefined;\nexport {${blanks}};\n`);
  return text;
}

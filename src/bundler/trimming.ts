import MagicString from 'magic-string';
import {BRANCHES} from './branches.js';
import {installedLibrary} from './installation.js';
import type {Selection} from './selection.js';

/** Says whether `trim` may change a file, so that a bundler need wait for the selection only there. */
export function isTrimmable(file: string): boolean {
  const {effects, namespaces} = installedLibrary().module(file);
  const hasBranch = BRANCHES.some(({files}) => files.includes(file));
  return hasBranch || namespaces.length > 0 || (file.startsWith('entries/') && effects.length > 0);
}

/**
 * One of the library's files, with only what a bundle needs: an entry registers less, a cut branch throws, and each list or
 * namespace becomes an object of its used members. Every name that is written comes from the library's own code.
 */
export function trim(file: string, {dropped, members, cut}: Selection): MagicString {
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
    const used = members.get(namespace);
    const all = installedLibrary().exportNames(namespace);
    const kept = all.filter((member) => used?.has(member));
    if (!used || kept.length === all.length) continue;
    const imports = kept.map((member) => `${member} as ${name}$${member}`);
    const fields = kept.map((member) => `${member}: ${name}$${member}`);
    const keyword = node.type === 'ExportAllDeclaration' ? 'export const' : 'const';
    text.overwrite(
      node.start,
      node.end,
      `import {${imports}} from '${specifier}';\n${keyword} ${name} = {${fields}};`,
    );
  }
  return text;
}

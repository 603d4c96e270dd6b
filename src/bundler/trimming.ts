import MagicString from 'magic-string';
import {installedLibrary} from './installation.js';
import type {Selection} from './selection.js';

/** Says whether `trim` may change a file, so that a bundler need wait for the selection only there. */
export function isTrimmable(file: string): boolean {
  const {effects, namespaces} = installedLibrary().module(file);
  return namespaces.length > 0 || (file.startsWith('entries/') && effects.length > 0);
}

/**
 * One of the library's files, with only what a bundle needs: an inert entry registers nothing, and each list or
 * namespace becomes an object of its used members. Every name that is written comes from the library's own code.
 */
export function trim(file: string, {inert, members}: Selection): MagicString {
  const {code, effects, namespaces} = installedLibrary().module(file);
  const text = new MagicString(code);
  if (inert.has(file)) for (const {node} of effects) text.remove(node.start, node.end);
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

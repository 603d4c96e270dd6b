import {readFileSync} from 'node:fs';
import MagicString from 'magic-string';
import {fail} from '../core/errors.js';
import {BRANCHES} from './branches.js';
import {exportNames, fileAt, installed, pathOf} from './installation.js';
import type {Edits} from './manifest.js';
import type {Selection} from './selection.js';

/** The library's file at a path, if `trim` may change it. Only these must wait for the selection. */
export function trimmableAt(path: string): string | undefined {
  const file = path.includes('?') ? undefined : fileAt(path);
  return file && installed().modules[file].edits ? file : undefined;
}

/**
 * One of the library's files, with only what a bundle needs: an entry registers less, a cut branch throws, and each list or
 * namespace becomes an object of its used members. Every name that is written comes from the library's own code.
 */
export function trim(file: string, {dropped, members, cut, blanked, formats}: Selection): MagicString {
  const {effects, namespaces, cuts, loads, own} = installed().modules[file].edits as Edits;
  const code = readFileSync(pathOf(file), 'utf8');
  const text = new MagicString(code);
  const isIdle = effects.length > 0 && effects.every(({piece}) => dropped.has(piece));
  // Even an unused import costs, where it leads to an `import()`: esbuild wraps all that this reaches in functions.
  if (isIdle && !/^(export |import ")/m.test(code)) return text.remove(0, code.length);
  const replace = (statement: string, replacement: string, before = '\n'): void => {
    const start = (before + code).indexOf(before + statement);
    if (start < 0) fail(`${pathOf(file)} has been changed, and lacks \`${statement}\`. Install Tenon again.`);
    text.overwrite(start, start + statement.length, replacement);
  };
  for (const {statement} of effects.filter(({piece}) => dropped.has(piece))) replace(statement, '');
  for (const {branch, name, statement, without} of cuts.filter((each) => cut.includes(each.branch))) {
    const message = JSON.stringify(`This bundle was made without ${BRANCHES[branch].remedy}`);
    replace(statement, `${without} function ${name}() { throw new Error(${message}); }`);
  }
  // In one file, an `import()` would make a bundler wrap every module that it reaches, which costs kilobytes.
  for (const {format, specifier} of loads.filter((each) => formats.get(each.format) !== 'on demand')) {
    replace(`import("${specifier}")`, formats.has(format) ? `{${format}}` : '{}', '');
    if (formats.has(format)) text.prepend(`import {${format}} from '${specifier}';\n`);
  }
  for (const {name, namespace, specifier, statement} of namespaces) {
    const used = members.get(namespace) ?? (blanked.get(file)?.includes(name) ? new Set() : undefined);
    const all = exportNames(namespace);
    const kept = all.filter((member) => used?.has(member));
    if (!used || kept.length === all.length) continue;
    const imports = kept.map((member) => `${member} as ${name}$${member}`);
    const fields = kept.map((member) => `${member}: ${name}$${member}`);
    const [local, exported] = statement.startsWith('export')
      ? [`${name}$`, `export {${name}$ as ${name}};`]
      : [name, ''];
    replace(statement, `import {${imports}} from '${specifier}';\nconst ${local} = {${fields}};${exported}`);
  }
  const blanks = (blanked.get(file) ?? [])
    .filter((name) => !own.includes(name))
    .map((name) => `unused$ as ${name}`);
  if (blanks.length > 0) text.append(`const unused$ = undefined;\nexport {${blanks}};\n`);
  return text;
}

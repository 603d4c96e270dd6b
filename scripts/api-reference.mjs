// Writes docs/api.md from the TSDoc of what the package exports. With --check it fails if the page is stale instead.
import {existsSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import ts from 'typescript';
import {root} from './build/entries.mjs';

/** Each entry's section leaves out what an earlier one has. */
const ENTRIES = {
  tenonjs: 'index',
  'tenonjs/node': 'node',
  'tenonjs/backend/wasm': 'backend-wasm',
  'tenonjs/bundler': 'bundler',
};

const sourceOf = (name) => join(root, `src/entries/${name}.ts`);
const {options} = ts.parseJsonConfigFileContent(
  ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile).config,
  ts.sys,
  root,
);
const program = ts.createProgram(Object.values(ENTRIES).map(sourceOf), options);
const checker = program.getTypeChecker();
const listed = new Set();

const resolve = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
const byName = (a, b) => (a.name < b.name ? -1 : 1);

function commentOf(...documented) {
  const comments = documented.map((each) => ts.displayPartsToString(each?.getDocumentationComment(checker)));
  return (comments.find(Boolean) ?? '').replace(/\s+/g, ' ');
}

/** A call's parameters by name. Their types are in the package's declarations, where an editor shows them. */
function parametersOf(signature) {
  const describe = ({name, valueDeclaration: node}) => {
    const label = name.startsWith('__') ? 'options' : name.replace(/^_/, '');
    return node?.dotDotDotToken
      ? `...${label}`
      : node?.questionToken || node?.initializer
        ? `${label}?`
        : label;
  };
  return `(${signature.parameters.map(describe).join(', ')})`;
}

/** One line for a function or a constant, or nothing for a constant with no comment, such as a kernel's name. */
function lineOf(name, symbol) {
  const [signature] = checker.getTypeOfSymbol(symbol).getCallSignatures();
  const comment = commentOf(symbol, signature);
  if (!signature && !comment) return [];
  return [`- \`${name}${signature ? parametersOf(signature) : ''}\`${comment && `: ${comment}`}`];
}

/** A class with the documented members that it declares itself. */
function classLines(name, symbol) {
  const isOwn = ({valueDeclaration: node}) =>
    node?.parent === symbol.valueDeclaration &&
    !(ts.getCombinedModifierFlags(node) & ts.ModifierFlags.NonPublicAccessibilityModifier);
  const members = checker
    .getDeclaredTypeOfSymbol(symbol)
    .getProperties()
    .filter((member) => isOwn(member) && commentOf(member));
  const comment = commentOf(symbol);
  return [
    `- class \`${name}\`${comment && `: ${comment}`}`,
    ...members.flatMap((member) => lineOf(checker.symbolToString(member), member)).map((line) => `  ${line}`),
  ];
}

/** The lines of a module, and then a section for each namespace in it. */
function sectionOf(title, members, prefix) {
  const lines = [];
  const sections = [];
  for (const exported of members.toSorted(byName)) {
    const symbol = resolve(exported);
    const name = prefix + exported.name;
    if (
      !(symbol.flags & (ts.SymbolFlags.Value | ts.SymbolFlags.Property)) ||
      listed.has(name) ||
      name === 'default'
    )
      continue;
    listed.add(name);
    if (symbol.flags & ts.SymbolFlags.Class) lines.push(...classLines(name, symbol));
    else if (symbol.flags & ts.SymbolFlags.ValueModule)
      sections.push(...sectionOf(`### \`${name}\``, checker.getExportsOfModule(symbol), `${name}.`));
    else lines.push(...lineOf(name, symbol));
  }
  return [title, ...(lines.length > 0 ? [lines.join('\n')] : []), ...sections];
}

const sections = Object.entries(ENTRIES).flatMap(([specifier, name]) =>
  sectionOf(
    `## \`${specifier}\``,
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(sourceOf(name)))),
    '',
  ),
);
const page = `${[
  '# API reference',
  'Written by `node scripts/api-reference.mjs` from the comments in the source. Most ops are also methods of `Tensor`, and each kernel’s name is exported as a constant, such as `Add`.',
  ...sections,
].join('\n\n')}\n`;

const path = join(root, 'docs/api.md');
if (!process.argv.includes('--check')) writeFileSync(path, page);
else if (!existsSync(path) || readFileSync(path, 'utf8') !== page) {
  console.error('docs/api.md is stale: run node scripts/api-reference.mjs.');
  process.exitCode = 1;
}

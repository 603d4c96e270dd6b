// What Node.js gets: CommonJS under thin wrappers, so that `import` and `require` share an engine.
//
// Start-up time goes on parsing, so the code is in tiers, each of which loads at once only those before it:
// - library: what `tenonjs` needs that has no side effects, as one flat scope;
// - startup: the entries of `tenonjs`, and the file system;
// - those of DEFERRED in layout.mjs: backends, machine code and formats that load when first used;
// - extras: all else that a program may run, which `tenonjs` alone never parses;
// - tools: the bundler and the command. No other tier names it, so an application's bundler never meets esbuild.
// Each tier maps a source file to a function that runs it, if it has not run, and gives its exports.
import {readFileSync} from 'node:fs';
import {join, posix, relative, sep} from 'node:path';
import {build} from 'esbuild';
import {common, reach, root, writeOutput} from './entries.mjs';
import {guardFunctions} from './guard.mjs';
import {DEFERRED} from './layout.mjs';

const PLATFORM = 'src/entries/node-platform.ts';
const COMMAND = 'src/entries/cli.ts';
const TOOLS = [COMMAND, 'src/entries/bundler.ts'];
const sourceOf = (file) => `src/${file.replace(/js$/, 'ts')}`;
const DEFERRED_SOURCES = Object.values(DEFERRED).flat().map(sourceOf);

/** What Node.js needs beside the package's entries. */
export const NODE_SOURCES = [PLATFORM, COMMAND];

/** Makes the members of namespaces such as `tf.io` plain properties, which a test's spies can replace. */
const OPEN_NAMESPACES = `
for (const space of Object.values(exports)) {
  if (space?.constructor !== Object) continue;
  for (const name in space) Object.defineProperty(space, name, {value: space[name], writable: true});
}`;

const sourceName = (path) => relative(root, path).replaceAll(sep, '/');

/** The files of each tier. A file belongs to the first that has it. */
function listTiers(entries, graph) {
  const isStatic = ({kind}) => kind === 'import-statement';
  const isAtOnce = (imported) => isStatic(imported) && !DEFERRED_SOURCES.includes(imported.path);
  const isEntry = (file) => /^src\/entries\/[^/]+$/.test(file);
  const running = entries.map(({source}) => source).filter((source) => !TOOLS.includes(source));
  const deferred = Object.entries(DEFERRED).map(([tier, files]) => [
    tier,
    new Set(reach(graph, files.map(sourceOf), isStatic)),
  ]);
  return {
    library: new Set(reach(graph, ['src/entries/index.ts'], isAtOnce).filter((file) => !isEntry(file))),
    startup: new Set(reach(graph, ['src/entries/index.ts', PLATFORM], isAtOnce)),
    ...Object.fromEntries(deferred),
    extras: new Set(reach(graph, [...running, PLATFORM])),
    tools: new Set(graph.keys()),
  };
}

function loadOf(file, tier) {
  return `require('./${tier}.cjs')['${file}']()`;
}

/** Code that imports a file's exports, and an object of them. esbuild's own would have a getter for each. */
function importAll(file, names, prefix) {
  const imported = names.map((name) => `${name} as ${prefix}${name}`);
  const members = names.map((name) => `${name}: ${prefix}${name}`);
  return [`import {${imported}} from './${file}';`, `{${members}}`];
}

/** Code that exports the members of an object. */
function exportAll(object, names) {
  const members = names.map((name) => `${name}: _${name}`);
  return `const {${members}} = ${object};\nexport {${names.map((name) => `_${name} as ${name}`)}};\n`;
}

/** A source file, fitted to a tier in which each file of another is a stub. */
function adaptSource(file, graph, tierOf) {
  let text = readFileSync(join(root, file), 'utf8');
  if (/^export (let|var) /m.test(text))
    throw new Error(`${file} exports a variable, but tiers share only values.`);
  const fileAt = (specifier) => posix.join(file, '..', specifier.replace(/\.js$/, '.ts'));

  // A namespace of another tier is that tier's object, which spares naming each member twice more.
  for (const [statement, name, specifier] of text.matchAll(/^import \* as (\w+) from '(\..*)';$/gm)) {
    const [imported, values] = [fileAt(specifier), `Object.values(${name})`];
    if (tierOf(imported) === tierOf(file)) continue;
    const load = loadOf(imported, tierOf(imported));
    text =
      DEFERRED_SOURCES.includes(imported) && text.includes(values)
        ? text.replace(statement, '').replaceAll(values, `Object.values(${load})`)
        : text.replace(statement, `const ${name} = ${load};`);
  }
  // A deferred function is loaded when it is called.
  text = text.replace(/^import \{(\w+)\} from '(\..*)';$/gm, (statement, name, specifier) => {
    const imported = fileAt(specifier);
    if (tierOf(file) !== 'startup' || !DEFERRED_SOURCES.includes(imported)) return statement;
    return `const ${name} = (...args) => ${loadOf(imported, tierOf(imported))}.${name}(...args);`;
  });
  // Two stubs that export one value look like a clash, unless one of them is chosen.
  const starred = new Map();
  const choose = (statement, specifier) => {
    const {exports} = graph.get(fileAt(specifier));
    for (const name of exports) starred.set(name, (starred.get(name) ?? 0) + 1);
    const shared = exports.filter((name) => starred.get(name) === 2);
    return shared.length > 0 ? `${statement} export {${shared}} from '${specifier}';` : statement;
  };
  return text
    .replace(/^export \* from '(\..*)';$/gm, choose)
    .replaceAll('import.meta.url', `require('./source-url.cjs')('${file}')`);
}

async function buildTier(tier, offered, graph, tierOf) {
  const load = ({path}) => {
    const file = sourceName(path);
    if (tierOf(file) !== tier)
      return {contents: exportAll(loadOf(file, tierOf(file)), graph.get(file).exports)};
    return {contents: adaptSource(file, graph, tierOf), loader: 'ts'};
  };
  const setup = (plugin) => {
    plugin.onResolve({filter: /^\.\/[a-z-]+\.cjs$/}, () => ({external: true}));
    plugin.onResolve({filter: /^values:/}, ({path}) => ({
      path: path.replace('values:', ''),
      namespace: 'values',
    }));
    plugin.onLoad({filter: /./, namespace: 'values'}, ({path}) => ({
      contents: importAll(path, graph.get(path).exports, '_').join(' export const values = '),
      resolveDir: root,
    }));
    plugin.onLoad({filter: /\.ts$/, namespace: 'file'}, load);
  };
  // What is imported runs at once, and what is required runs when the function is called.
  const offer = (file, index) => {
    const [imports, values] = importAll(file, graph.get(file).exports, `_${index}`);
    return tier === 'library' || tier in DEFERRED
      ? `${imports} table['${file}'] = () => (${values});`
      : `table['${file}'] = () => require('values:${file}').values;`;
  };
  const {outputFiles} = await build({
    ...common,
    stdin: {contents: offered.map(offer).join('\n'), resolveDir: root},
    bundle: true,
    format: 'cjs',
    platform: 'node',
    packages: 'external',
    // The build for browsers is an ES module, and carries a slower Buffer of its own.
    alias: {'csv-parse/browser/esm/sync': 'csv-parse/sync'},
    define: {table: 'module.exports'},
    banner: {js: `'use strict';`},
    plugins: [{name: 'tiers', setup}],
    write: false,
  });
  const code = outputFiles[0].text
    // esbuild takes every dependency for CommonJS, whose default export is the whole module. Without this flag it
    // goes by `__esModule`, which Node.js sets when it requires an ES module.
    .replace(/(__toESM\(require\("[^"]+"\)), 1\)/g, '$1)')
    // A namespace's members are getters until its entry has loaded and can put their values in their place.
    .replace(/\{ get: all\d*\[name\d*\], enumerable: true/, '$&, configurable: true')
    // In an application that is bundled as an ES module, `require` cannot load Node.js's own modules.
    .replace(/\brequire\((?="node:)/g, 'process.getBuiltinModule(')
    // V8 scans text faster if all of it is ASCII. esbuild leaves other characters in regular expressions.
    .replace(
      /[\u0080-\uffff]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );
  writeOutput(`node/${tier}.cjs`, guardFunctions(code));
}

/** Writes dist/node. */
export async function buildNode(entries, graph) {
  const tiers = listTiers(entries, graph);
  const tierOf = (file) => Object.keys(tiers).find((tier) => tiers[tier].has(file));
  const crossing = [...graph].flatMap(([file, {imports}]) =>
    imports.filter(({path, external}) => !external && tierOf(path) !== tierOf(file)).map(({path}) => path),
  );
  const offered = [...new Set([...entries.map(({source}) => source), ...NODE_SOURCES, ...crossing])];
  await Promise.all(
    Object.keys(tiers).map((tier) =>
      buildTier(
        tier,
        offered.filter((file) => tierOf(file) === tier),
        graph,
        tierOf,
      ),
    ),
  );
  writeOutput('node/source-url.cjs', readFileSync(join(root, 'scripts/build/source-url.cjs')));

  const start = `'use strict';\n${loadOf(PLATFORM, 'startup')};\n`;
  for (const {name, source} of entries) {
    const entry = `Object.defineProperty(exports, '__esModule', {value: true});\nObject.assign(exports, ${loadOf(source, tierOf(source))});${OPEN_NAMESPACES}`;
    // Node.js and other tools read a CommonJS file's names from its text.
    const names = graph.get(source).exports.map((each) => `exports.${each} = true;`);
    writeOutput(`node/${name}.cjs`, `${start}${entry}\nif (false) {${names.join(' ')}}\n`);
    writeOutput(
      `node/${name}.mjs`,
      `import entry from './${name}.cjs';\n${exportAll('entry', graph.get(source).exports)}`,
    );
  }
  writeOutput('node/cli.cjs', `#!/usr/bin/env node\n${start}${loadOf(COMMAND, 'tools')};\n`, 0o755);
}

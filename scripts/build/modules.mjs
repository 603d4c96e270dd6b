// What bundlers and browsers get: one ES module for each source file, and one file for a <script> tag.
import {isBuiltin} from 'node:module';
import {join, posix, relative, sep} from 'node:path';
import {build} from 'esbuild';
import {common, portableFiles, reach, root, writeOutput} from './entries.mjs';
import {guardFunctions} from './guard.mjs';
import {Library} from './library.mjs';
import {makeManifest} from './manifest.mjs';
import {markPure} from './pure.mjs';

const isEntry = (file) => /^entries\/[^/]+$/.test(file);

/**
 * A module with the names of each `export *` spelt out. esbuild drops a module that is reached only through a star,
 * and with it the call that initialises what lies behind, if an `import()` reaches that too.
 */
function withoutStars(library, file) {
  const {code, exports} = library.module(file);
  const taken = new Set(exports.keys());
  return code.replace(/^export \* from "(\..*)";$/gm, (_, specifier) => {
    const names = library.exportNames(posix.join(file, '..', specifier));
    return `export { ${names.filter((name) => !taken.has(name) && taken.add(name)).join(', ')} } from "${specifier}";`;
  });
}

/** Writes dist/esm, with the manifest that describes it. */
export async function buildModules(entries, graph) {
  const files = reach(
    graph,
    entries.filter(({isPortable}) => isPortable).map(({source}) => source),
  );
  for (const file of files) {
    const builtin = graph.get(file).imports.find(({path}) => isBuiltin(path));
    if (builtin) throw new Error(`${file} imports ${builtin.path}, but browsers load it too.`);
  }
  const {outputFiles} = await build({
    ...common,
    entryPoints: files,
    format: 'esm',
    outbase: 'src',
    outdir: 'dist/esm',
    write: false,
  });
  const codes = new Map();
  for (const {path, text} of outputFiles) {
    const file = relative(join(root, 'dist/esm'), path).replaceAll(sep, '/');
    codes.set(file, guardFunctions(isEntry(file) ? text : markPure(text)));
  }
  const targets = codes.get('codegen/target.js');
  if (!targets.includes('HAS_MACHINE_CODE = true')) throw new Error('HAS_MACHINE_CODE has moved.');
  codes.set('codegen/target.js', targets.replace('HAS_MACHINE_CODE = true', 'HAS_MACHINE_CODE = false'));
  const library = new Library(codes);
  for (const [file, code] of codes)
    writeOutput(`esm/${file}`, isEntry(file) ? code : withoutStars(library, file));
  const {manifest} = await makeManifest(library, portableFiles(entries));
  writeOutput('esm/manifest.json', JSON.stringify(manifest));
}

/** Writes dist/tenon.min.js, which defines the global `tf`. */
export async function buildScript() {
  await build({
    ...common,
    stdin: {
      contents: `import * as tf from './dist/esm/entries/index.js'; globalThis.tf = {...tf};`,
      resolveDir: root,
    },
    bundle: true,
    minify: true,
    format: 'iife',
    outfile: 'dist/tenon.min.js',
  });
}

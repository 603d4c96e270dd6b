// What bundlers and browsers get: one ES module for each source file, and one file for a <script> tag.
import {isBuiltin} from 'node:module';
import {join, relative, sep} from 'node:path';
import {build} from 'esbuild';
import {common, portableFiles, reach, root, writeOutput} from './entries.mjs';
import {guardFunctions} from './guard.mjs';
import {Library} from './library.mjs';
import {makeManifest} from './manifest.mjs';
import {markPure} from './pure.mjs';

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
    codes.set(file, guardFunctions(/^entries\/[^/]+$/.test(file) ? text : markPure(text)));
    writeOutput(`esm/${file}`, codes.get(file));
  }
  const {manifest} = await makeManifest(new Library(codes), portableFiles(entries));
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

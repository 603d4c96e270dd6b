// What bundlers and browsers get: one ES module for each source file, and one file for a <script> tag.
import {isBuiltin} from 'node:module';
import {join, relative, sep} from 'node:path';
import {build} from 'esbuild';
import {common, reach, root, writeOutput} from './entries.mjs';
import {markPure} from './pure.mjs';

/** Writes dist/esm. */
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
  for (const {path, text} of outputFiles) {
    const name = relative(join(root, 'dist'), path).replaceAll(sep, '/');
    writeOutput(name, /^esm\/entries\/[^/]+$/.test(name) ? text : markPure(text));
  }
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

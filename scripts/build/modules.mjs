// What bundlers and browsers get: one ES module for each source file, and one file for a <script> tag.
import {join, relative, sep} from 'node:path';
import {build} from 'esbuild';
import {common, root, writeOutput} from './entries.mjs';
import {markPure} from './pure.mjs';

/** Writes dist/esm. */
export async function buildModules(files) {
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

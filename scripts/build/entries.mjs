// What there is to build. The package's `exports` list the entries: `./a/b` is src/entries/a-b.ts.
import {existsSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** What every call of esbuild shares. */
export const common = {
  absWorkingDir: root,
  target: 'es2022',
  logLevel: 'warning',
  logOverride: {'ignored-bare-import': 'silent'},
};

/** Writes a file under dist/. */
export function writeOutput(path, contents, mode) {
  const file = join(root, 'dist', path);
  mkdirSync(dirname(file), {recursive: true});
  writeFileSync(file, contents, {mode});
}

/** Each entry's name and source file, and whether browsers get it too. */
export function listEntries() {
  const {exports} = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return Object.entries(exports)
    .filter(([, conditions]) => conditions.node)
    .map(([path, conditions]) => {
      const name = path.slice(2).replaceAll('/', '-') || 'index';
      return {
        name,
        specifier: `tenonjs${path.slice(1)}`,
        source: `src/entries/${name}.ts`,
        isPortable: 'module' in conditions,
      };
    })
    .filter(({source}) => existsSync(join(root, source)));
}

/** The compiled module of each import path that browsers get. */
export function portableFiles(entries) {
  const portable = entries.filter(({isPortable}) => isPortable);
  return Object.fromEntries(portable.map(({name, specifier}) => [specifier, `entries/${name}.js`]));
}

/** For each source file that the entries reach, what it imports and the names that it exports. */
export async function readGraph(sources) {
  const options = {
    ...common,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    outdir: 'dist',
    write: false,
    metafile: true,
  };
  const {inputs} = (await build({...options, entryPoints: sources})).metafile;
  const {outputs} = (await build({...options, entryPoints: Object.keys(inputs)})).metafile;
  const files = Object.values(outputs).filter(({entryPoint}) => entryPoint);
  return new Map(
    files.map(({entryPoint, exports}) => [entryPoint, {imports: inputs[entryPoint].imports, exports}]),
  );
}

/** Those files and all that they import, at any depth. */
export function reach(graph, files, follows = () => true) {
  const reached = new Set(files);
  for (const file of reached) {
    for (const {path, external} of graph.get(file).imports.filter(follows)) if (!external) reached.add(path);
  }
  return [...reached];
}

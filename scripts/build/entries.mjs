// What there is to build. The package's `exports` list the entries: `./a/b` is src/entries/a-b.ts.
import {existsSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs';
import {isBuiltin} from 'node:module';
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
      return {name, source: `src/entries/${name}.ts`, isPortable: 'default' in conditions};
    })
    .filter(({source}) => existsSync(join(root, source)));
}

/** Finds the names that each entry exports, and the files that the browser's entries reach. */
export async function analyse(entries) {
  const {metafile} = await build({
    ...common,
    entryPoints: entries.map(({source}) => source),
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    outdir: 'dist',
    write: false,
    metafile: true,
  });
  const exportsOf = new Map(Object.values(metafile.outputs).map((file) => [file.entryPoint, file.exports]));
  const portableFiles = new Set(entries.filter(({isPortable}) => isPortable).map(({source}) => source));
  for (const file of portableFiles) {
    for (const {path, external} of metafile.inputs[file].imports) {
      if (!external) portableFiles.add(path);
      else if (isBuiltin(path)) throw new Error(`${file} imports ${path}, but browsers load it too.`);
    }
  }
  return {exportsOf, portableFiles: [...portableFiles]};
}

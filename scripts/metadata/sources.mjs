// The TypeScript source, in the form that the bundler's reader of modules takes, with a way back to its lines.
import {readdirSync} from 'node:fs';
import {SourceMap} from 'node:module';
import {join, relative, sep} from 'node:path';
import {build} from 'esbuild';
import {common, root} from '../build/entries.mjs';

async function importReader() {
  const {outputFiles} = await build({
    ...common,
    stdin: {
      contents: ['library', 'lists', 'reach'].map((name) => `export * from './src/bundler/library/${name}.ts';`).join(''),
      resolveDir: root,
    },
    bundle: true,
    format: 'esm',
    platform: 'node',
    write: false,
  });
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`);
}

export const reader = await importReader();

/** Reads a source folder. `locate` gives `file:line` for an offset into one of the library's files. */
export async function readSources(folder = join(root, 'src')) {
  const {outputFiles} = await build({
    ...common,
    entryPoints: readdirSync(folder, {recursive: true})
      .filter((file) => /(?<!\.d)\.ts$/.test(file))
      .map((file) => join(folder, file)),
    format: 'esm',
    outbase: folder,
    outdir: join(folder, 'out'),
    sourcemap: 'external',
    sourcesContent: false,
    write: false,
  });
  const files = new Map(outputFiles.map((file) => [relative(join(folder, 'out'), file.path).replaceAll(sep, '/'), file]));
  const locate = (file, offset) => {
    const lines = files.get(file).text.slice(0, offset).split('\n');
    const map = new SourceMap(JSON.parse(files.get(`${file}.map`).text));
    const {originalLine} = map.findEntry(lines.length - 1, lines.at(-1).length);
    return `src/${file.replace(/js$/, 'ts')}:${originalLine + 1}`;
  };
  return {library: new reader.Library((file) => files.get(file).text), locate, has: (file) => files.has(file)};
}

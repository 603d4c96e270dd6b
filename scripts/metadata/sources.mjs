// The TypeScript source as a library with its manifest, and with a way back to its lines.
import {readdirSync} from 'node:fs';
import {SourceMap} from 'node:module';
import {join, relative, sep} from 'node:path';
import {build} from 'esbuild';
import {common, listEntries, portableFiles, root} from '../build/entries.mjs';
import {NATIVE_KERNELS} from '../build/layout.mjs';
import {Library} from '../build/library.mjs';
import {makeManifest, membersBy} from '../build/manifest.mjs';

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
  const library = new Library(new Map([...files].map(([file, {text}]) => [file, text])));
  const native = membersBy('kernelName', (await library.evaluate([NATIVE_KERNELS])).get(NATIVE_KERNELS));
  return {library, locate, native, ...(await makeManifest(library, portableFiles(listEntries())))};
}

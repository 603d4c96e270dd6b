// One set of declarations, in CommonJS form, so that `import` and `require` see the same classes.
import {execFileSync} from 'node:child_process';
import {readdirSync, readFileSync, rmSync} from 'node:fs';
import {createRequire} from 'node:module';
import {join} from 'node:path';
import {root, writeOutput} from './entries.mjs';

const REFERENCES = `/// <reference lib="esnext.disposable" />\n/// <reference types="@webgpu/types" />\n`;

/** Removes the declarations that no entry's lead to. */
function keepReached(entries) {
  const folder = join(root, 'dist/types');
  const reached = new Set(entries.map(({name}) => join(folder, `entries/${name}.d.ts`)));
  for (const file of reached)
    for (const [, path] of readFileSync(file, 'utf8').matchAll(/(?:from |import[ (])['"](\..*?)\.js['"]/g))
      reached.add(join(file, '..', `${path}.d.ts`));
  for (const name of readdirSync(folder, {recursive: true}))
    if (name.endsWith('.d.ts') && !reached.has(join(folder, name))) rmSync(join(folder, name));
}

/** Writes dist/types. Checking the types is left to `npm run lint`. */
export function buildTypes(entries, graph) {
  const compiler = createRequire(import.meta.url).resolve('typescript/bin/tsc');
  const options = '--noEmit false --noCheck --declaration --emitDeclarationOnly --outDir dist/types';
  execFileSync(process.execPath, [compiler, ...options.split(' ')], {cwd: root, stdio: 'inherit'});
  keepReached(entries);
  writeOutput('types/package.json', '{"type": "commonjs"}\n');
  for (const {name, source} of entries) {
    const path = `types/entries/${name}.d`;
    writeOutput(`${path}.ts`, REFERENCES + readFileSync(join(root, 'dist', `${path}.ts`), 'utf8'));
    const withDefault = graph.get(source).exports.includes('default')
      ? `import * as entry from './${name}.js';\nexport default entry;\n`
      : '';
    writeOutput(`${path}.mts`, `export * from './${name}.js';\n${withDefault}`);
  }
}

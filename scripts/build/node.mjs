// What Node.js gets: one CommonJS bundle, so that `import` and `require` share an engine, under thin wrappers.
import {existsSync, readFileSync} from 'node:fs';
import {join, relative, sep} from 'node:path';
import {build} from 'esbuild';
import {common, root, writeOutput} from './entries.mjs';

const COMMAND = {name: 'cli', source: 'src/entries/cli.ts'};

/** Gives each module the `import.meta.url` of its source file, so that relative paths mean the same in both. */
const sourceUrls = {
  name: 'source-urls',
  setup(plugin) {
    plugin.onLoad({filter: /\.ts$/}, ({path}) => {
      const fromBundle = JSON.stringify(`../../${relative(root, path).replaceAll(sep, '/')}`);
      const url = `new URL(${fromBundle}, require('node:url').pathToFileURL(__filename)).href`;
      return {contents: readFileSync(path, 'utf8').replaceAll('import.meta.url', url), loader: 'ts'};
    });
  },
};

/** An entry's modules run when its function is first called. */
function loader({name, source}) {
  return `exports['${name}'] = () => (require('./src/entries/node-platform.ts'), require('./${source}'));`;
}

function importWrapper(name, names) {
  const locals = names.map((exported, index) => `${exported}: _${index}`);
  const exported = names.map((each, index) => `_${index} as ${each}`);
  return `import entry from './${name}.cjs';\nconst {${locals.join(', ')}} = entry;\nexport {${exported.join(', ')}};\n`;
}

/** Writes dist/node. */
export async function buildNode(entries, exportsOf) {
  const commands = existsSync(join(root, COMMAND.source)) ? [COMMAND] : [];
  const {outputFiles} = await build({
    ...common,
    stdin: {contents: [...entries, ...commands].map(loader).join('\n'), resolveDir: root},
    bundle: true,
    format: 'cjs',
    platform: 'node',
    packages: 'external',
    banner: {js: `'use strict';`},
    plugins: [sourceUrls],
    write: false,
  });
  // esbuild takes every dependency for CommonJS, whose default export is the whole module. Without that flag it
  // goes by `__esModule`, which Node.js sets when it requires an ES module.
  writeOutput('node/tenon.cjs', outputFiles[0].text.replace(/(__toESM\(require\("[^"]+"\)), 1\)/g, '$1)'));

  const load = (name) => `require('./tenon.cjs')['${name}']()`;
  for (const {name, source} of entries) {
    const plainCopy = `Object.defineProperty({...${load(name)}}, '__esModule', {value: true})`;
    writeOutput(`node/${name}.cjs`, `'use strict';\nconst entry = ${plainCopy};\nmodule.exports = entry;\n`);
    writeOutput(`node/${name}.mjs`, importWrapper(name, exportsOf.get(source)));
  }
  for (const {name} of commands)
    writeOutput(`node/${name}.cjs`, `#!/usr/bin/env node\n${load(name)};\n`, 0o755);
}

// Writes each `all.ts`, which re-exports the files beside it. With --check it fails if one is stale.
import {existsSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const backends = readdirSync(join(root, 'src/backends')).map((name) => `src/backends/${name}/kernels`);
const folders = [
  'src/ops',
  'src/ops/namespaces',
  'src/gradients',
  'src/graph/executors',
  'src/entries/api',
  'test/conformance/cases',
  ...backends,
];

function listOf(folder) {
  const names = readdirSync(join(root, folder))
    .filter((file) => file.endsWith('.ts') && file !== 'all.ts')
    .map((file) => file.slice(0, -3))
    .sort();
  const alias = (name) => (folder.endsWith('namespaces') ? ` as ${name.replaceAll('-', '_')}` : '');
  const lines = names.map((name) => `export *${alias(name)} from './${name}.js';\n`);
  return `// Written by scripts/write-lists.mjs.\n${lines.join('') || 'export {};\n'}`;
}

for (const folder of folders.filter((path) => existsSync(join(root, path)))) {
  const path = join(root, folder, 'all.ts');
  const list = listOf(folder);
  if (existsSync(path) && readFileSync(path, 'utf8') === list) continue;
  if (process.argv.includes('--check')) {
    console.error(`${folder}/all.ts is stale: run node scripts/write-lists.mjs`);
    process.exitCode = 1;
  } else writeFileSync(path, list);
}

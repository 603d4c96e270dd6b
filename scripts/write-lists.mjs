// Writes each `all.ts`, which re-exports the files beside it or names the shared GPU kernels for one
// backend. With --check it fails if one is stale.
import {existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs';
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

/** The kernels of `shaders/`, as those of one GPU backend. */
function gpuListOf(backend) {
  const shared = join(root, 'src/backends/shaders/kernels');
  const names = readdirSync(shared)
    .flatMap((file) => readFileSync(join(shared, file), 'utf8').match(/(?<=^export const )\w+/gm) ?? [])
    .sort();
  return [
    '// Written by scripts/write-lists.mjs.',
    "import {forBackend} from '../../shaders/forms.js';",
    "import * as shared from '../../shaders/kernels/all.js';",
    '',
    ...names.map((name) => `export const ${name} = forBackend('${backend}', shared.${name});`),
    '',
  ].join('\n');
}

const lists = new Map(
  folders.filter((folder) => existsSync(join(root, folder))).map((folder) => [folder, listOf(folder)]),
);
for (const backend of ['webgl', 'webgpu']) lists.set(`src/backends/${backend}/kernels`, gpuListOf(backend));

for (const [folder, list] of lists) {
  const path = join(root, folder, 'all.ts');
  mkdirSync(join(root, folder), {recursive: true});
  if (existsSync(path) && readFileSync(path, 'utf8') === list) continue;
  if (process.argv.includes('--check')) {
    console.error(`${folder}/all.ts is stale: run node scripts/write-lists.mjs`);
    process.exitCode = 1;
  } else writeFileSync(path, list);
}

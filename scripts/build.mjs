// Builds dist/ from src/. With --fast it leaves out the metadata, the types and the <script> build.
// It does nothing if dist/ was built from the same sources.
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {existsSync, readdirSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {listEntries, readGraph, root, writeOutput} from './build/entries.mjs';
import {writeLists} from './build/lists.mjs';
import {buildModules, buildScript} from './build/modules.mjs';
import {buildNode, NODE_SOURCES} from './build/node.mjs';
import {buildTypes} from './build/types.mjs';

function fingerprint() {
  const files = ['src', 'scripts/build']
    .flatMap((folder) => readdirSync(join(root, folder), {recursive: true}).map((file) => join(folder, file)))
    .filter((file) => /\.(ts|[cm]js)$/.test(file));
  const hash = createHash('sha256');
  for (const file of ['package.json', 'tsconfig.json', ...files.sort()]) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

await writeLists();
const isFast = process.argv.includes('--fast');
const stamp = `${fingerprint()}${isFast ? '' : ' whole'}`;
const stampFile = join(root, 'dist/.stamp');

if (!existsSync(stampFile) || !readFileSync(stampFile, 'utf8').startsWith(stamp)) {
  rmSync(join(root, 'dist'), {recursive: true, force: true});
  const entries = listEntries();
  const graph = await readGraph([...entries.map(({source}) => source), ...NODE_SOURCES]);
  await Promise.all([buildNode(entries, graph), buildModules(entries, graph)]);
  if (!isFast) {
    execFileSync(process.execPath, ['scripts/metadata.mjs'], {
      cwd: root,
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    await buildScript();
    buildTypes(entries, graph);
  }
  writeOutput('.stamp', stamp);
}

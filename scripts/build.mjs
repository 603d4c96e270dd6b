// Builds dist/ from src/. With --fast it leaves out the types and the <script> build.
// It does nothing if dist/ was built from the same sources.
import {createHash} from 'node:crypto';
import {existsSync, readdirSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {analyse, listEntries, root, writeOutput} from './build/entries.mjs';
import {buildModules, buildScript} from './build/modules.mjs';
import {buildNode} from './build/node.mjs';
import {buildTypes} from './build/types.mjs';

function fingerprint() {
  const files = ['src', 'scripts/build', 'metadata']
    .filter((folder) => existsSync(join(root, folder)))
    .flatMap((folder) => readdirSync(join(root, folder), {recursive: true}).map((file) => join(folder, file)))
    .filter((file) => /\.(ts|mjs|json)$/.test(file));
  const hash = createHash('sha256');
  for (const file of ['package.json', 'tsconfig.json', ...files.sort()]) {
    hash.update(file).update(readFileSync(join(root, file)));
  }
  return hash.digest('hex');
}

const isFast = process.argv.includes('--fast');
const stamp = `${fingerprint()}${isFast ? '' : ' whole'}`;
const stampFile = join(root, 'dist/.stamp');

if (!existsSync(stampFile) || !readFileSync(stampFile, 'utf8').startsWith(stamp)) {
  rmSync(join(root, 'dist'), {recursive: true, force: true});
  const entries = listEntries();
  const {exportsOf, portableFiles} = await analyse(entries);
  await Promise.all([buildNode(entries, exportsOf), buildModules(portableFiles)]);
  if (!isFast) {
    await buildScript();
    buildTypes(entries, exportsOf);
  }
  writeOutput('.stamp', stamp);
}

// Installs what is missing of the project's tools and its peers, so that a command works on a fresh clone.
// Arguments name more folders to install.
import {execSync} from 'node:child_process';
import {existsSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));

function isInstalled(folder) {
  const versionAt = (path) => existsSync(path) && JSON.parse(readFileSync(path, 'utf8')).version;
  const {packages} = JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8'));
  return Object.keys({...packages[''].dependencies, ...packages[''].devDependencies})
    .map((name) => `node_modules/${name}`)
    .every((path) => versionAt(join(folder, path, 'package.json')) === packages[path].version);
}

for (const cwd of ['.', 'peers', ...process.argv.slice(2)].map((folder) => join(root, folder))) {
  if (!isInstalled(cwd)) execSync('npm ci --ignore-scripts --no-audit --no-fund', {cwd, stdio: 'inherit'});
}

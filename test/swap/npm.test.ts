// Follows the recipe for package.json in docs/migrating.md, with npm and a registry on this machine.
import {exec} from 'node:child_process';
import {mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {expect, it, onTestFinished} from 'vitest';
import {serve} from '../browser/harness/server.mjs';
import {ensureBuilt, ROOT} from '../support/built.js';

it("the manual's aliases bring a library that depends on TensorFlow.js to the program's Tenon", async () => {
  ensureBuilt();
  const folder = mkdtempSync(join(tmpdir(), 'tenon-npm-'));
  const files: Record<string, string | Buffer> = {};
  const registry = await serve({files});
  onTestFinished(() => registry.close().then(() => rmSync(folder, {recursive: true})));
  const shell = (command: string, cwd: string) => promisify(exec)(command, {cwd});
  const npm = (command: string, cwd: string) =>
    shell(
      `npm ${command} --registry ${registry.url} --noproxy 127.0.0.1 --cache "${join(folder, 'cache')}" --no-audit --no-update-notifier`,
      cwd,
    );
  const write = (name: string, manifest: object, code = '') => {
    mkdirSync(join(folder, name));
    writeFileSync(join(folder, name, 'package.json'), JSON.stringify({name, version: '0.1.0', ...manifest}));
    writeFileSync(join(folder, name, 'index.js'), code);
    return join(folder, name);
  };

  const packages = [
    join(ROOT, 'compat'),
    write('tenonjs', {}),
    write(
      'library',
      {dependencies: {'@tensorflow/tfjs-core': '^3.0.0'}},
      `exports.tf = require('@tensorflow/tfjs-core');`,
    ),
  ];
  await npm(`pack ${packages.map((path) => `"${path}"`).join(' ')}`, folder);
  for (const path of packages) {
    const manifest = JSON.parse(readFileSync(join(path, 'package.json'), 'utf8'));
    const {name, version} = manifest;
    const versions = {[version]: {...manifest, dist: {tarball: `${registry.url}/${name}.tgz`}}};
    files[`/${name}`] = JSON.stringify({name, versions, 'dist-tags': {latest: version}});
    files[`/${name}.tgz`] = readFileSync(join(folder, `${name}-${version}.tgz`));
  }

  const recipe = JSON.parse(
    /```json\n([^`]+)```/.exec(readFileSync(join(ROOT, 'docs/migrating.md'), 'utf8'))![1],
  );
  const code = `console.log(require('library').tf.scalar(2).add(require('@tensorflow/tfjs').scalar(3)).arraySync(), require('tenonjs').memory().numTensors);`;
  const app = write('app', {...recipe, dependencies: {...recipe.dependencies, library: '*'}}, code);
  await npm('install', app);
  // The registry's tenonjs is empty, so that its dependencies need not be there too.
  rmSync(join(app, 'node_modules/tenonjs'), {recursive: true});
  symlinkSync(ROOT, join(app, 'node_modules/tenonjs'), 'junction');
  expect((await shell(`"${process.execPath}" index.js`, app)).stdout).toMatch(/^\S*5\S* \S*3\S*\n$/);
});

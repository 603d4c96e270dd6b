import {execFileSync, spawn} from 'node:child_process';
import {on, once} from 'node:events';
import {cpSync, mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {expect, onTestFinished, test} from 'vitest';
import {ROOT} from '../support/built.js';
import {appSource, ENVIRONMENT, makeProject, recipe, toolPath, visit} from './project.js';

const {folder, path, write, run, node} = makeProject();
const ESBUILD = join(ROOT, 'node_modules/.bin/esbuild');
const SERVER = recipe('A server in one file');

test("esbuild's server runs where nothing is installed", async () => {
  write(SERVER.files);
  await run(ESBUILD, ...SERVER.commands[0].slice(1));
  const cwd = mkdtempSync(join(tmpdir(), 'tenon-server-'));
  onTestFinished(() => rmSync(cwd, {recursive: true}));
  for (const name of ['server.mjs', 'public']) cpSync(path(name), join(cwd, name), {recursive: true});
  expect(`${execFileSync(process.execPath, ['server.mjs'], {cwd})}`).toBe('[[11]]\n');
});

test.each([
  ['esm', 'out/server.mjs'],
  ['cjs', 'out/server.cjs'],
])("esbuild's %s server has the codecs, and reads Keras files", async (format, file) => {
  const keras = JSON.stringify(join(ROOT, 'test/layers/fixtures/keras/cnn.keras'));
  write({
    'pixels.js': appSource('pixels.js'),
    'codecs.js': `import {loadLayersModel} from 'tenonjs'; import {roundTrips} from './pixels.js';
      Promise.all([roundTrips(), loadLayersModel(${keras})])
        .then(([results, model]) => console.log(...results, model.countParams()));`,
  });
  await run(
    ESBUILD,
    'codecs.js',
    '--bundle',
    '--minify',
    '--platform=node',
    `--format=${format}`,
    `--outfile=${file}`,
  );
  const {stdout} = await node(file);
  expect(stdout).toMatch(/^wasm 128 128 \d+\n$/);
  expect(stdout).toBe((await node('codecs.js')).stdout);
});

test('no entry but the plugin reaches the bundler or the command', async () => {
  const {exports} = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const paths = Object.keys(exports).filter((each) => exports[each].node && each !== './bundler');
  write({'all.js': paths.map((each) => `import 'tenonjs${each.slice(1)}';`).join('\n')});
  await run(ESBUILD, 'all.js', '--bundle', '--platform=node', '--outfile=out/all.js', '--metafile=all.json');
  const inputs = Object.keys(JSON.parse(readFileSync(path('all.json'), 'utf8')).inputs);
  expect(inputs).toContain('node_modules/tenonjs/dist/node/library.cjs');
  expect(
    inputs.filter((input) => /node_modules\/(esbuild|terser|unplugin|acorn|commander)\//.test(input)),
  ).toEqual([]);
});

test('Next.js builds and serves a client page and API routes', async () => {
  write({
    ...recipe('Next.js').files,
    'pixels.js': appSource('pixels.js'),
    'app/layout.js': 'export default ({children}) => <html><body>{children}</body></html>;',
    'app/api/pixels/route.js': `import {roundTrips} from '../../../pixels.js';
      export const POST = async () => Response.json(await roundTrips());`,
  });
  const next = toolPath('next/dist/bin/next');
  await node(next, 'build');
  const server = spawn(process.execPath, [next, 'start', '-H', '127.0.0.1', '-p', '0'], {
    cwd: folder,
    env: ENVIRONMENT,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(async () => void (server.kill() && (await once(server, 'exit'))));
  let url = '';
  for await (const [text] of on(server.stdout, 'data')) {
    if ((url = /http:\/\/127\.0\.0\.1:\d+/.exec(text)?.[0] ?? '')) break;
  }
  const post = async (route: string) =>
    (await fetch(`${url}/api/${route}`, {method: 'POST', body: '[[1, 2]]'})).json();
  expect([await post('predict'), await post('pixels')]).toEqual([[[11]], ['wasm', 128, 128]]);
  expect(await visit(url, (page) => page.locator('output:not(:empty)').textContent())).toBe('[[11]]');
}, 400_000);

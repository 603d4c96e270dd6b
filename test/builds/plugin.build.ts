import {readFileSync} from 'node:fs';
import {transform} from 'esbuild';
import {describe, expect, test} from 'vitest';
import {peerPath} from '../../peers/index.mjs';
import {noBrowser} from '../browser/harness/index.mjs';
import {ROOT} from '../support/built.js';
import {handlerSource, makeWorkspace} from '../bundler/workspace.js';

const {path, write, writeGraph, node, run} = makeWorkspace();
const model = writeGraph('model', [{name: 'y', op: 'Relu', input: ['x']}]);
const unsupported = writeGraph('unsupported', [{name: 'y', op: 'Zeta', input: ['x']}]);

write(
  'node_modules/library/index.js',
  `import '@tensorflow/tfjs-backend-cpu'; import * as tf from '@tensorflow/tfjs-core'; export const loss = (x) => tf.sum(x.square());`,
);
write('node_modules/library/package.json', '{"type": "module", "main": "index.js"}');
write('loader.js', `export {loadGraphModel} from 'tenonjs/graph';`);
write('stray.js', `import '@tensorflow/tfjs-layers/dist/engine/topology';`);
write(
  'main.js',
  `import * as tf from 'tenonjs';
  import {loss} from 'library';
  ${handlerSource}
  tf.loadGraphModel(handler(${JSON.stringify(model)})).then((model) => {
    const y = tf.image.flipLeftRight(model.predict(tf.tensor([[-1, 2]])).reshape([1, 1, 2, 1]));
    console.log(JSON.stringify(tf.grad(loss)(y.flatten()).arraySync()));
  });`,
);

/** Each builds `entry` into `out/<name>.js`, with `options` for the plugin, and throws if that fails. */
const BUILDS = {
  esbuild: `
    await createRequire(${JSON.stringify(ROOT)})('esbuild').build({
      entryPoints: [entry], bundle: true, format: 'esm', outfile: 'out/esbuild.js', logLevel: 'silent', plugins: [tenon.esbuild(options)],
    });`,
  rollup: `
    const plugins = [peer('@rollup/plugin-node-resolve').nodeResolve({browser: true}), tenon.rollup(options)];
    const build = await peer('rollup').rollup({input: entry, plugins, onwarn() {}});
    await build.write({file: 'out/rollup.js', inlineDynamicImports: true});`,
  vite: `
    const {build} = await import(peer.resolve('vite'));
    const lib = {entry, formats: ['es'], fileName: 'vite'};
    await build({logLevel: 'silent', plugins: [tenon.vite(options)], build: {lib, outDir: 'out', emptyOutDir: false}});`,
  webpack: `
    const stats = await promisify(peer('webpack'))({
      entry, mode: 'production', plugins: [tenon.webpack(options)],
      output: {path: process.cwd() + '/out', filename: 'webpack.js', publicPath: ''},
    });
    if (stats.hasErrors()) throw stats.compilation.errors[0];`,
};

function build(name: string, entry: string, options: object) {
  const script = `import {createRequire} from 'node:module';
    import {promisify} from 'node:util';
    import {tenon} from 'tenonjs/bundler';
    const peer = createRequire(${JSON.stringify(peerPath('any.js'))});
    const [entry, options] = ${JSON.stringify([path(entry), options])};
    ${BUILDS[name]}`;
  return node(write('build.js', script));
}

describe.each(Object.keys(BUILDS))('%s', (name) => {
  test("swaps a library's TensorFlow.js, and leaves out the kernels and backends that the program does not need", async () => {
    expect(await build(name, 'main.js', {models: [model]})).toMatchObject({status: 0, stderr: ''});
    expect(await run(`out/${name}.js`)).toEqual([4, 0]);
    // Not every tool minifies by default.
    const {code} = await transform(readFileSync(path(`out/${name}.js`), 'utf8'), {
      minify: true,
      format: 'esm',
    });
    expect(code.match(/["'](Conv2D|CropAndResize|Tan|webgl2)["']/g)).toBeNull();
  });

  test('fails on an unsupported op', async () => {
    const {status, stderr} = await build(name, 'loader.js', {models: [unsupported]});
    expect([status, stderr]).toEqual([1, expect.stringContaining('not supported: "Zeta"')]);
  });

  test('fails on a path of TensorFlow.js with no counterpart', async () => {
    const {status, stderr} = await build(name, 'stray.js', {});
    expect([status, stderr]).toEqual([1, expect.stringContaining("Use 'tenonjs/layers'")]);
  });
});

test('a CommonJS library gets the whole of Tenon from Vite', async () => {
  write(
    'node_modules/old/index.js',
    `const tf = require('@tensorflow/tfjs-core'); exports.three = () => tf.add(1, 2).arraySync();`,
  );
  write('node_modules/old/package.json', '{}');
  write('old.js', `import {three} from 'old'; console.log(three());`);
  expect(await build('vite', 'old.js', {backends: ['cpu']})).toMatchObject({status: 0, stderr: ''});
  expect(await run('out/vite.js')).toBe(3);
});

test.skipIf(noBrowser)("Vite's development server gives a library and the page one engine", async () => {
  write('index.html', '<!doctype html><script type="module" src="page.js"></script>');
  write(
    'page.js',
    `import {loss} from 'library'; import {Tensor} from 'tenonjs'; import {tensor} from '@tensorflow/tfjs';
    const result = loss(tensor([3])); console.log(result instanceof Tensor, result.arraySync());`,
  );
  const script = `import {createRequire} from 'node:module';
    import {tenon} from 'tenonjs/bundler';
    import {launchChromium} from ${JSON.stringify(new URL('../browser/harness/chromium.mjs', import.meta.url))};
    const {createServer} = await import(createRequire(${JSON.stringify(peerPath('any.js'))}).resolve('vite'));
    const server = await (await createServer({logLevel: 'silent', plugins: [tenon.vite()], server: {host: '127.0.0.1', port: 0}})).listen();
    const browser = await launchChromium();
    try {
      const page = await browser.newPage();
      const logged = page.waitForEvent('console', {predicate: (message) => message.type() === 'log', timeout: 90000});
      await page.goto(server.resolvedUrls.local[0], {waitUntil: 'commit'});
      console.log(JSON.stringify((await logged).text()));
    } finally {
      await Promise.all([browser.close(), server.close()]);
    }`;
  expect(await run(write('serve.js', script))).toBe('true 9');
});

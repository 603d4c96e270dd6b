// The child process of run.mjs for the GPU backends: runs worker.mjs in Chromium, and relays its messages.
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';
import {peerPath} from '../../peers/index.mjs';
import {bundleForBrowser, serve} from '../browser/harness/index.mjs';
import {launchGpuBrowser} from '../gpu/browser.mjs';

/** What worker.mjs imports, as a page has it. */
const STAND_INS = {
  'node:net': 'export class Socket {}',
  'node:util': 'export const types = {isTypedArray: ArrayBuffer.isView};',
  'node:vm': 'export const compileFunction = (code, names) => new Function(...names, code);',
  './surface.mjs': `import jasmineRequire from 'jasmine-core/lib/jasmine-core/jasmine.js';
    function boot() {
      const jasmine = jasmineRequire.core(jasmineRequire);
      Object.assign(globalThis, jasmineRequire.interface(jasmine, jasmine.getEnv({suppressLoadErrors: true})));
      return jasmine;
    }
    export const load = async (name) => (name === 'jasmine-core' ? {boot} : import('/tenon.js'));`,
};

const standIns = {
  name: 'stand-ins',
  setup(plugin) {
    plugin.onResolve({filter: /^node:|surface/}, ({path}) => ({path, namespace: 'stand-in'}));
    plugin.onLoad({filter: /./, namespace: 'stand-in'}, ({path}) => ({
      contents: STAND_INS[path],
      resolveDir: peerPath('..'),
    }));
  },
};

const inbox = [];
let deliver;
process.on('message', (message) => (inbox.push(message), deliver?.()));
process.on('disconnect', () => process.exit());

async function receive() {
  if (inbox.length === 0) await new Promise((resolve) => (deliver = resolve));
  const message = inbox.shift();
  // Here there is a browser for the tests of pixels.
  if (message.excluded) {
    delete message.excluded['core/ops/draw'];
    message.excluded['core/ops/from_pixels'] = {'mock canvas': 'is for Node.js'};
  }
  return message;
}

const {outputFiles} = await build({
  entryPoints: [fileURLToPath(new URL('worker.mjs', import.meta.url))],
  bundle: true,
  format: 'esm',
  write: false,
  external: ['/tenon.js'],
  plugins: [standIns],
  define: {process: 'relay'},
  banner: {
    js: `globalThis.global = globalThis;
    const relay = {
      send: (message, done) => toParent(message).then(done),
      once: (_, handle) => fromParent().then(handle),
      on() {},
    };`,
  },
});
const server = await serve({
  files: {
    '/index.html': '<!doctype html><script type="module" src="/worker.js"></script>',
    '/worker.js': outputFiles[0].text,
    '/tenon.js': await bundleForBrowser("export * from 'tenonjs';"),
  },
});
const page = await (await launchGpuBrowser()).newPage();
await page.exposeFunction('toParent', (message) => void process.send(message));
await page.exposeFunction('fromParent', receive);
page.on('console', (message) => console.log(message.text()));
page.on('pageerror', (error) => console.error(error));
page.on('crash', () => process.exit(1));
// The tests' tensors are tiny, and would otherwise never reach a shader.
await page.goto(`${server.url}?tfjsflags=GPU_HOST_THRESHOLD:0`);

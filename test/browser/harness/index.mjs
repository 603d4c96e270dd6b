// Runs a module in a browser, on a page's main thread or, in Chromium, in a worker.
import {fileURLToPath} from 'node:url';
import {bundleForBrowser} from './bundle.mjs';
import {launchChromium} from './chromium.mjs';
import {serve} from './server.mjs';

export {bundleForBrowser} from './bundle.mjs';
export {CHROMIUM, launchChromium, noBrowser} from './chromium.mjs';
export {launchFirefox, noFirefox} from './firefox.mjs';
export {serve} from './server.mjs';

async function start(page, inWorker) {
  if (!inWorker) {
    await page.evaluate(`import('/module.js').then(() => undefined)`);
    return page;
  }
  const started = `new Promise((resolve, reject) => {
    globalThis.worker = new Worker('/module.js', {type: 'module'});
    worker.onmessage = () => resolve();
    worker.onerror = (event) => reject(new Error(event.message));
  })`;
  const [worker] = await Promise.all([page.waitForEvent('worker'), page.evaluate(started)]);
  return worker;
}

/**
 * Bundles a module and loads it in a fresh page. The module is a file's URL or path, or a name such as `tenonjs`.
 * The options are those of `serve`, and `worker` to load it in a worker, and `browser` to share one that
 * `launchChromium` or `launchFirefox` has started, and `swap` to give libraries Tenon in place of TensorFlow.js. It gives:
 * - `call(name, ...args)`, which calls an export of the module;
 * - `run(fn, ...args)`, which calls `fn(module, ...args)` there, so `fn` cannot use the variables around it;
 * - `logs`, the console's lines and uncaught errors; `page`, Playwright's or Puppeteer's; `server`; and `close`.
 */
export async function openPage(module, {worker = false, browser, swap, files, ...serverOptions} = {}) {
  const specifier = JSON.stringify(module instanceof URL ? fileURLToPath(module) : module);
  const code = await bundleForBrowser(
    `import * as tested from ${specifier}; globalThis.tested = tested; ${worker ? 'postMessage(0);' : ''}`,
    swap,
  );
  const server = await serve({
    ...serverOptions,
    files: {
      '/index.html': '<!doctype html><title>Test</title>',
      '/favicon.ico': '',
      '/module.js': code,
      ...files,
    },
  });
  let owned;
  const close = () => Promise.all([owned?.close(), server.close()]);
  try {
    owned = await (browser ? browser.newContext() : launchChromium());
    const page = await owned.newPage();
    const logs = [];
    page.on('console', (message) => logs.push(message.text()));
    page.on('pageerror', (error) => logs.push(`Uncaught ${error.message}`));
    await page.goto(server.url);
    const thread = await start(page, worker);
    const run = async (fn, ...args) => {
      const handle = await thread.evaluateHandle(`(${fn})`);
      // The debugger exempts its own task from the page's content security policy, so the call gets a new one.
      return handle.evaluate(
        (action, values) =>
          new Promise((resume) => setTimeout(resume)).then(() => action(globalThis.tested, ...values)),
        args,
      );
    };
    const call = (name, ...args) => run((tested, key, values) => tested[key](...values), name, args);
    return {call, run, logs, page, server, close};
  } catch (error) {
    await close();
    throw error;
  }
}

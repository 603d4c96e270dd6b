// Runs every test, and ends with their count. With arguments it runs only vitest, and passes them on.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {existsSync, readFileSync, rmSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const total = {passed: 0, failed: 0, skipped: 0};

/** Runs Node.js, and gives whether it succeeded and what it printed. */
async function node(...args) {
  const child = spawn(process.execPath, args, {cwd: root, stdio: ['ignore', 'pipe', 'inherit']});
  let output = '';
  child.stdout.on('data', (text) => (output += text));
  child.stdout.pipe(process.stdout);
  const [code] = await once(child, 'close');
  return {succeeded: code === 0, output};
}

/** A run that fails outside any test, as by a crash, counts as one failure. */
function count(succeeded, passed = 0, failed = 0, skipped = 0) {
  total.passed += passed;
  total.failed += failed || Number(!succeeded);
  total.skipped += skipped;
}

async function runVitest(args) {
  const reportFile = join(root, '.cache/vitest.json');
  rmSync(reportFile, {force: true});
  const reporters = ['--reporter=dot', '--reporter=json', `--outputFile.json=${reportFile}`];
  const {succeeded} = await node('node_modules/vitest/vitest.mjs', 'run', ...reporters, ...args);
  const report = existsSync(reportFile) ? JSON.parse(readFileSync(reportFile, 'utf8')) : {};
  count(succeeded, report.numPassedTests, report.numFailedTests, report.numPendingTests);
}

async function runUpstream(backend) {
  const {succeeded, output} = await node('test/upstream/run.mjs', '--backend', backend);
  const [, ...counts] = /^(\d+) passed, (\d+) failed, (\d+) skipped/m.exec(output) ?? [];
  count(succeeded, ...counts.map(Number));
}

const args = process.argv.slice(2);
await runVitest(args);
if (args.length === 0) {
  const backends = ['cpu', 'wasm', ...(process.env.TENON_LIBTENSORFLOW ? ['tensorflow'] : [])];
  console.log(`TensorFlow.js's own tests, on ${backends.join(', ')}:`);
  await Promise.all(backends.map(runUpstream));
}
console.log(`In all, with ${total.skipped} skipped:\n${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 ? 1 : 0;

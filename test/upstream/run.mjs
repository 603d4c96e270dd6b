// Runs TensorFlow.js's own tests against an implementation of its public API. See README.md.
import {execFileSync, fork} from 'node:child_process';
import {on} from 'node:events';
import {readdirSync, readFileSync, realpathSync, writeFileSync} from 'node:fs';
import {join, sep} from 'node:path';
import {fileURLToPath} from 'node:url';
import {parseArgs} from 'node:util';
import {peerPath} from '../../peers/index.mjs';
import {bundle} from './bundle.mjs';
import {load, publicNames} from './surface.mjs';

const {values: options, positionals} = parseArgs({
  allowPositionals: true,
  options: {
    impl: {type: 'string', default: 'tenonjs'},
    backend: {type: 'string', default: 'cpu'},
    filter: {type: 'string', default: ''},
    failures: {type: 'string'},
    timeout: {type: 'string', default: '60'},
    verbose: {type: 'boolean', default: false},
  },
});
const {impl, backend, verbose} = options;
const filter = new RegExp(options.filter);

function stop(message) {
  console.error(message);
  process.exit(2);
}

execFileSync(
  process.execPath,
  [fileURLToPath(new URL('../../scripts/build.mjs', import.meta.url)), '--fast'],
  {
    stdio: 'inherit',
  },
);

const root = realpathSync(peerPath('@tensorflow/tfjs-core/dist'));
const nameOf = (path) => `core/${path.replaceAll(sep, '/').replace(/_test\.js$/, '')}`;
const wanted = new RegExp(positionals.join('|'));
const paths = readdirSync(root, {recursive: true})
  .filter((path) => path.endsWith('_test.js') && wanted.test(nameOf(path)))
  .sort();
if (paths.length === 0) stop(`No file of tests in ${root} matches ${wanted}.`);

const readList = (name) => JSON.parse(readFileSync(new URL(name, import.meta.url), 'utf8'));
const excluded = readList('excluded.json');
const differences = readList('known-differences.json').filter(
  ({backends}) => impl === 'tenonjs' && (backends?.includes(backend) ?? true),
);
for (const {reason, tests} of differences) {
  if (!['private', 'refusal', 'wrong value'].includes(reason))
    stop(`'${reason}' is no reason to list ${tests}.`);
}
const setup = {
  impl,
  backend,
  excluded,
  filter: options.filter,
  names: [...publicNames(await load('@tensorflow/tfjs'))],
  assertions: await bundle(root, join(root, 'test_util.js')),
};

/** Starts a process that has loaded the implementation. `next()` gives its next message, or why there is none. */
async function startWorker() {
  const child = fork(
    new URL(backend.startsWith('webg') ? 'browser-worker.mjs' : 'worker.mjs', import.meta.url),
    {
      stdio: ['ignore', verbose ? 1 : 'ignore', 'pipe', 'ipc'],
    },
  );
  let stderr = '';
  child.stderr.on('data', (text) => (stderr = (stderr + text).slice(-2000)));
  child.on('close', (code, signal) =>
    child.emit('message', {type: 'lost', detail: `The process ended (${signal ?? code}).\n${stderr}`}),
  );
  const messages = on(child, 'message');
  const next = async () => {
    const late = () => child.emit('message', {type: 'lost', detail: `No answer in ${options.timeout} s.`});
    const timer = setTimeout(late, options.timeout * 1000);
    const [message] = (await messages.next()).value;
    clearTimeout(timer);
    return message;
  };
  const worker = {next, send: (message) => child.send(message, () => {}), end: () => child.kill('SIGKILL')};
  worker.send(setup);
  const {type, detail} = await next();
  if (type === 'ready') return worker;
  worker.end();
  stop(`Cannot start ${impl} on ${backend}. ${detail}`);
}

const counts = {passed: 0, known: 0, failed: 0, skipped: 0};
const unmet = new Set(differences);
const failures = [];

function record(file, {name, status, detail}) {
  const difference = differences.find((entry) => entry.file === file && new RegExp(entry.tests).test(name));
  if (difference && status !== 'skipped') {
    unmet.delete(difference);
    [status, detail] =
      status === 'failed'
        ? ['known', difference.why]
        : ['failed', 'It passes, but is listed as a known difference.'];
  }
  counts[status]++;
  if (status === 'failed')
    failures.push(`${file}: ${name}\n${detail.slice(0, 2000).replace(/^/gm, '    ')}\n`);
  if (status === 'failed' || verbose)
    console.log(`${status} ${file}: ${name}${detail && ` - ${detail.split('\n')[0].slice(0, 160)}`}`);
}

let worker;

/** Runs one file. After a hang, a crash or a leak, a fresh process takes over the tests that are left. */
async function runFile(file, code, finished = []) {
  worker ??= await startWorker();
  worker.send({file, code, finished});
  let message, running;
  while (['start', 'result'].includes((message = await worker.next()).type)) {
    running = message.type === 'start' ? message : undefined;
    if (running) continue;
    finished.push(message.id);
    record(file, message);
  }
  if (message.clean) return;
  worker.end();
  worker = undefined;
  if (message.type === 'lost')
    record(file, {name: running?.name ?? '(rest of the file)', status: 'failed', detail: message.detail});
  if (running) await runFile(file, code, [...finished, running.id]);
  else if (message.type === 'restart') await runFile(file, code, finished);
}

for (const path of paths) {
  const file = nameOf(path);
  const recordFile = (status, detail) =>
    filter.test(`${file}: `) && record(file, {name: '(whole file)', status, detail});
  if (typeof excluded[file] === 'string') {
    recordFile('skipped', excluded[file]);
    continue;
  }
  const code = await bundle(root, join(root, path)).catch(
    (error) => void recordFile('failed', error.message),
  );
  if (code) await runFile(file, code);
}
worker?.end();

if (positionals.length === 0 && !options.filter) {
  for (const {file, tests} of unmet)
    record('known-differences.json', {
      name: `${file}: ${tests}`,
      status: 'failed',
      detail: 'No test has this name.',
    });
}

if (options.failures) writeFileSync(options.failures, failures.join(''));
const {passed, known, failed, skipped} = counts;
const share = ((100 * passed) / (passed + known + failed)).toFixed(2);
console.log(
  `${passed} passed, ${failed} failed, ${skipped} skipped, ${known} known differences: ${share}% on ${backend}`,
);
// A run in which nothing passed, as with a mistyped filter, is not a success.
process.exitCode = failed > 0 || passed === 0 ? 1 : 0;

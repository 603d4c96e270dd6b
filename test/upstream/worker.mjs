// The child process of run.mjs: loads the implementation and runs the bundles that it is sent.
/* global describe, xdescribe, beforeAll, beforeEach, afterEach, afterAll */
import {Socket} from 'node:net';
import {types} from 'node:util';
import {compileFunction} from 'node:vm';
import {load} from './surface.mjs';

const send = (message) => new Promise((resolve) => process.send(message, resolve));
const receive = () => new Promise((resolve) => process.once('message', resolve));
process.on('disconnect', () => process.exit());

// Upstream tests name real hosts and rely on spies, which an implementation may not go through.
const refuse = () => {
  throw new Error('The network is off during upstream tests.');
};
Socket.prototype.connect = refuse;
globalThis.fetch = async () => refuse();

const {impl, backend, filter, excluded, names, assertions} = await receive();
const jasmineCore = await load('jasmine-core');
const tf = await load(impl);
if (impl === '@tensorflow/tfjs' && backend === 'wasm') await load('@tensorflow/tfjs-backend-wasm');
if (backend === 'tensorflow') await load('tenonjs/backend/native');
if (!(await tf.setBackend(backend))) throw new Error(`setBackend('${backend}') failed.`);

// ---- What the tests import ----

/** Rewrites `<module>:<export>` to the name of its public twin. The first match wins. */
const TWINS = [
  [/^(\w+)\/version:version$/, 'version_$1'],
  [/^core\/(util|util_base|hash_util):/, 'util.'],
  [/^core\/(?:ops\/)?(serialization|(?:broadcast|device|slice|tensor|test)_util):/, '$1.'],
  [/^core\/(ops|backends)\/\w+_util:/, 'backend_util.'],
  [/^core\/io\/.*:/, 'io.'],
  [/^core\b.*:/, ''],
];
const PRIVATE = 'private in TensorFlow.js';
const isPublic = new Set(names);
let privateName;

/** Offers the names that TensorFlow.js makes public. A test that reads any other name is skipped. */
function twin(module) {
  const get = (_, name) => {
    if (typeof name === 'symbol' || name === '__esModule') return undefined;
    if (name === 'ENGINE') return tf.engine();
    if (name === 'test_util') return testUtil;
    const key = `${module}:${name}`;
    const rule = TWINS.find(([pattern]) => pattern.test(key));
    const path = rule && key.replace(...rule);
    if (isPublic.has(path)) return path.split('.').reduce((owner, part) => owner?.[part], tf);
    privateName = `${key} is ${PRIVATE}`;
    throw new Error(privateName);
  };
  // esbuild copies a module's own properties but keeps its prototype, so the proxy goes there.
  return Object.create(new Proxy({}, {get}));
}

const testEnv = {name: backend, backendName: backend, isDataSync: true};
const BROWSER = {predicate: () => false};

/** Stands in for upstream's jasmine_util. */
const jasmineUtil = {
  ALL_ENVS: {},
  NODE_ENVS: {},
  SYNC_BACKEND_ENVS: {},
  BROWSER_ENVS: BROWSER,
  CHROME_ENVS: BROWSER,
  registerTestEnv() {},
  runWithLock: (spec) => spec,
  get TestKernelBackend() {
    return class extends tf.KernelBackend {
      dispose() {}
    };
  },
  describeWithFlags(name, constraints, declare) {
    // Many browser suites run in Node.js too; excluded.json lists those that do not.
    const applies = constraints === BROWSER || (constraints.predicate?.(testEnv) ?? true);
    (applies ? describe : xdescribe)(name, () => {
      beforeAll(async () => {
        tf.env().reset();
        tf.env().set('IS_TEST', true);
        await tf.setBackend(backend);
      });
      beforeEach(() => void tf.engine().startScope());
      afterEach(() => {
        tf.engine().endScope();
        tf.disposeVariables();
      });
      afterAll(() => void tf.env().reset());
      declare(testEnv);
    });
  },
};

const isList = (value) => Array.isArray(value) || types.isTypedArray(value);

/** What upstream's assertions import. None of it is the implementation's, which must not judge itself. */
const assertionSupport = {
  ENGINE: {backend: {floatPrecision: () => 32}},
  arraysEqual: (a, b) => a.join() === b.join(),
  encodeString: (text) => new TextEncoder().encode(text),
  flatten: function flatten(value) {
    return isList(value) ? Array.from(value).flatMap(flatten) : [value];
  },
  inferShape: function inferShape(value) {
    return isList(value) ? [value.length, ...inferShape(value[0])] : [];
  },
  isString: (value) => typeof value === 'string',
  isTypedArray: types.isTypedArray,
};

function evaluate(code, filename) {
  const module = {exports: {}};
  const supplied = {'core/jasmine_util': jasmineUtil, 'assertion-support': assertionSupport};
  const require = (name) => supplied[name] ?? twin(name);
  compileFunction(code, ['module', 'require'], {filename})(module, require);
  return module.exports;
}

const testUtil = evaluate(assertions, 'core/test_util');

// ---- Running ----

/** Wraps `toThrow` or `toThrowError`, so that any wording will do but calling a missing function does not count as throwing. */
const throwMatcher = (builtIn) => (matchersUtil) => ({
  compare(action, ...expected) {
    let thrown;
    const watched = () => {
      try {
        action();
      } catch (error) {
        throw (thrown = error);
      }
    };
    const wanted = expected.filter((part) => typeof part === 'function');
    const result = builtIn(matchersUtil).compare(watched, ...wanted);
    if (/^TypeError: .* is not a (function|constructor)/.test(thrown)) throw thrown;
    return result;
  },
});

/** In place of the wording of an async op's error, checks that an op has put its name to it. */
const judgeMessage = (text) => ({pass: /^[a-z]\w+: /.test(text), message: `No op's name starts '${text}'.`});

/** Turns the comparisons of such a wording into that check. */
const withAnyWording = (code) =>
  code.replace(/expect\((\w+\.message|errorMessage)\)\.to(Be|Equal|Match)\(/g, 'expect($1).toNameAnOp(');

/** What a fresh engine would reset. If a suite changes it, the next suite gets a fresh process. */
const engineState = () => `${tf.getBackend()} ${tf.memory().numTensors}`;

/** Runs the tests of one file that are not in `finished`. Says whether the process is still clean. */
async function runFile({file, code, finished}) {
  const jasmine = jasmineCore.boot(true);
  const env = jasmine.getEnv();
  const selected = (name) => new RegExp(filter).test(`${file}: ${name}`);
  const exclusion = (name) =>
    Object.entries(excluded[file] ?? {}).find(([pattern]) => new RegExp(pattern).test(name))?.[1];
  const report = (id, name, status, detail) => send({type: 'result', id, name, status, detail});
  const reportErrors = async (id, name, errors) => {
    if (errors.length === 0 || finished.includes(id) || !selected(name)) return;
    const detail = errors.map(({message}) => message).join('\n');
    await report(id, name, detail.includes(PRIVATE) || exclusion(name) ? 'skipped' : 'failed', detail);
  };

  const testsAnOp = impl === 'tenonjs' && file.startsWith('core/ops/');
  const clean = engineState();
  try {
    evaluate(testsAnOp ? withAnyWording(code) : code, file);
  } catch (error) {
    await reportErrors('load', '(loading)', [error]);
  }
  const loaded = engineState();

  beforeAll(() => {
    const {toThrow, toThrowError} = jasmine.matchers;
    jasmine.addMatchers({toThrow: throwMatcher(toThrow), toThrowError: throwMatcher(toThrowError)});
    if (!testsAnOp) return;
    jasmine.addMatchers({toNameAnOp: () => ({compare: judgeMessage})});
    jasmine.addAsyncMatchers({
      toBeRejectedWithError: () => ({
        compare: (promise) =>
          promise.then(
            () => ({pass: false}),
            ({message}) => judgeMessage(message),
          ),
      }),
    });
  });
  // run.mjs keeps the time, since only it can stop a synchronous loop.
  jasmine.DEFAULT_TIMEOUT_INTERVAL = 2 ** 30;
  const due = (id, name) => selected(name) && !finished.includes(id);
  env.configure({
    random: false,
    specFilter: (spec) => due(spec.id, spec.getFullName()) && !exclusion(spec.getFullName()),
  });
  env.addReporter({
    async suiteStarted({parentSuiteId}) {
      if (parentSuiteId !== null || engineState() === loaded) return;
      await send({type: 'restart'});
      await receive(); // Never comes: run.mjs ends this process.
    },
    async specStarted({id, fullName}) {
      privateName = undefined;
      if (due(id, fullName)) await send({type: 'start', id, name: fullName});
    },
    async specDone({id, fullName, status, failedExpectations}) {
      if (!due(id, fullName)) return;
      const reason =
        exclusion(fullName) ??
        privateName ??
        (/passed|failed/.test(status) ? undefined : 'turned off upstream, or for another backend');
      await report(
        id,
        fullName,
        reason ? 'skipped' : status,
        reason ?? failedExpectations.map(({message}) => message).join('\n'),
      );
    },
    suiteDone: ({id, fullName, failedExpectations}) =>
      reportErrors(id, `${fullName} (suite)`, failedExpectations),
    jasmineDone: ({failedExpectations}) => reportErrors('top', '(outside any test)', failedExpectations),
  });
  await env.execute();
  return engineState() === clean;
}

await send({type: 'ready'});
for (;;) await send({type: 'done', clean: await runFile(await receive())});

// Installs the package in an empty folder, as a user would.
import {execFile, execFileSync} from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {promisify} from 'node:util';
import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import {MODELS} from '../models/catalogue.mjs';
import {ensureBuilt, ROOT} from '../support/built.js';

const scratch = mkdtempSync(join(tmpdir(), 'tenon-'));
afterAll(() => rmSync(scratch, {recursive: true}));

const {path: MODEL} = MODELS.find(({name}) => name === 'blazeface-front');
const QUIETLY = ['--prefer-offline', '--no-audit', '--no-fund', '--loglevel=error'];

function run(cwd: string, command: string, ...args: string[]) {
  try {
    return execFileSync(command, args, {cwd, encoding: 'utf8', stdio: 'pipe'}).trim();
  } catch (error: any) {
    throw new Error(`${error.message}\n${error.stdout}`, {cause: error});
  }
}

function packedFile() {
  ensureBuilt({whole: true});
  const name = run(ROOT, 'npm', 'pack', '--silent', '--ignore-scripts', '--pack-destination', scratch);
  expect(statSync(join(scratch, name)).size).toBeLessThan(3_000_000);
  return [join(scratch, name), '--ignore-scripts'];
}

/** A repository of the working tree, so that changes that are not yet committed are tested too. */
function gitUrl() {
  const copy = join(scratch, 'repository');
  const files = run(ROOT, 'git', 'ls-files', '--cached', '--others', '--exclude-standard').split('\n');
  for (const file of files) if (existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(copy, file));
  run(copy, 'git', 'init');
  run(copy, 'git', 'add', '.');
  run(
    copy,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--no-gpg-sign',
    '-m',
    'Test',
  );
  return [`git+${pathToFileURL(copy)}`];
}

describe.each([
  ['the packed file', packedFile],
  ['a git URL', gitUrl],
])('installed from %s', (name, source) => {
  const app = join(scratch, name);
  const write = (file: string, text: string) => writeFileSync(join(app, file), text);
  const node = (file: string, code: string) => (write(file, code), run(app, process.execPath, file));

  beforeAll(async () => {
    mkdirSync(app);
    write('package.json', '{}');
    await promisify(execFile)('npm', ['install', ...source(), ...QUIETLY], {cwd: app});
  }, 600_000);

  test('it brings no peer and no sources', () => {
    expect(existsSync(join(app, 'node_modules/@tensorflow'))).toBe(false);
    const files = readdirSync(join(app, 'node_modules/tenonjs'));
    expect(files).toEqual(expect.arrayContaining(['LICENSE', 'dist', 'metadata']));
    expect(files.filter((file) => /^(src|test|peers)$/.test(file))).toEqual([]);
  });

  test('import and require share one engine, also when they race', () => {
    const code = `
      const importing = import('tenonjs');
      const core = require('tenonjs/core');
      const before = core.engine().backendNames().length;
      importing.then((tf) => console.log(before, tf.engine() === core.engine(), core.scalar(2).add(3).arraySync()));`;
    expect(node('race.cjs', code)).toBe('0 true 5');
  });

  test('every entry offers the same names to import and require', () => {
    const code = `
      const {exports: entries} = require('tenonjs/package.json');
      for (const path of Object.keys(entries).filter((each) => entries[each].node)) {
        const name = 'tenonjs' + path.slice(1);
        const required = Object.keys(require(name)).sort();
        import(name).then((imported) => require('node:assert').deepEqual(Object.keys(imported), required));
      }
      console.log(require('tenonjs/node').node.decodePng.name);`;
    expect(node('entries.cjs', code)).toBe('decodePng');
  });

  test('the command runs and bundles a model', () => {
    const tenon = (...args: string[]) => run(app, join(app, 'node_modules/.bin/tenon'), ...args);
    expect(JSON.parse(tenon('run', MODEL, '--json')).outputs).toHaveLength(4);
    tenon('bundle', '--model', MODEL, '--out', 'bundle.mjs');
    expect(
      node('bundled.mjs', `import * as tf from './bundle.mjs'; console.log(typeof tf.loadGraphModel);`),
    ).toBe('function');
  });

  if (source !== packedFile) return;

  test.each([
    ['bundler', 'preserve', ['app.ts']],
    ['nodenext', 'nodenext', ['app.mts', 'app.cts']],
  ])('a strict program compiles under %s resolution', (moduleResolution, module, files) => {
    const program = `
      import * as tf from 'tenonjs';
      import {type Tensor2D, matMul} from 'tenonjs/core';
      const x: Tensor2D = tf.tensor2d([[1, 2]]);
      export const y: tf.Tensor2D = matMul<Tensor2D>(x, x.transpose()).relu();
      export const handler: tf.io.IOHandler = tf.io.http('model.json');
      // @ts-expect-error The rank is part of the type.
      export const z: tf.Tensor1D = x.zerosLike();`;
    for (const file of files) write(file, program);
    const compilerOptions = {
      strict: true,
      noEmit: true,
      target: 'es2020',
      module,
      moduleResolution,
      types: [],
    };
    write('tsconfig.json', JSON.stringify({compilerOptions, files}));
    expect(run(app, process.execPath, join(ROOT, 'node_modules/typescript/bin/tsc'))).toBe('');
  });
});

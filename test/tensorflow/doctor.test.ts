import {execFileSync} from 'node:child_process';
import {expect, test} from 'vitest';
import {ensureBuilt, ROOT} from '../support/built.js';
import {noLibrary} from './library.js';

function doctor(variables: object, ...args: string[]) {
  ensureBuilt();
  const options = {cwd: ROOT, encoding: 'utf8', stdio: 'pipe', env: {...process.env, ...variables}} as const;
  return execFileSync(process.execPath, ['dist/node/cli.cjs', 'doctor', ...args], options);
}

test('tenon doctor says what works, and how to get what does not', () => {
  const report = doctor({TENON_LIBTENSORFLOW: 'nowhere'});
  expect(report).toMatch(
    /wasm +yes\n +cpu +yes.*\n +tensorflow +no +libtensorflow is not in nowhere\. Install/,
  );
  expect(report).toMatch(/simd +yes\n +fma +(yes|no +Node).*\n +threads +\w+ +\d+ on \d+ cores/);
});

test.skipIf(noLibrary)('tenon doctor finds libtensorflow, and a missing WebAssembly', () => {
  const {backends, wasm, defaultBackend} = JSON.parse(doctor({NODE_OPTIONS: '--jitless'}, '--json'));
  expect(backends.tensorflow).toEqual({works: true, note: expect.stringMatching(/^libtensorflow 2\./)});
  expect([defaultBackend, backends.wasm.works, wasm.simd.works]).toEqual(['cpu', false, false]);
});

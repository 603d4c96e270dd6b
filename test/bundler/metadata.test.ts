import {cpSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import * as tf from 'tenonjs';
import {expect, test, vi} from 'vitest';
import {readSources} from '../../scripts/metadata/sources.mjs';
import {makeTables} from '../../scripts/metadata/tables.mjs';
import {installed} from '../../src/bundler/installation.js';
import {Reach} from '../../src/bundler/reach.js';
import {launchKernel} from '../../src/core/dispatch.js';
import {gradients} from '../../src/core/gradient-registry.js';
import {state} from '../../src/core/state.js';
import {modelOf, OP_CASES} from '../graph/op-cases.js';
import {runEveryWay} from '../graph/running.js';
import {STATEFUL_CASES} from '../graph/stateful-cases.js';
import {ROOT} from '../support/built.js';
import {makeWorkspace} from './workspace.js';

const {path, write} = makeWorkspace();
const read = (name: string) => JSON.parse(readFileSync(join(ROOT, 'metadata', name), 'utf8'));
const [kernel2op, op2kernel] = [read('kernel2op.json'), read('op2kernel.json')];
const NARROWING = 'abs add bitwiseAnd div greaterEqual less mul round sign sub where'.split(' ');

test('the checked-in tables are those of the source', async () => {
  const stored = {kernel2op, op2kernel, onnx2op: read('onnx2op.json'), tflite2op: read('tflite2op.json')};
  expect(stored, 'run node scripts/metadata.mjs').toEqual(makeTables(await readSources()));
});

test('exactly these TF ops call no op', () => {
  expect(Object.keys(kernel2op).filter((op) => kernel2op[op].length === 0)).toEqual([
    'Assert',
    'CheckNumerics',
    'CheckNumericsV2',
    'Const',
    'DeepCopy',
    'Dilation2DBackpropFilter',
    'Dilation2DBackpropInput',
    'EluGrad',
    'Enter',
    'GuaranteeConst',
    'HashTable',
    'HashTableV2',
    'Identity',
    'IdentityN',
    'InitializeTable',
    'InitializeTableV2',
    'LRNGrad',
    'LookupTableImport',
    'LookupTableImportV2',
    'LoopCond',
    'NextIteration',
    'Placeholder',
    'PlaceholderWithDefault',
    'Print',
    'PrintV2',
    'ResizeBilinearGrad',
    'Snapshot',
    'StringLower',
    'StringStrip',
    'StringUpper',
    'Switch',
    'TensorArrayCloseV3',
    'TensorListResize',
    'UnicodeEncode',
  ]);
  expect(kernel2op._FusedMatMul).toEqual(['fused.matMul']);
});

test('every mapped name is an exported function', () => {
  const names = [...Object.values<string[]>(kernel2op).flat(), ...Object.keys(op2kernel)];
  expect(
    names.filter((name) => typeof name.split('.').reduce((owner, key) => owner?.[key], tf) !== 'function'),
  ).toEqual([]);
});

test('every kernel that an executor runs was predicted', async () => {
  await tf.setBackend('cpu');
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  const ran = new Set<string>();
  const seen = new Set<string>();
  state.launch = (name, inputs, attrs) => {
    if (state.kernelDepth === 0) ran.add(name);
    return launchKernel(name, inputs, attrs);
  };
  try {
    for (const {artifacts, feeds, fetches} of [
      ...OP_CASES.map((opCase) => modelOf(opCase)),
      ...STATEFUL_CASES,
    ]) {
      const ops = [...JSON.stringify(artifacts).matchAll(/"op":"(\w+)"/g)].map(([, op]) => op);
      // The interpreter itself clones what it passes on.
      const feeding = JSON.stringify(feeds).includes('complex64') ? ['Complex'] : [];
      // The tables leave out how a value is kept within a type of 8 or 16 bits, which any op may need.
      const narrowing = /INT(8|16)|HALF|FLOAT16/.test(JSON.stringify(artifacts)) ? NARROWING : [];
      const predicted = [
        'Identity',
        ...feeding,
        // An op may be the kernel of its own name.
        ...ops,
        ...[...narrowing, ...ops.flatMap((op) => kernel2op[op])].flatMap((name) => op2kernel[name]),
      ];
      ran.clear();
      await runEveryWay(artifacts, feeds, fetches);
      expect(
        [...ran].filter((name) => !predicted.includes(name)),
        `${ops}`,
      ).toEqual([]);
      for (const name of ran) seen.add(name);
    }
  } finally {
    state.launch = undefined;
    log.mockRestore();
  }
  expect(seen.size).toBeGreaterThan(100);
});

test('code that cannot be followed is an error with its file and line', async () => {
  cpSync(join(ROOT, 'src'), path('src'), {recursive: true});
  const executors = readFileSync(path('src/formats/tensorflow/executors/math.ts'), 'utf8');
  write(
    'src/formats/tensorflow/executors/math.ts',
    `import * as math from '../../../ops/math.js';\n\ntype Name = 'abs';\nconst pick = (name: Name) => math[name];\n` +
      `export const Chosen = ([x]) => pick('abs')(x);\n${executors}`,
  );
  const sources = await readSources(path('src'));
  expect(() => makeTables(sources)).toThrow(
    /^src\/formats\/tensorflow\/executors\/math.ts:4: 'math' is used as a whole module/,
  );
});

test('the manifest has every contract, kernel config and gradient', () => {
  const manifest = installed();
  expect(Object.keys(manifest.backends)).toEqual(['cpu', 'wasm', 'webgl', 'webgpu']);
  for (const [backend, {list, members}] of Object.entries(manifest.backends)) {
    const kernels = tf.getKernelsForBackend(backend).map(({kernelName}) => kernelName);
    const reach = new Reach(manifest);
    reach.add(list, '');
    expect(
      kernels.filter((name) => !members[name] || !reach.kernels.has(name)),
      backend,
    ).toEqual([]);
  }
  expect([...gradients.keys()].filter((name) => !manifest.gradients[name])).toEqual([]);
});

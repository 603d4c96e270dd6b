import {availableParallelism} from 'node:os';
import type {Command} from 'commander';
import {cApi} from '../../backends/tensorflow/library/c-api.js';
import {wasmTarget} from '../../codegen/wasm/target.js';
import {getThreadsCount} from '../../backends/wasm/runtime/runtime.js';
import {findBackendFactory, getBackend} from '../../core/backend-registry.js';
import {messageOf} from '../../core/errors.js';
import {version} from '../../core/version.js';
import {chosenTarget} from '../../node/machine-code/choice.js';
import {printTable, toJSON} from '../report.js';

interface Finding {
  works: boolean;
  /** What was found, or how to get what is missing. */
  note: string;
}

/** What to say of each backend that starts. */
const BACKENDS: Record<string, () => string> = {
  wasm: () => '',
  cpu: () => 'plain JavaScript, and slow',
  tensorflow: () => `libtensorflow ${cApi().TF_Version()} at ${cApi().path}`,
  webgpu: () => '',
  webgl: () => '',
};

async function tryBackend(name: string): Promise<Finding> {
  const factory = findBackendFactory(name);
  if (!factory) return {works: false, note: 'It needs a browser.'};
  try {
    const backend = await factory();
    const note = backend.isFallback ? 'on a software GPU, which is slower than wasm' : BACKENDS[name]();
    backend.dispose();
    return {works: true, note};
  } catch (error) {
    return {works: false, note: messageOf(error)};
  }
}

function wasmFeatures(hasWasm: boolean): Record<string, Finding> {
  const finding = (works: boolean, advice: string): Finding => ({works, note: works ? '' : advice});
  const threads = hasWasm ? getThreadsCount() : 1;
  return {
    simd: finding(hasWasm, 'It needs WebAssembly, and SSE4.1 or NEON. Is Node.js started with --jitless?'),
    fma: finding(
      hasWasm && wasmTarget().hasFma,
      'Node.js 22 and later have it, and multiply matrices in wasm faster with it.',
    ),
    threads: {works: threads > 1, note: `${threads} on ${availableParallelism()} cores`},
  };
}

function findTarget(): Finding & {name?: string} {
  try {
    const {name, reason} = chosenTarget();
    return {works: name !== 'wasm', name, note: `${name}, since ${reason}`};
  } catch (error) {
    return {works: false, note: messageOf(error)};
  }
}

async function doctor({json}: {json?: boolean}): Promise<void> {
  const backends: Record<string, Finding> = {};
  for (const name in BACKENDS) backends[name] = await tryBackend(name);
  const wasm = wasmFeatures(backends.wasm.works);
  const target = backends.wasm.works ? findTarget() : backends.wasm;
  const system = `${process.platform} ${process.arch}`;
  const defaultBackend = getBackend();
  if (json) {
    console.log(
      toJSON({
        tenon: version.tenon,
        node: process.versions.node,
        system,
        defaultBackend,
        backends,
        wasm,
        target,
      }),
    );
    return;
  }
  const rows = (findings: Record<string, Finding>): string[][] =>
    Object.entries(findings).map(([name, {works, note}]) => [name, works ? 'yes' : 'no', note]);
  console.log(
    `Tenon ${version.tenon} in Node.js ${process.versions.node} on ${system}. The default backend is ${defaultBackend}.`,
  );
  printTable('Backends', rows(backends));
  printTable('WebAssembly', rows({...wasm, 'machine code': target}));
}

export function addDoctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('show which backends and features work here, and how to get the others')
    .option('--json', 'print JSON')
    .action(doctor);
}

import 'tenonjs';
import {execFile} from 'node:child_process';
import {mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {afterAll} from 'vitest';
import {MODELS} from '../models/catalogue.mjs';
import {ensureBuilt, ROOT} from '../support/built.js';

export const modelNamed = (name: string) => MODELS.find((model) => model.name === name);

/** A user's project with Tenon installed, which is removed after the file's tests. */
export function makeWorkspace() {
  ensureBuilt();
  const folder = mkdtempSync(join(tmpdir(), 'tenon-bundler-'));
  afterAll(() => rmSync(folder, {recursive: true}));
  mkdirSync(join(folder, 'node_modules'));
  symlinkSync(ROOT, join(folder, 'node_modules/tenonjs'), 'junction');
  const path = (name: string) => join(folder, name);
  const write = (name: string, contents: string | Uint8Array) => {
    mkdirSync(dirname(path(name)), {recursive: true});
    writeFileSync(path(name), contents);
    return path(name);
  };
  write('package.json', '{"type": "module"}');
  const node = (...args: string[]) =>
    new Promise<{status: number; stdout: string; stderr: string}>((resolve) =>
      execFile(process.execPath, args, {cwd: folder}, (error, stdout, stderr) =>
        resolve({status: error ? Number(error.code) : 0, stdout, stderr}),
      ),
    );
  return {
    folder,
    path,
    write,
    node,
    tenon: (...args: string[]) => node(join(ROOT, 'dist/node/cli.cjs'), ...args),
    /** What a module prints, read as JSON. */
    async run(file: string) {
      const {stdout, stderr, status} = await node(file);
      if (status !== 0) throw new Error(stderr.slice(-600));
      return JSON.parse(stdout);
    },
    /** Writes a graph model with no weights, whose input is `x` of shape [?, 2]. */
    writeGraph(name: string, nodes: object[], extra = {}, library?: object) {
      const shape = {shape: {dim: [{size: -1}, {size: 2}]}};
      const x = {name: 'x', op: 'Placeholder', attr: {dtype: {type: 'DT_FLOAT'}, shape}};
      const modelTopology = {node: [x, ...nodes], library};
      return write(
        `${name}/model.json`,
        JSON.stringify({format: 'graph-model', modelTopology, weightsManifest: [], ...extra}),
      );
    },
  };
}

/** Code that defines an IO handler for such a model. */
export const handlerSource = `const handler = (file) => ({load: async () => JSON.parse(process.getBuiltinModule('fs').readFileSync(file, 'utf8'))});`;

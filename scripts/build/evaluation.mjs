// Runs Tenon's own code during the build, without writing it to a file.
import {posix} from 'node:path';
import {build} from 'esbuild';
import {common, root} from './entries.mjs';

async function importBundle(options) {
  const format = {bundle: true, format: 'esm', platform: 'node', write: false};
  const {outputFiles} = await build({...common, ...format, ...options});
  return import(`data:text/javascript;base64,${Buffer.from(outputFiles[0].contents).toString('base64')}`);
}

/** The exports of a TypeScript file. */
export function importSource(file) {
  return importBundle({entryPoints: [file]});
}

/** A map from each of some compiled modules to its exports. `read` gives a module's code. */
export async function evaluate(files, read) {
  const namespace = 'compiled';
  const setup = (plugin) => {
    plugin.onResolve({filter: /./}, ({path, importer, kind, namespace: from}) => {
      if (kind === 'dynamic-import') return {external: true};
      if (importer === '<stdin>') return {path, namespace};
      const isOwn = from === namespace && path.startsWith('.');
      return isOwn ? {path: posix.join(importer, '..', path), namespace} : undefined;
    });
    plugin.onLoad({filter: /./, namespace}, ({path}) => ({contents: read(path), resolveDir: root}));
  };
  const contents = files.map((file, index) => `export * as m${index} from '${file}';`).join('\n');
  const modules = await importBundle({stdin: {contents}, plugins: [{name: namespace, setup}]});
  return new Map(files.map((file, index) => [file, modules[`m${index}`]]));
}

/** A map from each of some modules, by its path from src/, to the exports of its source. */
export async function evaluateSources(files) {
  const contents = files.map((file, index) => `export * as m${index} from './src/${file}';`).join('\n');
  const modules = await importBundle({stdin: {contents, resolveDir: root}});
  return new Map(files.map((file, index) => [file, modules[`m${index}`]]));
}

export const isContract = (value) => typeof value?.rule === 'function' && typeof value.many === 'boolean';

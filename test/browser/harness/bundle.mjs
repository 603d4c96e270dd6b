import {isBuiltin} from 'node:module';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {build} from 'esbuild';
import {peerPath} from '../../../peers/index.mjs';

const root = fileURLToPath(new URL('../../..', import.meta.url));

const sources = {
  name: 'sources',
  setup(plugin) {
    plugin.onResolve({filter: /^tenonjs(\/[a-z/-]+)?$/}, ({path}) => ({
      path: join(root, 'src/entries', `${path.slice('tenonjs/'.length).replaceAll('/', '-') || 'index'}.ts`),
    }));
    // Peers name Node.js's modules in branches that a browser never takes.
    plugin.onResolve({filter: /^[a-z_:]+$/}, ({path, importer}) =>
      isBuiltin(path) && importer.includes('node_modules') ? {external: true} : undefined,
    );
  },
};

const swapped = {
  name: 'swapped',
  setup(plugin) {
    plugin.onResolve({filter: /^@tensorflow\/tfjs[a-z-]*$/}, () => ({
      path: join(root, 'src/entries/compat.ts'),
    }));
  },
};

/** Bundles code for a browser, with `tenonjs` taken from src/ and other packages also from peers/. */
export async function bundleForBrowser(code, swap = false) {
  const {outputFiles} = await build({
    stdin: {contents: code, resolveDir: root},
    bundle: true,
    format: 'esm',
    target: 'es2022',
    nodePaths: [peerPath('')],
    plugins: swap ? [sources, swapped] : [sources],
    logLevel: 'error',
    write: false,
  });
  return outputFiles[0].text;
}

// Bundles one upstream test file. Only test code gets in: every other import is left as
// `require('core/<module>')`, which worker.mjs answers from the implementation.
import {dirname, join, relative, sep} from 'node:path';
import {build} from 'esbuild';

/** Upstream modules that hold assertions, fixtures or constant tables. */
const TEST_SUPPORT = [/_test$/, /^core\/(image_)?test_util$/];

/** Library modules from which tests borrow a few functions to build or judge their data. */
const BORROWED = {
  'core/ops/rand_util': ['expectArrayInMeanStdRange', 'jarqueBeraNormalityTest'],
};

/** Returns `file` as CommonJS. `root` is the package's `dist` folder. */
export async function bundle(root, file) {
  const moduleOf = (path) => join('core', relative(root, path)).replaceAll(sep, '/').replace(/\.js$/, '');
  const subject = moduleOf(file).replace(/_test$/, '');
  const redirect = (plugin) => {
    plugin.onResolve({filter: /./}, ({path, importer, kind, namespace}) => {
      if (kind === 'entry-point' || namespace === 'borrowed') return undefined;
      const target = join(dirname(importer), path);
      const module = path.startsWith('.')
        ? moduleOf(target)
        : path.replace(/^@tensorflow\/tfjs-(\w+)(\/dist)?/, '$1');
      // The module that a file tests is never upstream's, even if other files use it as support.
      if (path.startsWith('.') && module !== subject) {
        if (TEST_SUPPORT.some((pattern) => pattern.test(module))) return undefined;
        if (module in BORROWED) return {path: target, namespace: 'borrowed'};
      }
      return {path: moduleOf(importer) === 'core/test_util' ? 'assertion-support' : module, external: true};
    });
    plugin.onLoad({filter: /./, namespace: 'borrowed'}, ({path}) => ({
      contents: `const all = require(${JSON.stringify(path)});
        for (const name of ${JSON.stringify(BORROWED[moduleOf(path)])}) exports[name] = all[name];`,
      resolveDir: root,
    }));
  };
  const {outputFiles} = await build({
    entryPoints: [file],
    bundle: true,
    write: false,
    format: 'cjs',
    logLevel: 'silent',
    plugins: [{name: 'redirect', setup: redirect}],
  });
  return outputFiles[0].text;
}

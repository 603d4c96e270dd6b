// Stores V8's bytecode for the library, which spares this version of Node.js the parsing.
import {execFileSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {parse} from 'acorn';
import {simple} from 'acorn-walk';
import MagicString from 'magic-string';
import {root, writeOutput} from './entries.mjs';

export function writeCodeCache() {
  const code = readFileSync(join(root, 'dist/node/library.cjs'), 'latin1');
  const text = new MagicString(code);
  // Code that comes from a cache cannot call `import()` itself.
  simple(parse(code, {ecmaVersion: 'latest'}), {
    ImportExpression: ({start}) =>
      text.overwrite(
        start,
        start + 'import'.length,
        `(typeof importModule === 'function' ? importModule : (name) => import(name))`,
      ),
  });
  writeOutput('node/library.cjs', text.toString());
  execFileSync(
    process.execPath,
    [join(root, 'dist/node/cached-library.cjs'), '--write-cache', join(root, 'scripts/build/rehearsal.cjs')],
    {
      stdio: 'inherit',
    },
  );
}

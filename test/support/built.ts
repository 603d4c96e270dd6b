import {execFileSync} from 'node:child_process';
import {fileURLToPath} from 'node:url';

/** The package's folder. A program that runs there can import `tenonjs` by name. */
export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** Brings dist/ up to date, for tests of the built package. `whole` adds the types and the <script> build. */
export function ensureBuilt({whole = false} = {}) {
  execFileSync(process.execPath, ['scripts/build.mjs', ...(whole ? [] : ['--fast'])], {cwd: ROOT});
}

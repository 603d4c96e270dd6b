// Packs the package, and checks its manifest with publint and its types with attw.
import {execFileSync, execSync} from 'node:child_process';
import {mkdtempSync, readdirSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {peerPath} from '../peers/index.mjs';

const folder = mkdtempSync(join(tmpdir(), 'tenon-'));
try {
  execSync(`npm pack --silent --pack-destination "${folder}"`, {cwd: new URL('..', import.meta.url)});
  const packed = join(folder, readdirSync(folder)[0]);
  const run = (tool, ...args) =>
    execFileSync(peerPath(`.bin/${tool}`), [packed, ...args], {stdio: 'inherit'});
  run('publint', '--strict');
  run('attw', '--profile', 'node16', '--format', 'table-flipped');
} finally {
  rmSync(folder, {recursive: true});
}

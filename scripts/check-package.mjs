// Packs the packages, and checks their manifests with publint and their types with attw.
import {execSync, spawnSync} from 'node:child_process';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {peerPath} from '../peers/index.mjs';

const folder = mkdtempSync(join(tmpdir(), 'tenon-'));
try {
  for (const path of ['..', '../compat', '../compat/onnxruntime']) {
    const cwd = new URL(path, import.meta.url);
    const packed = join(
      folder,
      `${execSync(`npm pack --silent --pack-destination "${folder}"`, {cwd})}`.trim(),
    );
    for (const [tool, ...args] of [
      ['publint', '--strict'],
      ['attw', '--profile', 'node16', '--format', 'ascii', '--no-color'],
    ]) {
      if (spawnSync(peerPath(`.bin/${tool}`), [packed, ...args], {stdio: 'inherit'}).status !== 0)
        process.exitCode = 1;
    }
  }
} finally {
  rmSync(folder, {recursive: true});
}

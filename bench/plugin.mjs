// What the plugin adds to `vite build` of a page that uses a minified library, face-landmarks-detection.
import {execFileSync, execSync} from 'node:child_process';
import {cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import {gzipSync} from 'node:zlib';
import {peerPath} from '../peers/index.mjs';
import {describeMachine, median, startTable} from './timing.mjs';

const RUNS = 3;
const root = fileURLToPath(new URL('..', import.meta.url));
const CONFIGS = {
  'TensorFlow.js': 'export default {};',
  'Tenon, by the plugin': `import {tenon} from 'tenonjs/bundler'; export default {plugins: [tenon.vite()]};`,
};

execSync('node scripts/install.mjs peers/builds', {cwd: root, stdio: 'inherit'});
mkdirSync(join(root, 'peers/builds/.cache'), {recursive: true});
const cwd = mkdtempSync(join(root, 'peers/builds/.cache/bench-'));

function build(config) {
  writeFileSync(join(cwd, 'vite.config.js'), config);
  const start = performance.now();
  execFileSync(process.execPath, [peerPath('vite/bin/vite.js'), 'build', '--logLevel', 'error'], {cwd});
  const seconds = (performance.now() - start) / 1000;
  // Chunks that the page does not name load only on demand.
  const page = readFileSync(join(cwd, 'dist/index.html'), 'utf8');
  const files = readdirSync(join(cwd, 'dist/assets'))
    .filter((file) => page.includes(file))
    .map((file) => readFileSync(join(cwd, 'dist/assets', file)));
  return {seconds, bytes: gzipSync(Buffer.concat(files), {level: 9}).length};
}

try {
  for (const name of ['package.json', 'dist'])
    cpSync(join(root, name), join(cwd, 'node_modules/tenonjs', name), {recursive: true});
  cpSync(join(root, 'test/builds/apps/landmarks.js'), join(cwd, 'main.js'));
  writeFileSync(join(cwd, 'package.json'), '{"type": "module"}');
  writeFileSync(join(cwd, 'index.html'), '<script type="module" src="main.js"></script>');
  const rounds = Array.from({length: RUNS}, () => Object.values(CONFIGS).map(build));
  const medians = Object.keys(CONFIGS).map((_, index) => median(rounds.map((round) => round[index].seconds)));
  const title = `vite build with face-landmarks-detection, median (${describeMachine(1)})`;
  const print = startTable(title, ['library', 'seconds', 'added', 'kB gzipped']);
  Object.keys(CONFIGS).forEach((name, index) => {
    const [seconds, kilobytes] = [medians[index], rounds[0][index].bytes / 1000];
    print([name, seconds.toFixed(1), (seconds - medians[0]).toFixed(1), kilobytes.toFixed(0)]);
  });
} finally {
  rmSync(cwd, {recursive: true});
}

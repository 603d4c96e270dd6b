// `npm start`: finds the faces in a photo with a published model, and shows the time and the size of its bundle.
import {execFileSync} from 'node:child_process';
import {mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join, relative} from 'node:path';
import {fileURLToPath} from 'node:url';
import * as tf from 'tenonjs/node';
import {getThreadsCount} from 'tenonjs/backend/wasm';
import {timeInTurn} from '../bench/statistics.mjs';
import {MODELS, PHOTO} from '../test/models/catalogue.mjs';

// The example is a package of its own, in which 'tenonjs' means nothing until that is installed.
const example = readFileSync(new URL('../examples/face-detector/faces.js', import.meta.url), 'utf8');
const linked = example.replace("'tenonjs'", () => JSON.stringify(import.meta.resolve('tenonjs')));
const {findFaces} = await import(`data:text/javascript,${encodeURIComponent(linked)}`);

const {path} = MODELS.find(({name}) => name === 'blazeface');

/** The photo in coloured half blocks, two pixels to a character, with a frame around each face. */
function drawPhoto(photo, faces, columns) {
  const rows = 2 * Math.round((columns * photo.shape[0]) / photo.shape[1] / 2);
  const pixels = tf.tidy(() => tf.image.resizeBilinear(photo, [rows, columns]).cast('int32').arraySync());
  for (const {left, top, width, height} of faces) {
    const [x0, x1] = [left, left + width].map((x) => Math.round(x * columns));
    const [y0, y1] = [top, top + height].map((y) => Math.round(y * rows));
    pixels.forEach((row, y) =>
      row.forEach((_, x) => {
        const isInside = x >= x0 && x <= x1 && y >= y0 && y <= y1;
        if (isInside && (x === x0 || x === x1 || y === y0 || y === y1)) row[x] = [60, 255, 120];
      }),
    );
  }
  for (let y = 0; y < rows; y += 2) {
    const cells = pixels[y].map(
      (upper, x) => `\x1b[38;2;${upper.join(';')};48;2;${pixels[y + 1][x].join(';')}m▀`,
    );
    console.log(`${cells.join('')}\x1b[0m`);
  }
}

function bundleSize() {
  const folder = mkdtempSync(join(tmpdir(), 'tenon-'));
  const command = fileURLToPath(new URL('../dist/node/cli.cjs', import.meta.url));
  try {
    const args = [command, 'bundle', '--model', path, '--out', join(folder, 'bundle.js'), '--json'];
    return JSON.parse(execFileSync(process.execPath, args, {encoding: 'utf8'})).gzipped;
  } finally {
    rmSync(folder, {recursive: true});
  }
}

await tf.setBackend('wasm');
const model = await tf.loadGraphModel(path);
const photo = tf.node.decodeImage(readFileSync(PHOTO), 3);
const faces = await findFaces(model, photo);
const [height, width] = photo.shape;

if (process.stdout.isTTY && process.stdout.getColorDepth() >= 8)
  drawPhoto(photo, faces, Math.min(process.stdout.columns, 100));
console.log(`BlazeFace finds ${faces.length} faces in ${relative('.', PHOTO)} (${width}×${height}):`);
for (const face of faces) {
  const [x, y, w, h] = [face.left * width, face.top * height, face.width * width, face.height * height].map(
    Math.round,
  );
  console.log(`  ${w}×${h} at (${x}, ${y}), score ${face.score.toFixed(2)}`);
}

const input = tf.randomUniform(model.inputs[0].shape);
const [milliseconds] = await timeInTurn([() => tf.dispose(model.predict(input))], 1.5);
console.log(`\nOne run takes ${milliseconds.toFixed(1)} ms on wasm, with ${getThreadsCount()} threads.`);
console.log(
  `A bundle with all that this model needs, but its weights, is ${(bundleSize() / 1000).toFixed(1)} kB gzipped.`,
);

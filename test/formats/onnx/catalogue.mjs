// The ONNX models that tests run: small ones that `fixtures/onnx/make.py` has exported, and published ones from npm.
import {readdirSync, readFileSync} from 'node:fs';
import {fileURLToPath} from 'node:url';
import seedrandom from 'seedrandom';
import {peerPath} from '../../../peers/index.mjs';

const FOLDER = fileURLToPath(new URL('../fixtures/onnx/', import.meta.url));
const readJSON = (name) => JSON.parse(readFileSync(FOLDER + name, 'utf8'));

export const SMALL = readdirSync(FOLDER)
  .flatMap((file) => /^(.*)\.onnx$/.exec(file)?.[1] ?? [])
  .map((name) => ({name, path: `${FOLDER}${name}.onnx`, feeds: readJSON(`${name}.feeds.json`)}));

export const PUBLISHED = readJSON('published.json').map((entry) => ({
  ...entry,
  path: peerPath(entry.file),
}));

export function drawFeed(feed) {
  const random = seedrandom('feed');
  const draw = ({shape, range: [low, high], dtype}) => {
    const length = shape.reduce((size, each) => size * each, 1);
    const round = dtype === 'float32' ? Math.fround : Math.round;
    return {type: dtype, shape, values: Array.from({length}, () => round(low + random() * (high - low)))};
  };
  return Object.fromEntries(Object.entries(feed).map(([name, input]) => [name, draw(input)]));
}

/** ONNX Runtime's sigmoid is exact only to 1e-7: it gives 6e-8 at -16, for 1.1e-7. On noise, all of a map of text is that small. */
const PEER_NOISE = 2e-7;

/**
 * How outputs differ from the expected ones, if they do. Each must be within 1e-3 of its largest value. Where
 * activations are rounded, the error's root mean square must be within a tenth of the output's.
 */
export function disagreement({name, tolerance}, outputs, expected) {
  if (`${outputs.map(({shape}) => `[${shape}]`)}` !== `${expected.map(({shape}) => `[${shape}]`)}`)
    return 'the shapes differ';
  const isRounded = /int8|qdq|fp16/.test(name);
  const sizeOf = (values) =>
    isRounded
      ? Math.sqrt(values.reduce((sum, value) => sum + value ** 2, 0))
      : values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  for (const [index, output] of expected.entries()) {
    const wanted = output.values;
    const error = sizeOf(wanted.map((value, at) => value - outputs[index].values[at]));
    if (!(error <= Math.max(PEER_NOISE, (tolerance ?? (isRounded ? 0.1 : 1e-3)) * sizeOf(wanted))))
      return `output ${index} is off by ${error} of ${sizeOf(wanted)}`;
  }
}

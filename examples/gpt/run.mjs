// Trains a small GPT on a text file, saves it for Keras, and samples from it: `node examples/gpt/run.mjs [file] [steps]`.
// Without a file it learns Tenon's manual.
import {mkdtempSync, readdirSync, readFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import * as tf from 'tenonjs';
import {CONTEXT, makeModel, makeStepper} from './model.mjs';

const [BATCH, EPOCHS] = [16, 4];
const [file, steps = 1600] = process.argv.slice(2);

function manual() {
  const folder = new URL('../../docs/', import.meta.url);
  const pages = readdirSync(folder).filter(
    (name) => name.endsWith('.md') && !/^(api|supported-ops)/.test(name),
  );
  const lines = pages.flatMap((name) => readFileSync(new URL(name, folder), 'utf8').split('\n'));
  return lines.filter((line) => !line.startsWith('|')).join('\n');
}

const text = [...(file ? readFileSync(file, 'utf8') : manual())];
if (text.length < 40 * CONTEXT)
  throw new Error(`${file} has ${text.length} characters, and ${40 * CONTEXT} are the least to learn from.`);
const lookup = tf.layers.stringLookup();
lookup.adapt(text);
const letters = lookup.getVocabulary();
const tokens = tf.tidy(() => lookup.apply(tf.tensor1d(text)).dataSync());
const [learnt, heldOut] = [tokens.subarray(0, 0.9 * tokens.length), tokens.subarray(0.9 * tokens.length)];

/** Windows of some tokens, each with the tokens that come next. */
function batchOf(source, starts) {
  const windows = (shift) =>
    tf.tensor2d(
      starts.flatMap((start) => [...source.subarray(start + shift, start + shift + CONTEXT)]),
      [starts.length, CONTEXT],
      'int32',
    );
  return {
    xs: [windows(0), tf.tidy(() => tf.range(0, CONTEXT, 1, 'int32').expandDims().tile([starts.length, 1]))],
    ys: windows(1),
  };
}

/** The loss on the held-out text of guessing each letter from how often it follows the last. */
function lossOfPairs() {
  const counts = letters.map(() => new Float64Array(letters.length).fill(0.05));
  for (let at = 1; at < learnt.length; at++) counts[learnt[at - 1]][learnt[at]]++;
  const totals = counts.map((row) => row.reduce((a, b) => a + b));
  const surprise = (sum, next, at) => sum - Math.log(counts[heldOut[at]][next] / totals[heldOut[at]]);
  return heldOut.subarray(1).reduce(surprise, 0) / (heldOut.length - 1);
}

const model = makeModel(letters.length);
const rate = tf.train.cosineDecay({
  initialLearningRate: 0,
  warmupTarget: 0.008,
  warmupSteps: 50,
  decaySteps: steps - 50,
  alpha: 0.05,
});
model.compile({
  optimizer: tf.train.adamw(rate, 0.1).configure({globalClipNorm: 1}),
  loss: tf.loss('sparseCategoricalCrossentropy', {fromLogits: true}),
});
const batches = tf.data.generator(function* () {
  for (;;)
    yield batchOf(
      learnt,
      Array.from({length: BATCH}, () => Math.floor(Math.random() * (learnt.length - CONTEXT))),
    );
});
const count = Math.min(256, Math.floor((heldOut.length - 1) / CONTEXT));
const {xs, ys} = batchOf(
  heldOut,
  Array.from({length: count}, (_, at) => Math.floor((at * (heldOut.length - 1)) / count)),
);
const {history} = await model.fitDataset(batches, {
  epochs: EPOCHS,
  batchesPerEpoch: Math.ceil(steps / EPOCHS),
  validationData: [xs, ys],
  verbose: 1,
});
console.log(
  `Loss on held-out text: ${history.val_loss.at(-1).toFixed(3)}. Counting letter pairs: ${lossOfPairs().toFixed(3)}.`,
);

const path = join(mkdtempSync(join(tmpdir(), 'tenon-gpt-')), 'gpt.keras');
await model.save(path);
console.log(`Saved ${path}.\n`);

const next = makeStepper(await tf.loadLayersModel(path));
let [token] = heldOut;
for (let written = 0; written < 400; written++) {
  process.stdout.write(letters[token]);
  const scores = next(token);
  [token] = tf.tidy(() => tf.multinomial(scores.div(0.7), 1).dataSync());
  scores.dispose();
}
console.log();

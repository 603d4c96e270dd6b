import {pathToFileURL} from 'node:url';
import * as tf from 'tenonjs';
import {expect, onTestFinished, test} from 'vitest';
import {bundle} from '../../src/bundler/bundle.js';
import {makeWorkspace} from '../bundler/workspace.js';
import {disagreement, fileHandler, MODELS, outputsOf, photoInputs} from '../models/catalogue.mjs';

const {write} = makeWorkspace();

async function outputsIn(library, entry) {
  const model = await library.loadGraphModel(fileHandler(entry));
  const inputs = photoInputs({...library, scalar: (value, dtype) => library.tensor(value, [], dtype)}, entry);
  // The second run is the compiled one.
  await outputsOf(model, inputs, entry.async);
  const outputs = await outputsOf(model, inputs, entry.async);
  model.dispose();
  library.dispose(inputs);
  return outputs;
}

test.each(MODELS)("$name's own bundle gives the outputs of the whole library", async (entry) => {
  const {code} = await bundle({models: [entry.path], isQuick: true});
  const bundled = await import(pathToFileURL(write(`${entry.name}.mjs`, code)).href);
  // It is made with the default target, but holds no machine code, and only the same target gives the same bits.
  tf.env().set('TENON_TARGET', 'wasm');
  onTestFinished(() => tf.env().set('TENON_TARGET', 'auto'));
  // Where a bundle lacked a pass or a shortcut, its sums would come in another order.
  expect(
    disagreement({tolerance: 0}, await outputsIn(bundled, entry), await outputsIn(tf, entry)),
  ).toBeUndefined();
});

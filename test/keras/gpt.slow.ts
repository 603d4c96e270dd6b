import {execFileSync} from 'node:child_process';
import {rmSync} from 'node:fs';
import {dirname} from 'node:path';
import {fileURLToPath} from 'node:url';
import * as tf from 'tenonjs';
import {expect, test} from 'vitest';
import {CONTEXT, makeStepper} from '../../examples/gpt/model.mjs';
import {expectClose} from '../support/closeness.js';

test('the example beats counting letter pairs, and its cache gives the scores of the whole model', async () => {
  const script = fileURLToPath(new URL('../../examples/gpt/run.mjs', import.meta.url));
  const output = execFileSync(process.execPath, [script], {encoding: 'utf8'});
  const [, loss, pairs, path] = /text: ([\d.]+)\. Counting letter pairs: ([\d.]+)\.\nSaved (.*)\./.exec(
    output,
  );
  expect(Number(loss)).toBeLessThan(Number(pairs) - 0.5);

  const model = await tf.loadLayersModel(path);
  rmSync(dirname(path), {recursive: true});
  const tokens = Array.from({length: CONTEXT}, (_, at) => 1 + ((at * 7) % 30));
  const whole = model.predict([tf.tensor([tokens]), tf.range(0, CONTEXT).expandDims()]) as tf.Tensor;
  expectClose(tf.concat(tokens.map(makeStepper(model))).dataSync(), whole.dataSync(), 1e-3);
});

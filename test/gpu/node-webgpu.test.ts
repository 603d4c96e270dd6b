import {execFileSync} from 'node:child_process';
import {existsSync, realpathSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {describe, expect, it} from 'vitest';
import {peerPath} from '../../peers/index.mjs';
import {bundleForBrowser, CHROMIUM, noBrowser} from '../browser/harness/index.mjs';

const ICD = 'vk_swiftshader_icd.json';

const PROGRAM = `import * as tf from 'tenonjs';
  const started = await tf.setBackend('webgpu');
  const product = tf.matMul(tf.fill([20, 30], 2), tf.fill([30, 20], 3));
  let refusal;
  try {
    product.dataSync();
  } catch ({message}) {
    refusal = message;
  }
  console.log(JSON.stringify({started, refusal, read: (await product.data())[399], again: product.dataSync()[0]}));`;

describe.skipIf(noBrowser)('in Node.js with the webgpu package', () => {
  it('WebGPU computes, and says what to do in place of dataSync', async () => {
    // Chromium brings Vulkan's loader and a driver in software.
    const folder = [dirname(realpathSync(CHROMIUM)), '/usr/lib/chromium'].find((each) =>
      existsSync(join(each, ICD)),
    );
    const output = execFileSync(process.execPath, ['--input-type=module'], {
      input: await bundleForBrowser(PROGRAM),
      cwd: peerPath('..'),
      env: {...process.env, ...(folder && {VK_ICD_FILENAMES: join(folder, ICD), LD_LIBRARY_PATH: folder})},
    });
    expect(JSON.parse(`${output}`)).toEqual({
      started: true,
      refusal: expect.stringContaining('await'),
      read: 180,
      again: 180,
    });
  });
});

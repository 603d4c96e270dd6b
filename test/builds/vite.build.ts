import {describe, expect, test} from 'vitest';
import {peerPath} from '../../peers/index.mjs';
import {appSource, loggedBy, makeProject, recipe, toolPath} from './project.js';

const {path, write, node, codeIn} = makeProject();
const UNUSED = /["'`](Conv3D|Tan|ConvLSTM2D)["'`]/g;

describe.each([
  ['Vite 7, on Rollup', peerPath('vite/bin/vite.js')],
  ['Vite 8, on Rolldown', toolPath('vite/bin/vite.js')],
])('%s', (_, vite) => {
  async function built(files: Record<string, string>) {
    const page = '<!doctype html><script type="module" src="main.js"></script>';
    write({'index.html': page, ...recipe('Recipes').files, ...recipe('Vite').files, ...files});
    await node(vite, 'build');
    return loggedBy(path('dist'));
  }

  test('builds the recipe', async () => {
    expect(await built({})).toEqual([[11]]);
    expect(codeIn('dist').match(UNUSED)).toBeNull();
  });

  test('builds it with no plugin', async () => {
    expect(await built({'vite.config.js': 'export default {};'})).toEqual([[11]]);
  });

  test('swaps and trims TensorFlow.js in a worker', async () => {
    const predict = recipe('Recipes').files['predict.js'].replace('tenonjs', '@tensorflow/tfjs');
    expect(await built({...recipe('A worker').files, 'predict.js': predict})).toEqual([[11]]);
    expect(codeIn('dist').match(UNUSED)).toBeNull();
  });

  test('builds a worker whose models it is not told of, with no format that the worker does not name', async () => {
    const config = `import {tenon} from 'tenonjs/bundler'; export default {plugins: [tenon.vite()]};`;
    expect(await built({...recipe('A worker').files, 'vite.config.js': config})).toEqual([[11]]);
    expect(codeIn('dist').match(/ai\.onnx|FULLY_CONNECTED/g)).toBeNull();
  });

  test('with no plugin, builds a worker that loads no graph model', async () => {
    const files = {
      'vite.config.js': 'export default {};',
      'main.js': `new Worker(new URL('worker.js', import.meta.url), {type: 'module'}).onmessage = ({data}) => console.log(data);`,
      'worker.js': `import * as tf from 'tenonjs'; postMessage(tf.matMul([[1, 2]], [[3], [4]]).arraySync());`,
    };
    expect(await built(files)).toEqual([[11]]);
  });

  test('trims for a minified library, which then runs', async () => {
    const config = `import {tenon} from 'tenonjs/bundler'; export default {plugins: [tenon.vite()]};`;
    const failure = await built({'main.js': appSource('landmarks.js'), 'vite.config.js': config});
    expect(failure).toMatch(/absent\.json.*404/);
    expect(codeIn('dist').match(/["'`](ConvLSTM2D|Adadelta)["'`]/g)).toBeNull();
    // The tape names this field twice, and each gradient once more.
    expect(codeIn('dist').match(/gradFunc/g).length).toBeLessThan(3);
  });
});

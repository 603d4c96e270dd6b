import {join} from 'node:path';
import {buildSync} from 'esbuild';
import * as tf from 'tenonjs';
import {beforeAll, describe, expect, test} from 'vitest';
import {MODELS} from '../models/catalogue.mjs';
import {ROOT} from '../support/built.js';
import {appSource, ENVIRONMENT, loggedBy, makeProject, recipe} from './project.js';

const {path, write, node, codeIn} = makeProject();
const BLAZEFACE = MODELS.find(({name}) => name === 'blazeface-front').path;
const PAGE = {'dist/index.html': '<!doctype html><script src="main.js"></script>'};
let workload: string;

/**
 * Builds into an empty dist/, with the fields of a config given as code. Node.js runs the code of pages here, and
 * has neither their URL nor `self`, which webpack's loader of chunks would use.
 */
async function pack(tool: string, fields: string) {
  const config = `import {tenon} from 'tenonjs/bundler'; export default {output: {clean: true, publicPath: '/', globalObject: 'globalThis'}, ${fields}};`;
  write({'config.js': config});
  await node('pack.js', tool, './config.js');
  write({...PAGE, 'dist/package.json': '{}'});
}

beforeAll(async () => {
  write({'pack.js': appSource('pack.js'), 'workload.js': appSource('workload.js')});
  write({'own-workload.js': appSource('workload.js').replace('@tensorflow/tfjs', 'tenonjs')});
  // A page's bundle holds no machine code, and only the same target gives the same bits.
  ENVIRONMENT.TENON_TARGET = 'wasm';
  workload = (await node('own-workload.js', BLAZEFACE)).stdout;
  expect(JSON.parse(workload)[0]).toEqual([11]);
});

describe('webpack with no plugin', () => {
  test.each(['web', 'node'])(
    'computes what the library does unbundled, for the target %s',
    async (target) => {
      await pack('webpack', `entry: './own-workload.js', target: '${target}'`);
      expect((await node('dist/main.js', BLAZEFACE)).stdout).toBe(workload);
    },
  );

  test("passes every kernel's conformance cases", async () => {
    const contents = `import {getKernelsForBackend} from 'tenonjs';
      import {compareWithCpu} from './compare.ts';
      const kernels = getKernelsForBackend('wasm');
      for (const {kernelName} of kernels) await compareWithCpu(kernelName, 'wasm', 4);
      console.log(kernels.length);`;
    const stdin = {contents, resolveDir: join(ROOT, 'test/conformance')};
    buildSync({stdin, bundle: true, packages: 'external', format: 'esm', outfile: path('conformance.mjs')});
    await pack('webpack', `entry: './conformance.mjs'`);
    expect(Number((await node('dist/main.js')).stdout)).toBe(tf.getKernelsForBackend('wasm').length);
  });
});

describe.each(['webpack', 'rspack'])('%s with the plugin', (tool) => {
  test('swaps TensorFlow.js, and computes what the library does unbundled', async () => {
    await pack(
      tool,
      `entry: './workload.js', plugins: [tenon.${tool}({models: [${JSON.stringify(BLAZEFACE)}]})]`,
    );
    expect((await node('dist/main.js', BLAZEFACE)).stdout).toBe(workload);
    expect(codeIn('dist').match(/["'`](Conv3D|Tan|ConvLSTM2D)["'`]/g)).toBeNull();
  });

  test('builds a program of one op, in which most functions have one call', async () => {
    write({
      'one.js': `import * as tf from 'tenonjs'; console.log(tf.matMul([[1, 2]], [[3], [4]]).dataSync()[0]);`,
    });
    await pack(tool, `entry: './one.js', plugins: [tenon.${tool}()]`);
    expect((await node('dist/main.js')).stdout).toBe('11\n');
  });

  test('builds a page that loads a layers model', async () => {
    const dense = tf.layers.dense({
      units: 1,
      inputShape: [2],
      weights: [tf.tensor([[3], [4]]), tf.ones([1])],
    });
    await tf.sequential({layers: [dense]}).save(path('public/model/layers'));
    write({
      'layers.js': `import * as tf from 'tenonjs';
        const model = await tf.loadLayersModel('/model/layers/model.json');
        console.log([1, 2, 3].map((b) => model.predict(tf.tensor([[1, b]])).dataSync()[0]));`,
    });
    await pack(tool, `entry: './layers.js', plugins: [tenon.${tool}()]`);
    expect(await loggedBy(path('dist'))).toEqual([8, 12, 16]);
  });

  test.each(['Vite', 'A worker'])('builds the recipe, with the page of %s', async (page) => {
    const config = recipe('webpack').files['webpack.config.js'].replace('tenon.webpack', `tenon.${tool}`);
    write({...recipe(page).files, ...PAGE, 'webpack.config.js': config});
    await node('pack.js', tool, './webpack.config.js');
    expect(await loggedBy(path('dist'))).toEqual([[11]]);
  });
});

import {existsSync, readFileSync} from 'node:fs';
import {describe, expect, test} from 'vitest';
import {bundle} from '../../src/bundler/bundle.js';
import {artifacts, floats, node, placeholder} from '../graph/build.js';
import {handlerSource, makeWorkspace, modelNamed} from './workspace.js';

const {path, write, writeGraph, tenon, run} = makeWorkspace();
const relu = writeGraph('relu', [{name: 'y', op: 'Relu', input: ['x']}]);

/** Bundles a program and runs it. */
async function bundled(source: string, options = {}) {
  const result = await bundle({entry: write('program.ts', source), isQuick: true, ...options});
  return {
    ...result,
    kernels: [...result.selection.kernels.keys()],
    printed: await run(write('out.js', result.code)),
  };
}

describe('a bundle for a model', () => {
  test('exports six names, holds nothing of other ops, and names those that another model needs', async () => {
    const {stdout} = await tenon(
      'bundle',
      '--model',
      modelNamed('blazeface').path,
      '--out',
      'dist/face.js',
      '--json',
    );
    const code = readFileSync(path('dist/face.js'), 'utf8');
    const report = JSON.parse(stdout);
    expect(report).toMatchObject({bytes: Buffer.byteLength(code), backends: ['wasm'], gradients: []});
    expect(report.gzipped).toBeLessThan(58_000);
    expect(code.match(/Reverse|gradFunc|webgl2|\bimport[({"]/g)).toBeNull();
    const other = writeGraph(
      'other',
      ['ReverseV2', 'Tan'].map((op) => ({name: op, op, input: ['x', 'x']})),
    );
    const [names, error] = await run(
      write(
        'use.js',
        `import * as tf from './dist/face.js'; ${handlerSource}
        const failure = await tf.loadGraphModel(handler(${JSON.stringify(other)})).then((model) => model.predict(tf.tensor([[1, 2]]))).catch((error) => error);
        console.log(JSON.stringify([Object.keys(tf), failure.message]));`,
      ),
    );
    expect(names).toEqual(['browser', 'dispose', 'loadGraphModel', 'ready', 'tensor', 'tidy']);
    expect(error).toMatch(/ReverseV2, Tan.*tenon bundle/s);
  });

  test('reads nested functions and initializers', async () => {
    const library = {function: [{signature: {name: 'f'}, nodeDef: [{name: 'a', op: 'Sin'}]}]};
    const model = writeGraph('nested', [], {modelInitializer: {node: [{name: 'b', op: 'Cos'}]}}, library);
    const {selection} = await bundle({models: [model], isQuick: true});
    expect(selection.ops).toEqual(['Cos', 'Sin']);
  });

  test('holds a fused elu and a pool over channels only for a model that has them', async () => {
    const model = (name: string, activation: string, depth: number) => {
      const window = {ksize: [1, 1, 1, depth], strides: [1, 1, 1, depth], padding: 'VALID'};
      const fusion = {strides: [1, 1, 1, 1], padding: 'VALID', fused_ops: ['BiasAdd', activation]};
      const nodes = [
        placeholder('x'),
        node('fused', '_FusedConv2D', ['x', 'filter', 'bias'], fusion),
        node('y', 'MaxPool', ['fused'], window),
      ];
      const {modelTopology, weightSpecs, weightData} = artifacts(nodes, {
        filter: floats([1, 2], [1, 1, 1, 2]),
        bias: floats([0, 0]),
      });
      write(`${name}/weights.bin`, new Uint8Array(weightData));
      const weightsManifest = [{paths: ['weights.bin'], weights: weightSpecs}];
      const source = `{modelTopology: ${JSON.stringify(modelTopology)}, weightSpecs: ${JSON.stringify(weightSpecs)}, weightData: Float32Array.of(1, 2, 0, 0).buffer}`;
      return {source, file: write(`${name}/model.json`, JSON.stringify({modelTopology, weightsManifest}))};
    };
    const models = [model('plain', 'Relu', 1), model('elu', 'Elu', 1), model('deep', 'Relu', 2)];
    const program = `import {loadGraphModelSync, tensor} from 'tenonjs';
      console.log(JSON.stringify([${models.map(({source}) => source)}].map((source) => {
        try {
          return [...loadGraphModelSync(source).predict(tensor([[[[-1]]]])).dataSync()];
        } catch ({message}) {
          return message;
        }
      })));`;
    const missing = expect.stringMatching(/bundle was made without.*tenon bundle/);
    expect((await bundled(program, {models: [models[0].file]})).printed).toEqual([[0, 0], missing, missing]);
    expect((await bundled(program, {models: models.map(({file}) => file)})).printed).toEqual([
      [0, 0],
      [expect.closeTo(Math.expm1(-1)), expect.closeTo(Math.expm1(-2))],
      [0],
    ]);
  });

  test('--why follows a kernel back to the model', async () => {
    expect((await tenon('bundle', '-m', relu, '--why', 'Relu')).stdout).toMatch(
      /the TF op Relu in .*model.json\n.*\n +relu \(ops/,
    );
    expect((await tenon('bundle', '-m', relu, '--why', 'Tan')).stdout).toMatch(/Nothing needs/);
  });

  test('unsupported ops fail the build, all listed as text, with nothing written', async () => {
    const hostile = '"};process.exit(7);//\u001b[2J';
    const model = writeGraph(
      'bad',
      ['Zeta', hostile, 'constructor'].map((op, at) => ({name: `n${at}`, op, input: ['x']})),
    );
    const {status, stderr} = await tenon('bundle', '-m', model, '-o', 'bad.js');
    expect([status, existsSync(path('bad.js'))]).toEqual([1, false]);
    expect(stderr).toContain(`"Zeta", ${JSON.stringify(hostile)}, "constructor"`);
  });

  test.each([
    [[], /--model, an --entry or a --config/],
    [['-m', 'nowhere.json'], /cannot read the model nowhere.json/],
    [['-m', relu, '-b', 'quantum'], /cannot hold the backend 'quantum'/],
    [['-e', 'nowhere.js'], /Could not resolve.*nowhere.js/],
    [['-e', 'a.js', '-o', 'a.js'], /would overwrite/],
    [['--config', 'package.json'], /needs an outputPath/],
  ])('bad arguments (%#) get a message', async (args, message) => {
    const {status, stderr} = await tenon('bundle', ...args);
    expect([status, stderr]).toEqual([1, expect.stringMatching(message)]);
  });
});

describe('a bundle for a program', () => {
  test('finds ops, namespaces and chained calls, and leaves out dead code and gradients', async () => {
    write(
      'helper.ts',
      `export const double = (x: any) => x.mul(2); export const unused = (x: any) => x.tan();`,
    );
    const {printed, kernels, code, selection} = await bundled(`
      import * as tf from 'tenonjs';
      import {double} from './helper';
      import {neg} from 'tenonjs';
      const image = tf.image.resizeNearestNeighbor(tf.tensor3d([Math.cos(0)], [1, 1, 1]), [1, 2]);
      console.log(JSON.stringify(neg(double(image)).arraySync()));`);
    expect(printed).toEqual([[[-2], [-2]]]);
    expect(kernels.filter((name) => /Tan|Cos|Bilinear/.test(name))).toEqual([]);
    expect(code.match(/CropAndResize|loadGraphModel|Reverse/g)).toBeNull();
    expect(selection.gradients).toEqual([]);
  });

  test.each([
    `import * as tf from 'tenonjs'; const {neg} = tf;`,
    `const {neg} = await import('tenonjs');`,
    `const tf = require('tenonjs'), neg = tf.neg;`,
  ])('stays small with %s', async (start) => {
    const {printed, gzipped} = await bundled(`${start} console.log(neg(2).arraySync());`);
    expect([printed, gzipped < 35_000]).toEqual([-2, true]);
  });

  test('holds the divisions of a program that has them', async () => {
    const {printed} = await bundled(`import {floorDiv, mod, scalar} from 'tenonjs';
      console.log(JSON.stringify([floorDiv(scalar(7, 'int32'), scalar(2, 'int32')), mod(7.5, 2)].map((y) => y.arraySync())));`);
    expect(printed).toEqual([3, 1.5]);
  });

  test('finds gradients, and those of the kernels that gradients run', async () => {
    const {printed, selection} = await bundled(`
      import {grad, scalar, sin} from 'tenonjs';
      console.log(grad(grad((x) => sin(x)))(scalar(Math.PI / 2)).arraySync());`);
    expect(printed).toBeCloseTo(-1);
    expect(selection.gradients).toContain('Cos');
    expect(selection.gradients).not.toContain('Conv2D');
  });

  test('trains with an optimizer under jit', async () => {
    const {printed} = await bundled(`
      import * as tf from 'tenonjs';
      const w = tf.variable(tf.scalar(0));
      const optimizer = tf.train.sgd(0.25);
      const step = tf.jit(() => optimizer.minimize(() => w.sub(8).square()));
      step(), step();
      console.log(w.arraySync());`);
    expect(printed).toBe(6);
  });

  test('holds the backends that it names, its own ops, and kernels that it runs by name', async () => {
    const model = writeGraph('custom', [{name: 'y', op: 'Twice', input: ['x']}]);
    const {printed, selection} = await bundled(
      `import * as tf from 'tenonjs'; ${handlerSource}
      await tf.setBackend('cpu');
      tf.registerOp('Twice', ({inputs: [x]}) => tf.engine().runKernel('Square', {x}));
      const model = await tf.loadGraphModel(handler(${JSON.stringify(model)}));
      console.log(JSON.stringify([tf.getBackend(), model.predict(tf.tensor([[2, 3]])).arraySync()]));`,
      {models: [model]},
    );
    expect([selection.backends, printed]).toEqual([
      ['cpu', 'wasm'],
      ['cpu', [[4, 9]]],
    ]);
  });

  test('keeps everything when the library is handed on as an object', async () => {
    const {printed, selection} = await bundled(
      `import * as tf from 'tenonjs'; console.log(tf[process.argv[9] ?? 'ne' + 'g'](3)['ab' + 's'.trim()]().arraySync());`,
      {backends: ['cpu']},
    );
    expect([printed, selection.isWhole]).toEqual([3, true]);
  });

  test('says so when a storage URL was left out', async () => {
    const {printed} = await bundled(
      `import {loadGraphModel} from 'tenonjs';
      await loadGraphModel(atob('${btoa('indexeddb://a')}')).catch((error) => console.log(JSON.stringify(error.message)));`,
      {models: [relu]},
    );
    expect(printed).toMatch(/made without indexeddb:\/\/ URLs/);
  });
});

test('--config takes a file of tfjs-custom-module', async () => {
  const config = {
    outputPath: 'custom',
    kernels: ['Square', 'Sum'],
    models: [relu],
    backends: ['cpu'],
    forwardModeOnly: false,
  };
  expect((await tenon('bundle', '--config', write('config.json', JSON.stringify(config)))).status).toBe(0);
  const printed = await run(
    write(
      'use-config.js',
      `import * as tf from './custom/custom_tfjs.js';
      const slope = tf.grad((x) => tf.sum(x.square()))(tf.tensor([3]));
      console.log(JSON.stringify([slope.arraySync(), tf.getBackend(), 'loadGraphModel' in tf, 'conv2d' in tf]));`,
    ),
  );
  expect(printed).toEqual([[6], 'cpu', true, false]);
  const {stderr} = await tenon(
    'bundle',
    '--config',
    write('config.json', JSON.stringify({...config, kernels: ['Nope', 'Nada']})),
  );
  expect(stderr).toMatch(/no kernels "Nada", "Nope"/);
});

test.each([
  ['model.predictAsync(x)', true],
  [`model['predictAsync'.trim()](x)`, false],
])('a bundle warms up, and has background runs only if it names them: %s', async (call, hasThem) => {
  const warming = hasThem ? 'model.warmUp([1, 2])' : `model['warmUp'.trim()]([1, 2])`;
  const {code, printed} = await bundled(
    `import * as tf from 'tenonjs'; ${handlerSource}
    const [model, x] = [await tf.loadGraphModel(handler(${JSON.stringify(relu)})), tf.tensor([[-1, 2]])];
    await ${warming};
    console.log(JSON.stringify((await ${call}).arraySync()));`,
    {models: [relu]},
  );
  expect(printed).toEqual([[0, 2]]);
  expect(code.includes('.unref?.()')).toBe(hasThem);
});

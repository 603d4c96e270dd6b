// What backends.test.ts does in a page. Each function takes the name of a backend, and returns what it saw.
import * as tf from 'tenonjs';
import {firstDifference} from '../support/closeness.js';
import {lostEdges} from '../support/crop-edges.js';
import {measure} from './calls.mjs';

export {encodedDifferences} from '../wasm/encoded-weights.js';
export {differences} from './conformance.page.js';
export {recurrentDifferences, runGraph} from './loops.page.js';

const read = async (x: tf.Tensor) => Array.from(await x.data());
const wave = (...shape: number[]) =>
  tf.tensor(
    Float32Array.from({length: shape.reduce((a, b) => a * b)}, (_, at) => Math.sin(at * 1.7)),
    shape,
  );
const messageOf = async (action: () => unknown) => {
  try {
    await action();
    return 'nothing was thrown';
  } catch (error) {
    return (error as Error).message;
  }
};

export async function use(backend: string) {
  tf.env().reset();
  if (!(await tf.setBackend(backend))) throw new Error(`${backend} does not start.`);
}

/** With `asHardware`, both APIs deny that they run in software. */
export async function defaults(asHardware: boolean) {
  if (asHardware) {
    const {getParameter} = WebGL2RenderingContext.prototype;
    WebGL2RenderingContext.prototype.getParameter = function (name: number) {
      const value = getParameter.call(this, name);
      return typeof value === 'string' ? 'A graphics card' : value;
    };
    Object.defineProperty(GPUAdapterInfo.prototype, 'isFallbackAdapter', {value: false});
  }
  const atOnce = [tf.add(1, 2).dataSync()[0], tf.getBackend()];
  await tf.ready();
  return [...atOnce, tf.getBackend()];
}

/** Computations too long or too large for the conformance cases, each compiled as well. */
const LARGE: Record<string, [() => tf.Tensor[], (...inputs: any[]) => tf.Tensor | tf.Tensor[]]> = {
  'a convolution with an epilogue': [
    () => [wave(1, 9, 7, 36), wave(3, 3, 36, 40), wave(40), wave(1, 9, 7, 40)],
    (x, filter, bias, residual) => tf.relu6(tf.conv2d(x, filter, 1, 'same').add(bias).add(residual)),
  ],
  'an epilogue on odd channels': [
    () => [wave(2, 5, 5, 3), wave(3, 3, 3, 1), wave(3)],
    (x, filter, bias) => tf.relu6(tf.depthwiseConv2d(x, filter, 2, 'same').add(bias)),
  ],
  'a strided transposed convolution': [
    () => [wave(1, 5, 4, 4), wave(3, 3, 8, 4)],
    (dy, filter) => tf.conv2dTranspose(dy, filter, [1, 10, 8, 8], 2, 'same'),
  ],
  'batched products': [() => [wave(2, 35, 44), wave(2, 44, 33)], (a, b) => tf.matMul(a, b)],
  'a filter gradient': [
    () => [wave(2, 12, 12, 2), wave(2, 2, 2, 4)],
    (x, filter) =>
      tf.grad((k) =>
        tf
          .conv2d(x, k as tf.Tensor4D, 1, 'same')
          .square()
          .mean(),
      )(filter),
  ],
  'long lanes': [
    () => [wave(3, 1500)],
    (x) => [x.sum(1).add(1), x.argMax(1), x.cumsum(1, true), tf.topk(x, 5).indices, tf.logSoftmax(x)],
  ],
  'a deep product': [
    () => [tf.sign(wave(2, 70001, 3)), tf.sign(wave(5, 70001)), wave(5)],
    (a, b, bias) => tf.matMul(a, b, true, true).add(bias),
  ],
  'long windows': [
    () => [wave(2, 190, 200, 1).add(1)],
    (x) => [
      tf.avgPool(x, [180, 195], [100, 90], 'same'),
      tf.maxPool(x.cumsum(1).mul(x), [180, 195], [7, 4], 'valid'),
    ],
  ],
  'long scatters': [
    () => [tf.range(0, 20000, 1, 'int32').mod(tf.scalar(9001, 'int32')), wave(20000)],
    (ids, x) => [
      tf.unsortedSegmentSum(x, ids.mod(tf.scalar(7, 'int32')), 8),
      tf.tensorScatterUpdate(tf.ones([40]), ids.floorDiv(tf.scalar(300, 'int32')).reshape([-1, 1]), x),
    ],
  ],
  'many operands': [
    () => Array.from({length: 8}, (_, index) => wave(50, 4).mul(index)),
    (...terms) => [tf.addN(terms), tf.concat(terms, 1)],
  ],
  'inputs of one value': [
    () => [tf.fill([20, 8], 3), tf.ones([8, 20])],
    (a, b) => tf.matMul(a, b).add(a.sum()),
  ],
  'a host kernel between shaders': [
    () => [wave(200)],
    (x) => tf.searchSorted(x.abs().cumsum(), x.mul(90)).toFloat().mul(x),
  ],
};

export async function largeDifferences(backend: string) {
  const found: string[] = [];
  for (const [name, [makeInputs, compute]] of Object.entries(LARGE)) {
    const valuesOn = async (where: string, action: typeof compute) => {
      await use(where);
      const outputs = [tf.tidy(() => action(...makeInputs()))].flat();
      return (await Promise.all(outputs.map(read)).finally(() => tf.dispose(outputs))).flat();
    };
    const expected = await valuesOn('cpu', compute);
    const compiled = tf.jit(compute);
    for (const [how, action] of Object.entries({eager: compute, compiled, 'compiled again': compiled})) {
      const difference = firstDifference(await valuesOn(backend, action), expected, 1e-4);
      if (difference) found.push(`${name}, ${how}: ${difference}`);
    }
    compiled.dispose();
  }
  return found;
}

/** The same as a hardware GPU would run them, which is with tiles in workgroup memory. */
export async function largeDifferencesInWorkgroups() {
  const {createBackend} = await import('tenonjs/backend/webgpu/kernels');
  const device = await (await navigator.gpu.requestAdapter())!.requestDevice();
  tf.registerBackend('tiled', () => createBackend(device), 0);
  tf.copyRegisteredKernels('webgpu', 'tiled');
  return largeDifferences('tiled').finally(() => tf.removeBackend('tiled'));
}

export async function extremes() {
  const ints = tf.tile(tf.tensor([2 ** 31 - 1, -(2 ** 31), 2 ** 24 + 1], [3], 'int32'), [100]);
  const floats = tf.tile(tf.tensor([NaN, Infinity, -Infinity]), [100]);
  const results = [tf.sub(ints, tf.scalar(2, 'int32')), tf.neg(floats)];
  return {
    sync: results.map((x) => [...x.dataSync().slice(-3)]),
    async: (await read(tf.reverse(ints))).slice(0, 3),
  };
}

export const cropEdges = (method: string) => lostEdges(tf, method);

/** An embedding's gradient in which each row is used twice, with its count of dispatches. */
export async function embeddingGradient(rows: number, width: number) {
  const ids = tf.tensor1d(Int32Array.from({length: 2 * rows}, (_, at) => at % rows));
  const dy = wave(2 * rows, width);
  const {result, dispatches} = await measure(async () => read(tf.unsortedSegmentSum(dy, ids, rows)));
  const values = await dy.data();
  const expected = values.slice(0, rows * width).map((value, at) => value + values[at + rows * width]);
  return {difference: firstDifference(result, expected, 1e-6), dispatches};
}

/**
 * How WebGL differs from cpu at the ends of the range under a careless compiler: one that reads the smallest literals
 * as 0, and gives `answer` for any comparison with NaN, or between infinities.
 */
export async function differencesUnderFastMath(answer: boolean) {
  const {shaderSource} = WebGL2RenderingContext.prototype;
  const careless = ['lessThan', 'lessThanEqual', 'equal'].map(
    (name) => `bvec4 ${name}Fast(ivec4 a, ivec4 b) { return ${name}(a, b); }
      bvec4 ${name}Fast(vec4 a, vec4 b) {
        ivec4 x = floatBitsToInt(a) & 0x7fffffff, y = floatBitsToInt(b) & 0x7fffffff;
        ivec4 isOdd = ivec4(greaterThan(max(max(x, y), min(x, y) + 1), ivec4(0x7f800000)));
        return bvec4(isOdd * ${Number(answer)} + (1 - isOdd) * ivec4(${name}(a, b)));
      }\n`,
  );
  WebGL2RenderingContext.prototype.shaderSource = function (shader: WebGLShader, source: string) {
    const misread = source
      .replace(/\b[\d.]+e-(3[89]|4\d)\b/g, '0.0')
      .replace(/\b(lessThan|lessThanEqual|equal)\(/g, '$1Fast(')
      .replace('uniform ivec4', `${careless.join('')}$&`);
    shaderSource.call(this, shader, misread);
  };
  const found: string[] = [];
  for (const name of ['log', 'log1p', 'isNaN', 'isInf', 'isFinite', 'relu', 'relu6', 'sign', 'step', 'exp']) {
    const valuesOn = async (backend: string) => {
      await use(backend);
      return read(tf[name](tf.tile([0, -1, 2, 2e-38, 3e38, Infinity, -Infinity, NaN], [20])));
    };
    const difference = firstDifference(await valuesOn('webgl'), await valuesOn('cpu'), 1e-5);
    if (difference) found.push(`${name}: ${difference}`);
  }
  return found;
}

/** How elementwise ops differ from cpu on awkward values, with each operand as a tensor and as a uniform. */
export async function edgeDifferences(backend: string, names: string[]) {
  const edges = [0, 0.5, 1, 2, 3, 7.25, 100, 3e9, 1e30, Infinity, NaN].flatMap((x) => [x, -x]);
  const found: string[] = [];
  for (const name of names) {
    const valuesOn = async (where: string) => {
      await use(where);
      tf.env().set('GPU_HOST_THRESHOLD', 0);
      const y = tf.tidy(() => {
        const [all, scalars] = [tf.tensor(edges), edges.map((edge) => tf.scalar(edge))];
        const pairs = scalars.flatMap((one) => [
          [all, one],
          [one, all],
        ]);
        const calls = [[all, all.reshape([-1, 1])], ...scalars.map((one) => [one, one]), ...pairs];
        return tf.concat(calls.map(([a, b]) => tf[name](a, b).flatten()));
      });
      return read(y).finally(() => y.dispose());
    };
    const difference = firstDifference(await valuesOn(backend), await valuesOn('cpu'), 1e-5);
    if (difference) found.push(`${name}: ${difference}`);
  }
  return found;
}

export async function transfers() {
  const x = wave(30, 20).neg();
  const moving = await measure(() =>
    [tf.zerosLike(x), tf.onesLike(x), tf.fill([600], 2), x.clone(), x.transpose(), x.reverse()].map((y) =>
      y.neg(),
    ),
  );
  const shapes = await measure(() => [
    ...tf
      .concat([tf.tensor(x.shape, [2], 'int32'), tf.ones([1], 'int32')])
      .prod()
      .dataSync(),
  ]);
  const newShapes = await measure(() => [21, 22, 23].map((length) => wave(length, 20).neg()));
  return {
    moved: moving.uploads + moving.downloads,
    size: shapes.result,
    forShapes: shapes.dispatches + shapes.downloads,
    compiled: newShapes.shaders,
  };
}

export async function steadyRuns(runs: number) {
  const [x, filter, bias] = [wave(1, 6, 6, 4), wave(1, 1, 4, 4), wave(4)];
  const compiled = tf.jit((image) =>
    tf.relu(tf.conv2d(tf.relu(tf.conv2d(image, filter, 1, 'same').add(bias)), filter, 1, 'same')),
  );
  const step = () => tf.tidy(() => compiled(x));
  const stepAndRead = () => {
    const y = step();
    return y.data().finally(() => y.dispose());
  };
  for (let round = 0; round < 3; round++) await stepAndRead();
  const {dispatches, shaders, bindGroups, submissions} = await measure(stepAndRead);
  const allocated = () => (tf.memory() as any).numBytesInGPUAllocated;
  const before = allocated();
  for (let round = 0; round < runs; round++) step().dispose();
  await stepAndRead();
  return {dispatches, shaders, bindGroups, submissions, grown: allocated() - before};
}

export async function pixels() {
  const canvas = new OffscreenCanvas(3, 1);
  canvas
    .getContext('2d')!
    .putImageData(
      new ImageData(Uint8ClampedArray.of(1, 2, 3, 255, 200, 100, 50, 255, 9, 8, 7, 255), 3),
      0,
      0,
    );
  const bitmap = await createImageBitmap(canvas);
  const {
    result: [rgb, red],
    uploads,
    downloads,
  } = await measure(() => [tf.browser.fromPixels(canvas), tf.browser.fromPixels(bitmap, 1)]);
  return {
    moved: uploads + downloads,
    rgb: await read(rgb),
    red: await read(red),
    back: [...(await tf.browser.toPixels(rgb)).slice(4, 8)],
  };
}

/** Out through `dataToGPU`, and back in through `tensor`. */
export async function roundTrip() {
  const {tensorRef, buffer, texture, texShape} = tf.range(0, 150).neg().dataToGPU();
  const back = tf.tensor(
    buffer ? {buffer} : {texture, height: texShape![0], width: texShape![1], channels: 'RGBA'},
    [150],
  );
  tensorRef.dispose();
  return read(back);
}

export async function refusals() {
  const before = tf.memory().numTensors;
  const tooLarge = await messageOf(() => tf.tidy(() => tf.add(tf.ones([45000, 1]), tf.ones([45000]))));
  const badIndex = await messageOf(() => tf.tidy(() => tf.gather(wave(200).neg(), [200])));
  return {
    tooLarge,
    badIndex,
    leaked: tf.memory().numTensors - before,
    next: (await read(tf.ones([200]).neg()))[0],
  };
}

export async function withoutFloatExtension() {
  const {getExtension} = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.getExtension = function (name: string) {
    return /float/.test(name) ? null : getExtension.call(this, name);
  };
  await use('webgl');
  const y = tf.fill([200], 1.5).neg();
  return {value: (await read(y))[0], exported: await messageOf(() => y.dataToGPU())};
}

export async function loss() {
  const weights = wave(200);
  const [y, z] = [weights.neg(), weights.abs()];
  const {gl, device} = tf.backend() as any;
  gl?.getExtension('WEBGL_lose_context').loseContext();
  device?.destroy();
  const errors = [
    await messageOf(() => y.data()),
    await messageOf(() => z.dataSync()),
    await messageOf(() => weights.neg()),
  ];
  tf.dispose([y, z]);
  await tf.setBackend('wasm');
  return {errors, afterward: weights.neg().dataSync()[1]};
}

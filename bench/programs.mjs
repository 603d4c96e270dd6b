// What compiled programs cost in memory and in stalls. Each row runs in a process of its own, on one thread.
import {execFileSync} from 'node:child_process';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';
import * as tf from 'tenonjs';
import {describeMachine, median, readOptions, startTable} from './timing.mjs';

const [SIDE, LAYERS] = [2048, 12];
const WEIGHT_BYTES = 4 * SIDE * SIDE * LAYERS;
const options = readOptions({row: {type: 'string'}, folder: {type: 'string'}});

async function resident() {
  for (const _ of [1, 2]) {
    globalThis.gc();
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  return process.memoryUsage().rss;
}

function time(action) {
  const start = performance.now();
  action();
  return performance.now() - start;
}

const dense = (units, count) =>
  tf.sequential({
    layers: Array.from({length: count}, () =>
      tf.layers.dense({units, inputShape: [units], activation: 'relu'}),
    ),
  });

async function atBatchSizes(load) {
  const before = await resident();
  const model = await load();
  for (let run = 0; run < 48; run++) tf.tidy(() => void model.predict(tf.ones([1 + (run >> 2), SIDE])));
  return `${(((await resident()) - before) / WEIGHT_BYTES).toFixed(2)} × the weights`;
}

/** The growth of resident memory, with no turn for the garbage collector's finalizers. */
async function dropping(use) {
  tf.tidy(use);
  const before = await resident();
  for (let count = 0; count < 200; count++) tf.tidy(use);
  return `${((process.memoryUsage().rss - before) / 1e6).toFixed(0)} MB`;
}

const ROWS = {
  'graph model at 12 batch sizes': () =>
    atBatchSizes(() => tf.loadGraphModel(join(options.folder, 'graph.json'))),
  'layers model at 12 batch sizes': () =>
    atBatchSizes(() => tf.loadLayersModel(join(options.folder, 'model.json'))),
  '200 dropped sub-models'() {
    const {inputs, layers} = dense(1024, 2);
    return dropping(() => void tf.model({inputs, outputs: layers[0].output}).predict(tf.ones([1, 1024])));
  },
  '200 dropped jit functions': () =>
    dropping(() => void tf.jit((x) => x.matMul(tf.ones([1024, 1024])))(tf.ones([1, 1024]))),
  '200 models and disposeVariables': () =>
    dropping(() => {
      dense(1024, 1).predict(tf.ones([1, 1024]));
      tf.disposeVariables();
    }),
  'jit over 300 growing shapes'() {
    const w = tf.randomNormal([64, 64]);
    const attend = (x) => x.matMul(w).matMul(x, false, true).softmax().matMul(x).relu().sum();
    const overShapes = (f) =>
      time(() => {
        for (let length = 1; length <= 300; length++) tf.tidy(() => void f(tf.ones([length, 64])));
      });
    overShapes(attend);
    const ratios = [1, 2, 3, 4, 5].map(() => overShapes(tf.jit(attend)) / overShapes(attend));
    return `${ratios[0].toFixed(2)} × eager, then ${median(ratios.slice(1)).toFixed(2)} ×`;
  },
  async 'training a 2000-step LSTM'() {
    const model = tf.sequential({
      layers: [tf.layers.lstm({units: 32, inputShape: [2000, 8]}), tf.layers.dense({units: 1})],
    });
    model.compile({optimizer: 'adam', loss: 'meanSquaredError'});
    const [x, y] = [tf.randomNormal([8, 2000, 8]), tf.randomNormal([8, 1])];
    const times = [];
    for (let step = 0; step < 20; step++) {
      const start = performance.now();
      await model.trainOnBatch(x, y);
      times.push(performance.now() - start);
    }
    const [slowest, steady] = [Math.max(...times), median(times.slice(10))];
    return `slowest step ${(slowest / steady).toFixed(1)} × a steady one of ${steady.toFixed(1)} ms`;
  },
};

/** Saves a layers model, and a graph of the same weights in which a scale follows each product. */
async function writeModels(folder) {
  await dense(SIDE, LAYERS).save(`file://${folder}`);
  const node = [{name: 'y0', op: 'Placeholder', attr: {dtype: {type: 'DT_FLOAT'}}}];
  const weights = [];
  for (let at = 1; at <= LAYERS; at++) {
    weights.push(
      {name: `w${at}`, shape: [SIDE, SIDE], dtype: 'float32'},
      {name: `s${at}`, shape: [SIDE], dtype: 'float32'},
    );
    node.push(
      ...weights.slice(-2).map(({name}) => ({name, op: 'Const'})),
      {name: `p${at}`, op: 'MatMul', input: [`y${at - 1}`, `w${at}`]},
      {name: `y${at}`, op: 'Mul', input: [`p${at}`, `s${at}`]},
    );
  }
  const values = new Float32Array(LAYERS * SIDE * (SIDE + 1)).map(() => Math.random() - 0.5);
  writeFileSync(join(folder, 'graph.bin'), values);
  const graph = {
    format: 'graph-model',
    modelTopology: {node},
    weightsManifest: [{paths: ['graph.bin'], weights}],
  };
  writeFileSync(join(folder, 'graph.json'), JSON.stringify(graph));
}

tf.setThreadsCount(1);
if (options.row) {
  console.log(await ROWS[options.row]());
} else {
  const folder = mkdtempSync(join(tmpdir(), 'tenon-programs-'));
  try {
    await writeModels(folder);
    const print = startTable(`Programs (${describeMachine(1)})`, ['case', 'cost'], 32);
    for (const row of Object.keys(ROWS).filter(options.only)) {
      const args = ['--expose-gc', fileURLToPath(import.meta.url), '--row', row, '--folder', folder];
      print([row, execFileSync(process.execPath, args, {encoding: 'utf8'}).trim()]);
    }
  } finally {
    rmSync(folder, {recursive: true});
  }
}

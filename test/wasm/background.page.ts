// Models that are long enough to be worth a run on the workers. A page uses them too.
import * as tf from 'tenonjs';
import {setThreadsCount} from 'tenonjs/backend/wasm';

const SHAPE = [1, 96, 96, 32];

export const picture = (seed: number) => tf.randomUniform(SHAPE, -1, 1, 'float32', seed + 1);

export function convNet() {
  const layers = [0, 1, 2, 3].map((at) =>
    tf.layers.conv2d({
      filters: 64,
      kernelSize: 3,
      activation: 'tanh',
      ...(at === 0 && {inputShape: SHAPE.slice(1)}),
    }),
  );
  return tf.sequential({layers: [...layers, tf.layers.maxPooling2d({poolSize: 8})]});
}

export async function graphModel() {
  const {artifacts, node, placeholder, wave} = await import('../graph/build.js');
  const conv = (name: string, inputs: string[]) =>
    node(name, 'Conv2D', inputs, {strides: [1, 1, 1, 1], padding: 'SAME'});
  const nodes = [
    placeholder('x', 'float32', SHAPE),
    conv('a', ['x', 'first']),
    node('b', 'Tanh', ['a']),
    conv('c', ['b', 'second']),
    node('d', 'MaxPool', ['c'], {ksize: [1, 8, 8, 1], strides: [1, 8, 8, 1], padding: 'SAME'}),
  ];
  return tf.loadGraphModelSync(artifacts(nodes, {first: wave(3, 3, 32, 128), second: wave(3, 3, 128, 64)}));
}

/** How many other tasks the event loop has run during an action. */
export async function countTurns(action: () => Promise<unknown>) {
  let turns = 0;
  const timer = setInterval(() => turns++);
  await action().finally(() => clearInterval(timer));
  return turns;
}

export async function tryInPage(backend: string) {
  setThreadsCount(2);
  if (!(await tf.setBackend(backend))) throw new Error(`There is no ${backend}.`);
  const model =
    backend === 'wasm'
      ? convNet()
      : tf.sequential({layers: [tf.layers.conv2d({filters: 4, kernelSize: 1, inputShape: SHAPE.slice(1)})]});
  const warmUpTurns = await countTurns(() => model.warmUp());
  let actual: any;
  const x = picture(0);
  const runTurns = await countTurns(async () => {
    for (let round = 0; round < 3; round++) actual = await model.predictAsync(x);
  });
  const [error] = await (model.apply(x) as tf.Tensor).sub(actual).abs().max().data();
  return {warmUpTurns, runTurns, error};
}

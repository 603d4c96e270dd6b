import * as tf from 'tenonjs';
import {afterEach, beforeEach, describe, expect, onTestFinished, test} from 'vitest';
import {artifacts, floats, functionAttr, functionDef, ints, node, placeholder, take, wave} from './build.js';
import {doublingFrames, doublingWhile} from './loops.js';

let before: number;
beforeEach(() => {
  before = tf.memory().numTensors;
  tf.engine().startScope();
});
afterEach(() => {
  tf.engine().endScope();
  expect(tf.memory().numTensors, 'tensors left behind').toBe(before);
});

function load(source: object) {
  const model = tf.loadGraphModelSync(source);
  return Object.assign(model, {[Symbol.dispose]: () => model.dispose()});
}

const weights = {w: floats([1, 2])};

test.each([
  ['a missing node', artifacts([node('y', 'Add', ['w', 'gone:1'])], weights), /'y' reads 'gone:1'/],
  [
    'a missing weight',
    artifacts([node('bias', 'Const'), node('y', 'Add', ['w', 'bias'])], weights),
    /weight 'bias'/,
  ],
  [
    'a cycle',
    artifacts([node('a', 'Add', ['w', 'b']), node('b', 'Neg', ['a']), node('y', 'Neg', ['b'])], weights),
    /cycle through the node 'b'/,
  ],
  ['nothing but a cycle', artifacts([node('a', 'Add', ['w', 'a'])], weights), /cycle through the node 'a'/],
  [
    'two nodes of one name',
    artifacts([node('y', 'Neg', ['w']), node('y', 'Abs', ['w'])], weights),
    /two nodes are named 'y'/,
  ],
  ['a node with no op', artifacts([{name: 'y'}], weights), /'y' needs a name, an op/],
  [
    'a signature of other nodes',
    artifacts([], weights, {signature: {outputs: {y: {name: 'gone:0'}}}}),
    /signature names the node 'gone:0'/,
  ],
  ['no graph', {...artifacts([], weights), modelTopology: {}}, /no graph/],
  [
    'a layers model',
    {...artifacts([], weights), modelTopology: {model_config: {}}},
    /layers model.*loadLayersModel/,
  ],
  [
    'too few bytes',
    {...artifacts([], weights), weightSpecs: [{name: 'w', shape: [1e9], dtype: 'float32'}]},
    /'w'/,
  ],
])('loading %s fails with its name', async (_, source, message) => {
  const error = await tf.loadGraphModel(tf.io.fromMemory(source)).catch((thrown) => thrown);
  expect(error.message).toMatch(/^loadGraphModel: [^\n]*$/);
  expect(error.message).toMatch(message);
  expect(() => tf.loadGraphModelSync(source)).toThrow(message);
});

describe('running', () => {
  const source = artifacts(
    [
      placeholder('x', 'float32', [-1, 2]),
      placeholder('z'),
      node('sum', 'Add', ['x', 'w']),
      node('y', 'Mul', ['sum', 'z']),
    ],
    weights,
  );
  const good = () => ({x: tf.ones([1, 2]), z: tf.scalar(2)});

  test.each([
    ['a wrong name', () => ({...good(), q: tf.scalar(1)}), /no input or node 'q'. Its inputs are: x, z/],
    [
      'a wrong shape',
      () => ({...good(), x: tf.ones([1, 3])}),
      /'x' must have the shape \[-1,2\], but has \[1,3\]/,
    ],
    ['a wrong rank', () => ({...good(), x: tf.ones([2])}), /'x' must have the shape/],
    ['a wrong dtype', () => ({...good(), x: tf.ones([1, 2], 'int32')}), /'x' must be float32, but is int32/],
    ['an array for a tensor', () => ({...good(), x: [[1, 2]]}), /'x' must be a tensor/],
    ['too few inputs', () => tf.ones([1, 2]), /takes 2 inputs \(x, z\), but got 1/],
    ['a missing input', () => ({x: tf.ones([1, 2])}), /no tensor was given for the input 'z'/],
    ['a shape that a node refuses', () => ({...good(), z: tf.ones([3])}), /'y' \(Mul\).*\[1,2\] and \[3\]/],
  ])('with %s fails with its name, and the model still works', async (_, inputs, message) => {
    using model = load(source);
    const given = inputs() as never;
    const count = tf.memory().numTensors;
    expect(() => model.execute(given)).toThrow(message);
    await expect(model.executeAsync(given)).rejects.toThrow(message);
    expect(tf.memory().numTensors).toBe(count);
    expect(take(model.execute(good()))[0].values).toEqual([4, 6]);
  });

  test('an output that is not there is named', () => {
    using model = load(source);
    expect(() => model.execute(good(), 'q')).toThrow(/no output or node 'q'/);
    expect(() => model.execute(good(), ['y', 'sum:3'])).toThrow(/'sum' gave no output 3/);
    using loop = load(doublingFrames);
    expect(() => loop.execute([tf.scalar(1), tf.scalar(1, 'int32')], 'double')).toThrow(/inside a loop/);
  });

  test('lists all unsupported ops, also those of functions, but runs the parts that have none', () => {
    const functions = [functionDef('f', ['a'], [node('b', 'Gamma', ['a'])], ['b:y:0'])];
    using model = load(
      artifacts(
        [node('fine', 'Neg', ['w']), node('a', 'Beta', ['fine']), node('b', 'Alpha', ['a'])],
        weights,
        {functions},
      ),
    );
    expect(() => model.execute([])).toThrow(/not supported: Alpha, Beta, Gamma\..*tenon bundle.*registerOp/);
    expect(take(model.execute([], 'fine'))[0].values).toEqual([-1, -2]);
  });

  const list = node('list', 'TensorListFromTensor', ['w', 'scalar']);
  const array = node('array', 'TensorArrayV3', ['two'], {dtype: 'DT_FLOAT'});
  test.each([
    [[list, node('y', 'TensorListGetItem', ['list', 'two'])], /index 2 is not in a list of 2/],
    [[list, node('y', 'TensorListPushBack', ['list', 'two'])], /are float32, but got int32/],
    [[list, node('y', 'TensorListPushBack', ['list', 'w'])], /shape \[\], but got \[2\]/],
    [[node('y', 'TensorListReserve', ['scalar', 'huge'], {element_dtype: 'DT_FLOAT'})], /not 2000000000/],
    [[list, node('y', 'TensorArraySizeV3', ['list'])], /not the handle of a TensorArray/],
    [[array, node('y', 'TensorArrayReadV3', ['array', 'one'])], /never written/],
    [
      [
        array,
        node('a', 'TensorArrayWriteV3', ['array', 'one', 'w']),
        node('y', 'TensorArrayWriteV3', ['array', 'one', 'w', 'a']),
      ],
      /written already/,
    ],
    [[node('y', 'PartitionedCall', ['w'], {f: functionAttr('gone')})], /no function 'gone'/],
    [
      [node('y', '_FusedMatMul', ['m', 'm', 'w'], {fused_ops: ['BiasAdd', 'Strange']})],
      /BiasAdd, Strange cannot be fused/,
    ],
  ])('a misused node (%#) is named', (nodes, message) => {
    using model = load(
      artifacts(nodes, {
        ...weights,
        m: wave(2, 2),
        scalar: ints([]),
        one: ints(1),
        two: ints(2),
        huge: ints(2e9),
      }),
    );
    expect(() => model.execute([], 'y')).toThrow(new RegExp(`'y'.*${message.source}`));
  });
});

describe('limits', () => {
  test.each([
    ['frames', doublingFrames],
    ['While', doublingWhile()],
  ])('a loop of %s stops at a limit that can be raised, and timers run meanwhile', async (_, source) => {
    using model = load(source);
    const run = (n: number) => [tf.scalar(0), tf.scalar(n, 'int32')];
    const usual = tf.env().get('GRAPH_MAX_LOOP_ITERATIONS');
    onTestFinished(() => tf.env().set('GRAPH_MAX_LOOP_ITERATIONS', usual));
    tf.env().set('GRAPH_MAX_LOOP_ITERATIONS', 10);
    expect(take(model.execute(run(10), 'y'))[0].values).toEqual([0]);
    expect(() => model.execute(run(11), 'y')).toThrow(
      /'loop'.*after 10 iterations.*GRAPH_MAX_LOOP_ITERATIONS/,
    );
    // Only the timer can end this run.
    tf.env().set('GRAPH_MAX_LOOP_ITERATIONS', 1e6);
    setTimeout(() => tf.env().set('GRAPH_MAX_LOOP_ITERATIONS', 5));
    await expect(model.executeAsync(run(2e6), 'y')).rejects.toThrow(/after 5 iterations/);
  });

  test('a function that calls itself for ever is stopped with a short message', () => {
    const call = (input: string) => node('again', 'PartitionedCall', [input], {f: functionAttr('f')});
    using model = load(
      artifacts([call('w')], weights, {
        functions: [functionDef('f', ['a'], [call('a')], ['again:output:0'])],
      }),
    );
    expect(() => model.execute([])).toThrow(/^.{0,200}nested more than 100 deep\.$/);
  });

  test('a chain of 100,000 nodes loads and runs', () => {
    const chain = Array.from({length: 100_000}, (_, index) => ({
      name: `n${index + 1}`,
      op: 'Add',
      input: [`n${index}`, 'one'],
    }));
    using model = load(artifacts([...chain.reverse(), placeholder('n0')], {one: floats(1)}));
    expect(take(model.execute(tf.scalar(0)))[0].values).toEqual([100_000]);
  });
});

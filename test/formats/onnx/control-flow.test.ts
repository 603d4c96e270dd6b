import * as tf from 'tenonjs';
import {expect, onTestFinished, test} from 'vitest';
import {describeBackends} from '../../support/backends.js';
import {
  float,
  floats,
  type Graph,
  longs,
  type Model,
  node,
  onnxFile,
  reference,
  TYPES,
  value,
  wave,
} from './build.js';
import {expectLikePeer} from './comparing.js';
import {runEveryWay} from './running.js';

const COUNTER = {i: {type: 'int64', shape: []}, going: {type: 'bool', shape: []}} as any;

/** Adds the counter, a weight and a captured value to its state, until the sum passes a bound. */
const BODY: Graph = {
  inputs: {...COUNTER, state: {}},
  outputs: {more: {type: 'bool'}, next: {}, row: {shape: [2]}},
  nodes: [
    node('Cast', 'i', 'step', {to: TYPES.float32}),
    node('Sum', 'state step w outer', 'next'),
    node('ReduceSum', 'next', 'total', {keepdims: 0}),
    node('Less', 'total bound', 'more'),
    node('Mul', 'next next', 'row'),
  ],
};

const looping = (inputs: string, count: number): Model => ({
  inputs: {x: {}},
  outputs: ['last', 'rows'],
  weights: {w: floats([1, 2]), bound: floats(60), count: longs(count), yes: value('bool', 1)},
  nodes: [node('Abs', 'x', 'outer'), node('Loop', inputs, 'last rows', {body: BODY})],
});

const branch = (name: string, ...nodes: Graph['nodes']): Graph => ({outputs: {[name]: {}}, nodes});

const MODELS: Record<string, Model> = {
  'a loop that counts': looping('count yes x', 3),
  'a loop that ends by its condition': looping('- yes x', 0),
  'a loop with no condition to start with': looping('count - x', 4),
  'a loop of no steps': looping('count yes x', 0),
  'nested branches that capture values and weights': {
    inputs: {x: {}},
    outputs: ['y'],
    weights: {w: floats([5, 6]), zero: floats(0)},
    nodes: [
      node('ReduceSum', 'x', 'sum', {keepdims: 0}),
      node('Greater', 'sum zero', 'positive'),
      node('If', 'positive', 'y', {
        then_branch: branch('a', node('Mul', 'x w', 'a')),
        else_branch: branch(
          'b',
          node('Not', 'positive', 'negative'),
          node('If', 'negative', 'b', {
            then_branch: {...branch('c', node('Sum', 'x w own sum', 'c')), weights: {own: floats(1)}},
            else_branch: {...branch('c', node('Neg', 'own', 'c')), weights: {own: floats([7, 8])}},
          }),
        ),
      }),
    ],
  },
  'a scan along other axes, and backwards': {
    inputs: {x: {}},
    outputs: ['last', 'rows'],
    weights: {steps: wave(2, 5)},
    nodes: [
      node('Scan', 'x steps', 'last rows', {
        num_scan_inputs: 1,
        scan_input_axes: [-1],
        scan_input_directions: [1],
        scan_output_axes: [1],
        scan_output_directions: [1],
        body: {
          inputs: {state: {}, step: {}},
          outputs: {next: {shape: [2]}, row: {shape: [2]}},
          nodes: [node('Add', 'state step', 'next'), node('Mul', 'next x', 'row')],
        },
      }),
    ],
  },
  sequences: {
    inputs: {x: {}},
    outputs: ['y', 'length', 'picked'],
    weights: {w: floats([3, 4, 5]), first: longs(0), back: longs(-2)},
    nodes: [
      node('SplitToSequence', 'x', 'parts'),
      node('SequenceInsert', 'parts w first', 'longer'),
      node('SequenceErase', 'longer back', 'shorter'),
      node('SequenceMap', 'shorter x', 'mapped', {
        body: {
          inputs: {each: {}, whole: {}},
          outputs: {joined: {}},
          nodes: [node('Concat', 'each whole w', 'joined', {axis: 0})],
        },
      }),
      node('ConcatFromSequence', 'mapped', 'y', {axis: 0}),
      node('SequenceLength', 'longer', 'length'),
      node('SequenceAt', 'longer back', 'picked'),
    ],
  },
  'a sequence that a loop fills': {
    inputs: {x: {}},
    outputs: ['y'],
    weights: {count: longs(3), yes: value('bool', 1)},
    nodes: [
      node('SequenceEmpty', '', 'empty'),
      node('Loop', 'count yes empty', 'full', {
        body: {
          inputs: COUNTER,
          fields: [[11, [[1, 'list']]]],
          outputs: ['more', 'next'],
          nodes: [
            node('Identity', 'going', 'more'),
            node('Pow', 'x i', 'power'),
            node('SequenceInsert', 'list power', 'next'),
          ],
        },
      }),
      node('ConcatFromSequence', 'full', 'y', {axis: -1, new_axis: 1}),
    ],
  },
  'functions that call functions, with attributes and defaults': {
    inputs: {x: {}},
    outputs: ['y'],
    functions: [
      {
        op: 'local.Leak',
        inputs: ['a'],
        outputs: ['b'],
        defaults: {slope: 0.25},
        nodes: [node('LeakyRelu', 'a', 'x', {alpha: reference('slope')}), node('Neg', 'x', 'b')],
      },
      {
        op: 'local.Twice',
        inputs: ['a'],
        outputs: ['b'],
        attrs: ['first'],
        nodes: [node('local.Leak', 'a', 'x', {slope: reference('first')}), node('local.Leak', 'x', 'b')],
      },
    ],
    nodes: [node('local.Twice', 'x', 'b', {first: float(3)}), node('local.Twice', 'b', 'y', {first: 0.5})],
  },
  'nodes in any order, with names that objects have': {
    inputs: {x: {}},
    outputs: ['constructor'],
    nodes: [
      node('Add', '__proto__ 0', 'constructor'),
      node('Neg', '0', '__proto__'),
      node('Constant', '', 'x:0', {value_floats: [0.5, 2.5]}),
      node('Mul', 'x x:0', '0'),
    ],
  },
};

describeBackends('ONNX control flow', () => {
  test.each(Object.keys(MODELS))('%s: as in ONNX Runtime', async (name) => {
    for (const x of [floats([1, -3]), floats([2, 0.5])]) await expectLikePeer(onnxFile(MODELS[name]), {x});
  });
});

test('a loop that never ends is stopped, and leaves no tensor', async () => {
  tf.env().set('GRAPH_MAX_LOOP_ITERATIONS', 20);
  onTestFinished(() => tf.env().set('GRAPH_MAX_LOOP_ITERATIONS', 100_000));
  const model = looping('- - x', 0);
  model.weights.bound = floats(Infinity);
  await expect(runEveryWay(onnxFile(model), {x: floats([1, 2])})).rejects.toThrow(
    'have not ended after 20 iterations',
  );
});

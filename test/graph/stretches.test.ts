import fc from 'fast-check';
import * as tf from 'tenonjs';
import {afterEach, beforeEach, expect, onTestFinished, test, vi} from 'vitest';
import {observePrograms} from '../../src/compiler/compile.js';
import {Tracer} from '../../src/compiler/tracer.js';
import {describeBackends} from '../support/backends.js';
import {artifacts, floats, functionAttr, functionDef, ints, node, placeholder, take} from './build.js';
import {summingWhile} from './loops.js';
import {expectOutputs} from './running.js';

/** A model, with what has been compiled and run for it. */
function watch(source: object) {
  const model = tf.loadGraphModelSync(source);
  const programs: any[] = [];
  const disposals = new Map();
  const ran: any[] = [];
  observePrograms({
    onProgram: (program) => programs.push(program),
    onRun(compiled) {
      if (!disposals.has(compiled)) disposals.set(compiled, vi.spyOn(compiled, 'dispose'));
      ran.push(compiled);
    },
  });
  const labelsOf = ({calls}) => [
    ...new Set(calls.flatMap((call) => [call, ...(call.epilogue ?? [])]).flatMap(({labels}) => labels)),
  ];
  return {
    model,
    programs,
    alive: () => [...disposals.values()].filter((spy) => spy.mock.calls.length === 0).length,
    run: (...inputs: tf.Tensor[]) => take(model.execute(inputs))[0].values,
    /** The nodes of each program that has run since the last call. */
    compiledNodes: () => ran.splice(0).map(({program}) => labelsOf(program)),
    [Symbol.dispose]: () => model.dispose(),
  };
}

beforeEach(() => tf.env().set('COMPILE_AFTER_RUNS', 0));
afterEach(() => observePrograms());

const plain = artifacts([placeholder('x'), node('root', 'Sqrt', ['x']), node('y', 'Add', ['root', 'w'])], {
  w: floats(1),
});
const detections = artifacts(
  [
    placeholder('x'),
    node('positive', 'Greater', ['x', 'zero']),
    node('at', 'Where', ['positive']),
    node('found', 'GatherNd', ['x', 'at']),
    node('y', 'Neg', ['found']),
  ],
  {zero: floats(0)},
);

describeBackends('a compiled graph model', (backend) => {
  test('is compiled once, with its nodes as labels, and not under the flag', () => {
    using watched = watch(plain);
    expect([watched.run(tf.tensor([4])), watched.run(tf.tensor([9]))]).toEqual([[3], [4]]);
    expect(watched.programs).toHaveLength(1);
    expect(watched.compiledNodes()).toEqual([
      ['root', 'y'],
      ['root', 'y'],
    ]);
    tf.env().set('COMPILE', false);
    onTestFinished(() => tf.env().set('COMPILE', true));
    expect(watched.run(tf.tensor([4]))).toEqual([3]);
    expect(watched.compiledNodes()).toEqual([]);
  });

  test('works out shapes while it traces, so they split nothing', () => {
    using watched = watch(
      artifacts(
        [
          placeholder('x'),
          node('shape', 'Shape', ['x']),
          node('turned', 'ReverseV2', ['shape', 'axis']),
          node('z', 'Reshape', ['x', 'turned']),
          node('y', 'Sum', ['z', 'axis']),
        ],
        {axis: ints([0])},
      ),
    );
    expect(
      watched.run(
        tf.tensor([
          [1, 2, 3],
          [4, 5, 6],
        ]),
      ),
    ).toEqual([9, 12]);
    expect(watched.programs).toHaveLength(1);
  });

  test('is split at a dynamic node, and each stretch is compiled when its shapes come again', () => {
    tf.env().set('COMPILE_AFTER_RUNS', 1);
    using watched = watch(detections);
    const step = (x: number[]) => [watched.run(tf.tensor(x)), watched.compiledNodes()];
    const both = [['positive'], ['found', 'y']];
    expect(step([1, -2, 3])).toEqual([[-1, -3], []]);
    expect(step([-1, 5, 6])).toEqual([[-5, -6], both]);
    expect(step([-1, 2, -3])).toEqual([[-2], [['positive']]]);
    expect(step([-1, -1, -1])).toEqual([[], [['positive']]]);
    expect(step([4, -2, -3])).toEqual([[-4], both]);
    expect(watched.programs).toHaveLength(3);
  });

  test('is never run for other values than those it read', () => {
    using watched = watch(
      artifacts(
        [
          placeholder('x'),
          placeholder('from', 'int32'),
          node('begin', 'Add', ['from', 'one']),
          node('part', 'Slice', ['x', 'begin', 'one']),
          node('y', 'Neg', ['part']),
        ],
        {one: ints([1])},
      ),
    );
    for (const from of [0, 0, 1, 0, 1, 1, 2, 0]) {
      expect(watched.run(tf.tensor([5, 6, 7, 8]), tf.tensor([from], [1], 'int32'))).toEqual([-6 - from]);
    }
    expect(watched.compiledNodes().slice(-2)).toEqual([['begin'], ['part', 'y']]);
  });

  test('sees a variable change, a kernel be replaced and the backend be switched', async () => {
    using watched = watch(plain);
    const x = tf.variable(tf.tensor([4]));
    expect(watched.run(x)).toEqual([3]);
    x.assign(tf.tensor([16]));
    expect(watched.run(x)).toEqual([5]);
    const own = tf.getKernel('Sqrt', backend);
    tf.registerKernel({
      kernelName: 'Sqrt',
      backendName: backend,
      kernelFunc: ({inputs}) => tf.neg(inputs.x as tf.Tensor),
    });
    const replaced = [watched.run(x), watched.run(x), watched.run(x)];
    tf.registerKernel(own);
    expect([...replaced, watched.run(x)]).toEqual([[-15], [-15], [-15], [5]]);
    await tf.setBackend(backend === 'cpu' ? 'wasm' : 'cpu');
    expect(watched.run(x)).toEqual([5]);
  });

  test('draws new random numbers on each run', () => {
    using watched = watch(
      artifacts([node('noise', 'RandomUniform', ['shape']), node('y', 'Neg', ['noise'])], {shape: ints([4])}),
    );
    expect(new Set([1, 2, 3].map(() => `${watched.run()}`)).size).toBe(3);
  });

  test('keeps a bounded number of programs, and frees them with the model', () => {
    const watched = watch(plain);
    for (let length = 1; length <= 20; length++) {
      for (const _ of [1, 2]) expect(watched.run(tf.ones([length]))).toEqual(new Array(length).fill(2));
    }
    expect([watched.programs.length, watched.alive()]).toEqual([16, 16]);
    watched.model.dispose();
    expect(watched.alive()).toBe(0);
  });

  test('does not keep compiling when more shapes take turns than it can keep', () => {
    tf.env().set('COMPILE_AFTER_RUNS', 1);
    using watched = watch(plain);
    for (let run = 0; run < 960; run++) watched.run(tf.ones([1 + (run % 24)]));
    expect(watched.programs.length).toBeLessThan(24 + 960 / 64);
  });

  test("compiles a loop's body once, with its weights as constants, though a node reads the counter", () => {
    tf.env().set('COMPILE_AFTER_RUNS', 1);
    using watched = watch(summingWhile());
    for (const _ of [1, 2]) expect(watched.run(tf.ones([1, 40]))).toEqual(Array(40).fill(-1771));
    const compilations = watched.programs.length;
    watched.compiledNodes();
    expect(watched.run(tf.zeros([1, 40]))).toEqual(Array(40).fill(-1770));
    expect(watched.compiledNodes().filter((nodes) => nodes.includes('next'))).toHaveLength(60);
    expect(watched.programs).toHaveLength(compilations);
    const products = watched.programs
      .flatMap(({calls}) => calls)
      .filter(({kernelName}) => kernelName === 'BatchMatMul');
    expect(products.at(-1).inputs.b.constant).toBeDefined();
    watched.model.dispose();
    expect(watched.alive()).toBe(0);
  });

  test('goes on compiling after a function that reads what it has computed', () => {
    const body = [node('at', 'Cast', ['a'], {DstT: 'DT_INT32'}), node('many', 'Tile', ['a', 'at:y:0'])];
    const nodes = [
      placeholder('x'),
      node('call', 'PartitionedCall', ['x'], {f: functionAttr('f')}),
      node('y', 'Neg', ['call']),
    ];
    using watched = watch(
      artifacts(nodes, {}, {functions: [functionDef('f', ['a'], body, ['many:output:0'])]}),
    );
    expect(watched.run(tf.tensor([2]))).toEqual([-2, -2]);
    expect(watched.compiledNodes()).toEqual([[], ['y']]);
  });

  test('shows a fault that only tracing meets', () => {
    using watched = watch(plain);
    const spy = vi.spyOn(Tracer.prototype, 'valueFor').mockImplementationOnce(() => {
      throw new TypeError('a fault of the tracer');
    });
    onTestFinished(() => spy.mockRestore());
    expect(() => watched.run(tf.tensor([4]))).toThrow(/'root'.*a fault of the tracer/);
    expect(watched.run(tf.tensor([4]))).toEqual([3]);
  });

  test('becomes part of a function that is compiled around it', () => {
    using watched = watch(plain);
    const twice = tf.jit((x: tf.Tensor) => tf.mul(watched.model.predict(x) as tf.Tensor, 2));
    expect([4, 9].map((value) => twice(tf.tensor([value])).arraySync())).toEqual([[6], [8]]);
    twice.dispose();
  });

  test('agrees with the interpreter on random graphs and changing inputs', () => {
    // Each makes a vector from two earlier ones. Some change its length by its values, or read a flag.
    const pieces = [
      (y, a) => [node(y, 'Tanh', [a])],
      (y, a, b) => [node(y, 'ConcatV2', [a, b, 'axis'])],
      (y, a, b) => [node(`${y}/sum`, 'Sum', [b, 'axis']), node(y, 'Sub', [a, `${y}/sum`])],
      (y, a) => [
        node(`${y}/is`, 'Greater', [a, 'half']),
        node(`${y}/at`, 'Where', [`${y}/is`]),
        node(y, 'GatherNd', [a, `${y}/at`]),
      ],
      (y, a, b) => [
        node(`${y}/shape`, 'Shape', [b]),
        node(`${y}/sum`, 'Sum', [a, 'axis']),
        node(y, 'Fill', [`${y}/shape`, `${y}/sum`]),
      ],
      (y, a, b) => [
        node(`${y}/a`, 'Switch', [a, 'flag']),
        node(`${y}/b`, 'Switch', [b, 'flag']),
        node(`${y}/neg`, 'Neg', [`${y}/b:1`]),
        node(y, 'Merge', [`${y}/a`, `${y}/neg`]),
      ],
      (y, a) => [
        node(`${y}/flag`, 'Cast', ['flag'], {DstT: 'DT_INT32'}),
        node(`${y}/count`, 'Add', [`${y}/flag`, 'one']),
        node(y, 'Tile', [a, `${y}/count`]),
      ],
    ];
    const graph = fc.array(fc.tuple(fc.nat(pieces.length - 1), fc.nat(), fc.nat()), {
      minLength: 1,
      maxLength: 8,
    });
    const calls = fc.array(fc.tuple(fc.array(fc.nat(2), {minLength: 1, maxLength: 2}), fc.boolean()), {
      minLength: 6,
      maxLength: 6,
    });
    tf.env().set('COMPILE_AFTER_RUNS', 1);
    const property = fc.property(graph, calls, (steps, runs) => {
      const nodes = steps.flatMap(([kind, a, b], index) =>
        pieces[kind](`v${index + 1}`, `v${a % (index + 1)}`, `v${b % (index + 1)}`),
      );
      const model = tf.loadGraphModelSync(
        artifacts([placeholder('v0'), placeholder('flag', 'bool'), ...nodes], {
          axis: ints(0),
          one: ints([1]),
          half: floats(0.55),
        }),
      );
      const fetches = [`v${steps.length}`, `v${steps.length >> 1}`];
      for (const [x, flag] of [...runs, ...runs]) {
        const [interpreted, compiled] = [false, true].map((isCompiled) => {
          tf.env().set('COMPILE', isCompiled);
          return take(model.execute({v0: tf.tensor(x), flag: tf.scalar(flag)}, fetches));
        });
        expectOutputs(compiled, interpreted);
      }
      model.dispose();
    });
    fc.assert(property, {seed: 7, numRuns: 25});
  });
});

// `fixtures/make-attributes.py` has asked TensorFlow for its ops' attributes and for the expected values.
import * as tf from 'tenonjs';
import {expect, onTestFinished, test, vi} from 'vitest';
import {registerExecutors} from '../../src/graph/executor.js';
import * as executors from '../../src/formats/tensorflow/executors/all.js';
import {describeBackends} from '../support/backends.js';
import {artifacts, floats, ints, node, take, wave} from './build.js';
import cases from './fixtures/attribute-cases.json';
import definitions from './fixtures/op-attributes.json';
import {modelOf, OP_CASES, type OpCase, RECORDED, revived} from './op-cases.js';
import {expectOutputs, runEveryWay} from './running.js';
import {STATEFUL_CASES} from './stateful-cases.js';

function run({artifacts, feeds, fetches}) {
  return runEveryWay(artifacts, feeds, fetches);
}

describeBackends('attributes', () => {
  test.each<any>([...cases, ...RECORDED.filter(({expected}) => !expected)])(
    '$op with $attrs does what TensorFlow does (%#)',
    async (given) => {
      const running = run(modelOf({...given, inputs: given.inputs.map(revived)}));
      if (!given.expected) return expect(running).rejects.toThrow(`The node 'y' (${given.op}) failed.`);
      for (const outputs of await running) {
        if (given.op === 'Cast') expect(outputs).toEqual(given.expected.map(revived));
        else expectOutputs(outputs, given.expected.map(revived));
      }
    },
  );

  test.each([
    ['RandomUniform', [ints([4])]],
    ['RandomStandardNormal', [ints([4])]],
    ['TruncatedNormal', [ints([4])]],
    ['RandomUniformInt', [ints([4]), ints(0), ints(1e6)]],
    ['Multinomial', [wave(1, 9), ints(20)]],
  ])('the seeds of %s fix a sequence that goes on from run to run', async (op, inputs) => {
    const draw = (attrs: object) => run(modelOf({op, inputs, attrs}, true));
    const runs = await draw({seed: 1, seed2: 2});
    expect(new Set(runs.map(([{values}]) => `${values}`)).size).toBe(runs.length);
    expect(await draw({seed: 1, seed2: 2})).toEqual(runs);
    expect(await draw({seed: 1, seed2: 3})).not.toEqual(runs);
    expect(await draw({})).not.toEqual(await draw({}));
  });

  test('Multinomial draws each class by its chance', async () => {
    const inputs = [floats([[0, -Infinity, Math.log(3), -Infinity]]), ints(4000)];
    const [[{values}]] = await run(modelOf({op: 'Multinomial', inputs, attrs: {seed: 1}}));
    expect(new Set(values)).toEqual(new Set([0, 2]));
    expect(values.filter(Boolean).length / 4000).toBeCloseTo(0.75, 1);
  });
});

test.each<[string, OpCase]>([
  [
    'bad_indices_policy=IGNORE',
    {op: 'GatherNd', inputs: [wave(2), ints([[0]])], attrs: {bad_indices_policy: 'IGNORE'}},
  ],
  [
    'filter_format=OIHW',
    {
      op: '_FusedConv2D',
      inputs: [wave(1, 1, 1, 1), wave(1, 1, 1, 1)],
      attrs: {padding: 'SAME', filter_format: 'OIHW'},
    },
  ],
  ['Truncate=true', {op: 'Cast', inputs: [wave(2)], attrs: {DstT: 'DT_BFLOAT16', Truncate: true}}],
  ['DstT=UINT32', {op: 'Cast', inputs: [ints([-1])], attrs: {DstT: 'DT_UINT32'}}],
])('%s is an error that names it', async (setting, opCase) => {
  await expect(run(modelOf(opCase))).rejects.toThrow(new RegExp(`'y'.*${setting}`));
});

test('every op refuses an attribute that it does not know', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  for (const opCase of OP_CASES) {
    await expect(run(modelOf({...opCase, attrs: {...opCase.attrs, gain: 7}}))).rejects.toThrow(
      `The node 'y' (${opCase.op}) failed. its attribute gain=7 is not supported.`,
    );
  }
  log.mockRestore();
});

const MODELS = [...OP_CASES.map((opCase) => modelOf(opCase)), ...STATEFUL_CASES];

test("every op takes TensorFlow's defaults when they are written out", async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  const attributes = new Map<string, object>(definitions as any);
  const withDefaults = (_: string, value) => {
    if (!value?.op) return value;
    const defaults = Object.entries(attributes.get(value.op) ?? {}).filter(([, [, given]]) => given);
    return {
      ...value,
      attr: {...Object.fromEntries(defaults.map(([name, [, given]]) => [name, given])), ...value.attr},
    };
  };
  for (const model of MODELS as any[]) {
    const modelTopology = JSON.parse(JSON.stringify(model.artifacts.modelTopology), withDefaults);
    const [outputs] = await run({...model, artifacts: {...model.artifacts, modelTopology}});
    expect(outputs).toHaveLength(model.fetches.length);
  }
  log.mockRestore();
});

test('Print stops after first_n runs', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  await run(modelOf({op: 'Print', inputs: [wave(1), ints([5])], attrs: {first_n: 2}}));
  expect(log.mock.calls).toEqual([['[5]'], ['[5]']]);
  log.mockRestore();
});

test('a list grows to an index past its end only under resize_if_index_out_of_bounds', () => {
  const setPastEnd = (resize_if_index_out_of_bounds: boolean) => {
    const nodes = [
      node('empty', 'EmptyTensorList', ['shape'], {element_dtype: 'DT_FLOAT'}),
      node('list', 'TensorListSetItem', ['empty', 'index', 'item'], {resize_if_index_out_of_bounds}),
      node('y', 'TensorListStack', ['list', 'shape']),
    ];
    const model = tf.loadGraphModelSync(
      artifacts(nodes, {shape: ints([1]), index: ints(2), item: floats([7])}),
    );
    onTestFinished(() => model.dispose());
    return take(model.execute({}));
  };
  expect(setPastEnd(true)).toEqual([floats([[0], [0], [7]])]);
  expect(() => setPastEnd(false)).toThrow('the index 2 is not in a list of 0 tensors');
});

test('executors read on the host only the inputs that they declare', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => undefined);
  const reads = vi.spyOn(tf.Tensor.prototype, 'dataSync');
  const undeclared = new Set<string>();
  const watched = (executor) =>
    Object.assign((inputs, attrs, modelRun, at) => {
      reads.mockClear();
      const result = executor(inputs, attrs, modelRun, at);
      const positions =
        typeof executor.reads === 'function' ? executor.reads(inputs, at) : (executor.reads ?? []);
      const declared = positions.map((position) => inputs[position]);
      if (reads.mock.contexts.some((read) => inputs.includes(read) && !declared.includes(read)))
        undeclared.add(at.op);
      return result;
    }, executor);
  registerExecutors(Object.fromEntries(Object.entries(executors).map(([op, each]) => [op, watched(each)])));
  onTestFinished(() => {
    registerExecutors(executors);
    for (const spy of [log, reads]) spy.mockRestore();
  });
  for (const model of MODELS) await run(model);
  expect([...undeclared]).toEqual([]);
});

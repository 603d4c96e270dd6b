// A deep decoder whose lengths change at every run, beside ONNX Runtime.
import * as tf from 'tenonjs';
import * as ort from 'tenonjs/onnxruntime';
import {afterEach, expect, test, vi} from 'vitest';
import {requirePeer} from '../../peers/index.mjs';
import {observePrograms} from '../../src/compiler/compile.js';
import {Tracer} from '../../src/compiler/tracer.js';
import {Draw} from '../conformance/draw.js';
import {longs, type Node, node, onnxFile, type Value, wave} from '../formats/onnx/build.js';
import {firstDifference} from '../support/closeness.js';

const peer = requirePeer('onnxruntime-node');
const LAYERS = [...Array(24).keys()];
const WIDTH = 16;

/** How a layer picks the `seen` part of its `present` cache, whose `length` is a list of one. `#` is the layer. */
const VIEWS: Record<string, Node[]> = {
  'all of its cache': [node('Identity', 'present#', 'seen#')],
  'the last 12 places': [node('Slice', 'present# minus12 length# one', 'seen#')],
  'the first 12 places': [node('Slice', 'present# zero twelve one', 'seen#')],
  'every other place': [node('Slice', 'present# zero length# one two', 'seen#')],
  'a length that is capped': [
    node('Min', 'length# twelve', 'end#'),
    node('Slice', 'present# zero end# one', 'seen#'),
  ],
  'a length that is rounded up': [
    node('Add', 'length# twelve', 'more#'),
    node('Div', 'more# twelve', 'end#'),
    node('Slice', 'present# zero end# one', 'seen#'),
  ],
  'one place at one length': [
    node('Equal', 'length# twelve', 'is#'),
    node('Where', 'is# one length#', 'end#'),
    node('Slice', 'present# zero end# one', 'seen#'),
  ],
  'its cache times its length': [
    node('Cast', 'length#', 'factor#', {to: 1}),
    node('Mul', 'present# factor#', 'seen#'),
  ],
};

function decoder(view: Node[]) {
  const layer = [
    node('MatMul', 'x# k#', 'key#'),
    node('Concat', 'past# key#', 'present#', {axis: 1}),
    node('Shape', 'present#', 'shape#'),
    node('Gather', 'shape# one', 'length#'),
    ...view,
    node('Transpose', 'seen#', 'keys#', {perm: [0, 2, 1]}),
    node('MatMul', 'x# keys#', 'scores#'),
    node('Softmax', 'scores#', 'shares#'),
    node('MatMul', 'shares# seen#', 'mixed#'),
    node('Tanh', 'mixed#', 'bounded#'),
    node('Shape', 'x#', 'whole#'),
    node('Reshape', 'bounded# whole#', 'rows#'),
    node('MatMul', 'rows# v#', 'change#'),
    node('Add', 'x# change#', 'x+'),
  ];
  const matrix = (seed: number): Value => ({
    ...wave(WIDTH, WIDTH),
    values: Array.from({length: WIDTH ** 2}, (_, at) => Math.sin(seed + at * at) / 40),
  });
  const named = (names: string[], at: number) =>
    names.map((name) => name.replace('#', `${at}`).replace('+', `${at + 1}`));
  return onnxFile({
    inputs: Object.fromEntries(['x0', ...LAYERS.map((at) => `past${at}`)].map((name) => [name, {}])),
    outputs: Object.fromEntries(
      [`x${LAYERS.length}`, ...LAYERS.map((at) => `present${at}`)].map((name) => [name, {}]),
    ),
    weights: {
      ...Object.fromEntries(
        Object.entries({zero: 0, one: 1, two: 2, twelve: 12, minus12: -12}).map(([name, n]) => [
          name,
          longs([n]),
        ]),
      ),
      ...Object.fromEntries(
        LAYERS.flatMap((at) => [
          [`k${at}`, matrix(at)],
          [`v${at}`, matrix(at + 0.5)],
        ]),
      ),
    },
    nodes: LAYERS.flatMap((at) =>
      layer.map((each) => ({...each, inputs: named(each.inputs, at), outputs: named(each.outputs, at)})),
    ),
  });
}

/** The outputs of each run, which are fed to the next and not read. `visit` may read or change them. */
async function decode(
  {InferenceSession, Tensor},
  file: Uint8Array,
  lengths: number[],
  visit?: (outputs: any[], step: number) => void,
) {
  const session = await InferenceSession.create(file, {
    logSeverityLevel: 4,
    graphOptimizationLevel: 'disabled',
  });
  const tensorOf = (length: number) =>
    new Tensor('float32', wave(2, length, WIDTH).values, [2, length, WIDTH]);
  const runs = [];
  for (const length of lengths) {
    const past = LAYERS.map((at) => [`past${at}`, runs.at(-1)?.[at + 1] ?? tensorOf(0)]);
    const outputs = await session.run({x0: tensorOf(length), ...Object.fromEntries(past)});
    runs.push(session.outputNames.map((name) => outputs[name]));
    visit?.(runs.at(-1), runs.length);
  }
  await session.release();
  return runs;
}

async function expectLikePeer(...args: [Uint8Array, number[], Parameters<typeof decode>[3]?]) {
  const {numDataBuffers} = tf.memory();
  const [expected, actual] = [await decode(peer, ...args), await decode(ort, ...args)];
  expect(tf.memory().numDataBuffers).toBeLessThanOrEqual(numDataBuffers);
  expected.forEach((outputs, step) =>
    outputs.forEach(({dims, data}, at) => {
      const where = `step ${step}, output ${at}`;
      expect(actual[step][at].dims, where).toEqual(dims);
      expect(firstDifference(actual[step][at].data, data, 1e-4), where).toBeUndefined();
    }),
  );
}

const steps = (count: number) => [2, ...new Array(count).fill(1)];

afterEach(() => {
  observePrograms();
  vi.restoreAllMocks();
});

test.each(Object.keys(VIEWS))(
  'a decoder that sees %s gives the right outputs at every length',
  async (name) => {
    const draw = new Draw(name);
    await expectLikePeer(decoder(VIEWS[name]), [
      ...steps(26),
      ...Array.from({length: 6}, () => draw.int(1, 4)),
    ]);
  },
);

test('once a cache has grown a few times, a step traces nothing, compiles nothing and leaves the caches in the engine', async () => {
  await tf.ready();
  const spies = [
    vi.spyOn(Tracer.prototype, 'valueFor'),
    vi.spyOn(tf.backend(), 'readSync'),
    vi.fn(),
    vi.fn(),
  ];
  observePrograms({onProgram: spies[2] as never, onRun: spies[3] as never});
  let counts: number[];
  await decode(ort, decoder(VIEWS['all of its cache']), steps(40), (_, step) => {
    if (step === 10) spies.forEach((spy) => spy.mockClear());
    counts = spies.map(({mock}) => mock.calls.length);
  });
  const [traced, read, compiled, drafts] = counts;
  expect([traced, compiled]).toEqual([0, 0]);
  expect(read).toBe(31);
  expect(drafts).toBeGreaterThan(30 * LAYERS.length);
});

test('a cache that is changed between runs is fed as changed, and earlier ones stay as they were', () =>
  expectLikePeer(decoder(VIEWS['all of its cache']), steps(14), (outputs, step) => {
    if (step % 5 === 0) outputs[3].data.fill(0.25, 3, 20);
  }));

import fc from 'fast-check';
import * as tf from 'tenonjs';
import * as data from 'tenonjs/data';
import {expect, it} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';

const tfjs = await loadTfjs();
const upTo = (count: number) => [...Array(count).keys()];
const plain = (elements) =>
  JSON.parse(JSON.stringify(elements, (_, x) => (x?.dataId ? {[x.dtype]: x.arraySync()} : x)));

/** Scalars 0, 1, 2…, each made when it is asked for. */
const scalars = (count = Infinity) =>
  data.generator(function* () {
    for (let value = 0; value < count; value++) yield tf.scalar(value);
  });

async function expectNoLeak(action: () => Promise<unknown>) {
  const before = tf.memory().numTensors;
  await action();
  expect(tf.memory().numTensors).toBe(before);
}

const transformations = {
  map: (set, n) => set.map((x) => x + n),
  mapAsync: (set, n) => set.mapAsync(async (x) => x * n),
  filter: (set, n) => set.filter((x) => x % (n + 1) !== 1),
  skip: (set, n) => set.skip(n - 1),
  take: (set, n) => set.take(2 * n),
  repeat: (set, n) => set.repeat(n % 3),
  shuffle: (set, n) => set.shuffle(n * n, `seed ${n}`),
  prefetch: (set, n) => set.prefetch(n),
  concatenate: (set, n, {array}) => set.concatenate(array(upTo(n))),
  zip: (set, n, {array, zip}) => zip({a: set, b: [array(upTo(3 * n))]}).map(({a, b}) => a - b[0]),
};

it("gives TensorFlow.js's elements, in its order, through any chain of transformations", async () => {
  const step = fc.tuple(fc.constantFrom(...Object.keys(transformations)), fc.integer({min: 1, max: 7}));
  const holds = fc.asyncProperty(
    fc.array(step, {maxLength: 5}),
    fc.integer({min: 1, max: 4}),
    fc.boolean(),
    async (steps, batch, keepsRest) => {
      const [ours, theirs] = [data, tfjs.data].map((lib) =>
        steps
          .reduce((set, [name, n]) => transformations[name](set, n, lib), lib.array(upTo(12)))
          .batch(batch, keepsRest),
      );
      const elements = await ours.toArray();
      expect(plain(elements)).toEqual(plain(await theirs.toArray()));
      expect([null, elements.length]).toContain(ours.size);
      expect(plain(await ours.toArrayForTest())).toEqual(plain(await theirs.toArray()));
    },
  );
  await fc.assert(holds, {seed: 1, numRuns: 150});
});

it('batches nested elements as TensorFlow.js does', async () => {
  const element = (lib, n) => ({
    xs: {a: n, b: [[n], [2]], c: `${n}`, d: n > 0, e: Int32Array.of(n, 1)},
    ys: lib.tensor([n, n]),
  });
  const [ours, theirs] = await Promise.all(
    [
      [tf, data],
      [tfjs, tfjs.data],
    ].map(([lib, {array}]) =>
      array(upTo(3).map((n) => element(lib, n)))
        .batch(2)
        .toArray(),
    ),
  );
  expect(plain(ours)).toEqual(plain(theirs));
});

it('batches a list of tensors as a list', async () => {
  const batches = await data
    .zip([scalars(2), scalars(3)])
    .batch(2)
    .toArray();
  expect(plain(batches)).toEqual([[{float32: [0, 1]}, {float32: [0, 1]}]]);
});

it.each([
  [[{a: 1}, {a: undefined}], "batch: in 'element.a', a value is missing"],
  [[{xs: {a: 1}}, {xs: {a: 'NA'}}], "batch: in 'element.xs.a', the text 'NA' stands among numbers"],
  [[[1, 2], [3]], "batch: in 'element', the nested arrays are not all of shape [2,2]"],
])('refuses to batch %j', (elements, message) =>
  expect(data.array<any>(elements).batch(2).toArray()).rejects.toThrow(message),
);

it('keeps one order when told not to reshuffle', async () => {
  const set = data.array(upTo(20)).shuffle(20, undefined, false);
  expect(await set.toArray()).toEqual(await set.toArray());
  expect(await set.toArray()).not.toEqual(upTo(20));
});

it('ends the endless repeat of an empty dataset', async () =>
  expect(await scalars(0).repeat().toArray()).toEqual([]));

it('streams an endless dataset in a bounded number of tensors, and frees what it read ahead', () =>
  expectNoLeak(async () => {
    const before = tf.memory().numTensors;
    let most = 0;
    const set = scalars()
      .map((x) => x.add(1).square())
      .filter((x) => x.greater(4).arraySync() === 1)
      .skip(3)
      .shuffle(10)
      .batch(4)
      .prefetch(2)
      .take(200);
    await set.forEachAsync(() => (most = Math.max(most, tf.memory().numTensors - before)));
    expect(most).toBeLessThan(20);
  }));

it('frees the elements that are dropped at the end', () =>
  expectNoLeak(() =>
    data
      .zip([scalars(7), scalars(9).shuffle(5)])
      .batch(3, false)
      .forEachAsync(() => undefined),
  ));

it('frees everything when a transformation fails, and passes its error on', () =>
  expectNoLeak(async () => {
    const failing = scalars()
      .prefetch(3)
      .map((x) => (x.arraySync() === 7 ? x.reshape([2]) : x));
    await expect(failing.batch(3).prefetch(2).toArray()).rejects.toThrow('cannot take the shape [2]');
  }));

it('ends a generator when a loop breaks', async () => {
  let hasEnded = false;
  const set = data.generator(async function* () {
    try {
      yield* upTo(9);
    } finally {
      hasEnded = true;
    }
  });
  for await (const value of set.map((x) => x + 1)) if (value === 2) break;
  expect(hasEnded).toBe(true);
});

it("leaves an array's own tensors and objects alone", async () => {
  const items = [{x: tf.scalar(1), count: 0}];
  await expectNoLeak(() =>
    data
      .array(items)
      .map((item) => ++item.count)
      .repeat(2)
      .toArray(),
  );
  expect(plain(items)).toEqual([{x: {float32: 1}, count: 0}]);
});

it('overlaps the waits of prefetched elements, and keeps their order', async () => {
  let [waiting, most] = [0, 0];
  const slow = async (x: number) => {
    most = Math.max(most, ++waiting);
    await new Promise((resolve) => setTimeout(resolve, 6 - x));
    waiting--;
    return x;
  };
  expect(await data.array(upTo(6)).mapAsync(slow).prefetch(3).toArray()).toEqual(upTo(6));
  expect(most).toBe(3);
});

it("columnMajorBatch joins values with the caller's function", async () => {
  const rows = await tf.data.array([1, 2, 3].map((value) => ({pair: [value, -value]}))).iterator();
  const join = (values: unknown[]) => ({value: values.join(), recurse: typeof values[0] === 'object'});
  expect(await rows.columnMajorBatch(2, true, join).toArray()).toEqual([
    {pair: ['1,2', '-1,-2']},
    {pair: ['3', '-3']},
  ]);
});

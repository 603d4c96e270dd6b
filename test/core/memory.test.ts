import * as tf from 'tenonjs';
import {expect, it, vi} from 'vitest';
import {describeBackends} from '../support/backends.js';

/** How tensors, buffers and bytes change while a function runs. */
function growth(action: () => unknown) {
  const before = tf.memory();
  action();
  const after = tf.memory();
  return (['numTensors', 'numDataBuffers', 'numBytes'] as const).map((name) => after[name] - before[name]);
}

describeBackends('clone', () => {
  it('shares the buffer, which the last of the two frees', () => {
    const x = tf.tensor1d([1, 2, 3]);
    let y;
    expect(growth(() => (y = tf.clone(x)))).toEqual([1, 0, 12]);
    expect(growth(() => x.dispose())).toEqual([-1, 0, -12]);
    expect(growth(() => y.dispose())).toEqual([-1, -1, -12]);
  });

  it.each([0, 1])('leaves the other valid when tensor %i is disposed', (gone) => {
    for (const x of [
      tf.tensor([1.5, 2]),
      tf.tensor([true, false]),
      tf.tensor(['a', 'é']),
      tf.complex([1], [2]),
    ]) {
      const expected = x.dataSync();
      const pair = [x, x.clone()];
      pair[gone].dispose();
      tf.fill([2], 7);
      expect(pair[1 - gone].dataSync()).toEqual(expected);
    }
  });
});

describeBackends('zerosLike and onesLike', (backend) => {
  it('never read their input, not even to move it here', async () => {
    await tf.setBackend(backend === 'cpu' ? 'wasm' : 'cpu');
    const x = tf.tensor1d([NaN, 5], 'float32');
    const reads = [vi.spyOn(tf.backend(), 'readSync'), vi.spyOn(tf.backend(), 'read')];
    await tf.setBackend(backend);
    expect([tf.zerosLike(x).arraySync(), tf.onesLike(x).arraySync()]).toEqual([
      [0, 0],
      [1, 1],
    ]);
    for (const read of reads) expect(read).not.toHaveBeenCalled();
    vi.restoreAllMocks();
  });

  it('clear memory that another tensor has used', () => {
    const x = tf.ones([5000]);
    for (let round = 0; round < 3; round++) {
      tf.fill([5000], 9).dispose();
      expect(tf.tidy(() => tf.zerosLike(x).dataSync().some(Boolean))).toBe(false);
    }
  });
});

describeBackends('scopes', () => {
  it('dispose what is neither returned nor kept, at any depth of the result', () => {
    let [temporary, kept]: tf.Tensor[] = [];
    const result = tf.tidy(() => {
      temporary = tf.tidy(() => tf.scalar(1));
      kept = tf.keep(tf.scalar(2));
      return {list: [{sum: tf.add(temporary, kept)}]};
    });
    expect([temporary.isDisposed, kept.isDisposed, result.list[0].sum.arraySync()]).toEqual([true, false, 3]);
    kept.dispose();
  });

  it('clean up after an error, and leave variables alone', () => {
    const failing = () => tf.tidy(() => tf.add(tf.ones([2]), tf.ones([3])));
    expect(growth(() => expect(failing).toThrow('add:'))).toEqual([0, 0, 0]);
    expect(growth(() => tf.tidy(() => void tf.variable(tf.ones([2]))))).toEqual([1, 1, 8]);
  });

  it('end with a block, for `using`', () => {
    let seen;
    {
      using x = tf.tensor1d([1, 2]);
      seen = x;
      expect(x.isDisposed).toBe(false);
    }
    expect(seen.isDisposed).toBe(true);
  });
});

describeBackends('a tensor', () => {
  it('counts its bytes by dtype, once however often it is disposed', () => {
    expect(growth(() => tf.tensor([true, false, true]))).toEqual([1, 1, 3]);
    expect(growth(() => tf.tensor(['día']))).toEqual([1, 1, 4]);
    const x = tf.ones([2], 'int32');
    expect(growth(() => tf.dispose([x, x, {x}]))).toEqual([-1, -1, -8]);
  });

  it('shares no memory with the arrays that go in and come out', () => {
    const given = Float32Array.of(1, 2);
    const x = tf.tensor(given);
    const taken = x.dataSync();
    given[0] = taken[1] = 9;
    expect(x.arraySync()).toEqual([1, 2]);
  });
});

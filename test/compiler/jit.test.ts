import * as tf from 'tenonjs';
import {afterEach, expect, test, vi} from 'vitest';
import {BACKENDS, describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

describeBackends('jit', (backend) => {
  const made: {dispose(): void}[] = [];
  /** The compiled function, with a count of the times that its JavaScript ran. */
  function jit(fn, options?: tf.JitOptions) {
    const spy = vi.fn(fn);
    const jitted = tf.jit(spy, options) as any;
    made.push(jitted);
    return Object.assign(jitted, {runs: () => spy.mock.calls.length});
  }
  afterEach(() => made.splice(0).forEach((jitted) => jitted.dispose()));

  test('runs the function once for each shape, dtype and other argument', () => {
    const f = jit(({x}, factor) => ({scaled: [tf.mul(x, factor)], factor}));
    expect(f({x: tf.tensor([1, 2])}, 2).scaled[0].arraySync()).toEqual([2, 4]);
    const again = f({x: tf.tensor([3, 4])}, 2);
    expect([again.scaled[0].arraySync(), again.factor, f.runs()]).toEqual([[6, 8], 2, 1]);
    expect(f({x: tf.tensor([3, 4])}, 3).scaled[0].arraySync()).toEqual([9, 12]);
    expect(f({x: tf.tensor([[3], [4]])}, 3).scaled[0].arraySync()).toEqual([[9], [12]]);
    expect(f({x: tf.tensor([1, 2], [2], 'int32')}, 2).scaled[0].arraySync()).toEqual([2, 4]);
    expect(f.runs()).toBe(4);
  });

  test('gives new tensors for results that are inputs, constants or the same', () => {
    const f = jit((x) => [x, tf.scalar(7), ...Array(2).fill(tf.neg(x)), x.reshape([1, 1])]);
    const x = tf.tensor([1]);
    tf.dispose(f(x));
    const results = f(x);
    results[2].dispose();
    f(tf.tensor([5]));
    expect([0, 1, 3, 4].map((at) => results[at].arraySync())).toEqual([[1], 7, [-1], [[1]]]);
  });

  test('takes a tensor that is given twice, or also captured, for one', () => {
    const slopes = (a, b) => tf.grads((p, q) => tf.mul(p, tf.square(q)))([a, b]);
    const [x, y] = [tf.scalar(2), tf.scalar(2)];
    const f = jit(slopes);
    const g = jit((a) => slopes(a, x));
    const read = (results) => results.map((result) => result.arraySync());
    for (const _ of [1, 2]) {
      expect([read(f(x, y)), read(g(y))]).toEqual(Array(2).fill([4, 8]));
      expect([read(f(x, x)), read(g(x))]).toEqual(Array(2).fill([12, 12]));
    }
  });

  test('trains: takes gradients and assigns variables', () => {
    const w = tf.variable(tf.scalar(0));
    const step = jit((x) => {
      const {value, grads} = tf.variableGrads(() => tf.square(tf.sub(w, x)) as tf.Scalar);
      w.assign(tf.sub(w, tf.mul(grads[w.name], 0.25)));
      return value;
    });
    expect([8, 8, 8].map((x) => step(tf.scalar(x)).arraySync())).toEqual([64, 16, 4]);
    expect([w.arraySync(), step.runs()]).toEqual([7, 1]);
  });

  test('an optimizer makes its slots while traced, and follows the eager one', () => {
    const train = (wrap) => {
      const w = tf.variable(tf.tensor([1, -2]));
      const optimizer = tf.train.adam(0.1);
      const step = wrap((x) => optimizer.minimize(() => tf.sum(tf.square(tf.mul(w, x))), false, [w]));
      for (let count = 1; count < 5; count++) step(tf.scalar(count));
      optimizer.dispose();
      return w.dataSync();
    };
    expectClose(
      train(jit),
      train((fn) => fn),
    );
  });

  test('swaps variables, and assigns constants', () => {
    const [a, b, c] = [1, 2, 3].map((value) => tf.variable(tf.scalar(value)));
    const swap = jit(() => {
      const old = a.clone();
      a.assign(b);
      b.assign(old);
      c.assign(tf.scalar(9));
    });
    for (const _ of [1, 2, 3]) {
      c.assign(tf.scalar(0));
      swap();
    }
    expect([a, b, c].map((each) => each.arraySync())).toEqual([2, 1, 9]);
  });

  test('a variable that lives only inside the function starts anew on each call', () => {
    const f = jit((x) => {
      const sum = tf.variable(tf.scalar(1));
      sum.assign(tf.add(sum, x));
      const result = sum.clone();
      sum.dispose();
      return result;
    });
    expect([1, 5].map((x) => f(tf.scalar(x)).arraySync())).toEqual([2, 6]);
  });

  test.each([false, true])('sees a changed variable (freezeVariables: %s)', (freezeVariables) => {
    const w = tf.variable(tf.tensor([[1]]));
    const f = jit((x) => tf.mul(tf.matMul(x, w), 2), {freezeVariables});
    for (let value = 1; value < 6; value++) {
      w.assign(tf.tensor([[value]]));
      expect(f(tf.tensor([[1]])).arraySync()).toEqual([[2 * value]]);
    }
    expect(f.runs()).toBe(freezeVariables ? 2 : 1);
    for (let call = 0; call < 40; call++) f(tf.tensor([[1]]));
    expect(f.runs()).toBe(freezeVariables ? 3 : 1);
    w.assign(tf.tensor([[-1]]));
    expect(f(tf.tensor([[1]])).arraySync()).toEqual([[-2]]);
  });

  test('sees a variable become trainable', () => {
    const [a, b] = [tf.variable(tf.scalar(1), true, 'a'), tf.variable(tf.scalar(2), false, 'b')];
    const f = jit(() => tf.variableGrads(() => tf.mul(a, b) as tf.Scalar).grads);
    expect(Object.keys(f())).toEqual(['a']);
    b.trainable = true;
    expect(Object.keys(f())).toEqual(['a', 'b']);
  });

  test('traces again when a captured tensor is disposed', () => {
    let offset = tf.scalar(1);
    const f = jit((x) => tf.add(x, offset));
    f(tf.scalar(0));
    offset.dispose();
    expect(() => f(tf.scalar(0))).toThrow(/disposed/);
    offset = tf.scalar(2);
    expect(f(tf.scalar(0)).arraySync()).toBe(2);
  });

  test('runs an overridden kernel on each call, and compiles again once it is restored', () => {
    const f = jit((x) => tf.relu(tf.add(x, 1)));
    const call = () => f(tf.scalar(-3)).arraySync();
    expect(call()).toBe(0);
    const original = tf.getKernel('Relu', backend);
    const kernelFunc = vi.fn(({inputs}) => tf.abs(inputs.x));
    tf.registerKernel({...original, kernelFunc});
    try {
      expect([call(), call(), kernelFunc.mock.calls.length]).toEqual([2, 2, 2]);
    } finally {
      tf.registerKernel(original);
    }
    const before = f.runs();
    expect([call(), call(), f.runs() - before]).toEqual([0, 0, 1]);
  });

  test.each(BACKENDS.filter((other) => other !== backend))(
    'follows a change of backend to %s',
    async (other) => {
      const w = tf.variable(tf.scalar(2));
      const f = jit((x) => tf.mul(x, w));
      const x = tf.scalar(3);
      f(x);
      await tf.setBackend(other);
      expect([f(x).arraySync(), f.runs()]).toEqual([6, 2]);
    },
  );

  test('random ops draw anew on each run, and two alike are not merged', () => {
    const f = jit((x) => [tf.randomUniform([20]), tf.randomUniform([20]), tf.dropout(x, 0.5)]);
    const draws = [...f(tf.ones([60])), ...f(tf.ones([60]))].map((tensor) => `${tensor.dataSync()}`);
    expect([new Set(draws).size, f.runs()]).toEqual([6, 1]);
  });

  test('reading a traced value or a variable is an error that says why, and changes nothing', () => {
    const w = tf.variable(tf.scalar(1));
    const x = tf.scalar(5);
    const {numTensors, numDataBuffers} = tf.memory();
    const f = jit(() => {
      w.assign(tf.add(w, 1));
      return tf.add(x, w).dataSync();
    });
    expect(f).toThrow(/traced tensor cannot be read: the function runs once/);
    expect(jit(() => w.dataSync())).toThrow(/cannot be read/);
    expect(jit((y) => y.variable()).bind(null, x)).toThrow(/variable cannot start from a traced tensor/);
    expect(w.arraySync()).toBe(1);
    expect(tf.memory()).toMatchObject({numTensors, numDataBuffers});
  });

  test('with eagerOnRead, a function that reads runs eagerly', () => {
    const f = jit((x) => tf.scalar(x.dataSync()[0] + 1), {eagerOnRead: true});
    expect([1, 2].map((x) => f(tf.scalar(x)).arraySync())).toEqual([2, 3]);
  });

  test('a traced tensor that escapes has no values', () => {
    let escaped;
    jit((x) => void (escaped = tf.keep(tf.neg(x))))(tf.scalar(1));
    expect(() => tf.abs(escaped)).toThrow(/made while a function was traced/);
    escaped.dispose();
  });

  test('a kernel whose shapes depend on values makes the function run eagerly', () => {
    const f = jit((x) => tf.unique(x).values);
    expect(
      [
        [1, 1],
        [1, 2],
      ].map((x) => f(tf.tensor(x)).arraySync()),
    ).toEqual([[1], [1, 2]]);
  });

  test('takes strings, complex numbers and empty tensors', () => {
    const f = jit((text, x) => [tf.reverse(text), tf.imag(tf.mul(tf.complex(x, x), tf.complex(x, x)))]);
    expect(f(tf.tensor(['a', 'b']), tf.tensor([3])).map((y) => y.arraySync())).toEqual([['b', 'a'], [18]]);
    const g = jit((x) => [tf.sum(tf.exp(tf.transpose(x)), 1), tf.concat([x, tf.ones([1, 2])])]);
    expect(g(tf.zeros([0, 2])).map((y) => y.arraySync())).toEqual([[0, 0], [[1, 1]]]);
  });

  test('can be differentiated, and called inside another', () => {
    const cube = jit((x) => tf.mul(x, tf.square(x)));
    cube(tf.scalar(1));
    expect(tf.grad(cube)(tf.scalar(2)).arraySync()).toBe(12);
    const outer = jit((x) => tf.add(cube(x), 1));
    expect([2, 3].map((x) => outer(tf.scalar(x)).arraySync())).toEqual([9, 28]);
  });

  test('holds no counted tensor, keeps few programs, and frees them when disposed', () => {
    const before = tf.memory();
    const f = jit((x) => [tf.matMul(x, tf.ones([2, 2])), tf.ones([3])]);
    const runOn = (rows: number) => tf.tidy(() => void f(tf.ones([rows, 2])));
    for (let rows = 1; rows <= 20; rows++) runOn(rows);
    const {numDataBuffers} = tf.memory();
    for (let rows = 21; rows <= 25; rows++) runOn(rows);
    expect(tf.memory()).toMatchObject({numTensors: before.numTensors, numDataBuffers});
    f.dispose();
    expect(tf.memory().numDataBuffers).toBe(before.numDataBuffers);
  });

  test('the flag COMPILE turns it off', () => {
    const f = jit((x) => tf.neg(x));
    tf.env().set('COMPILE', false);
    try {
      [1, 2].forEach((x) => f(tf.scalar(x)));
    } finally {
      tf.env().set('COMPILE', true);
    }
    expect(f.runs()).toBe(2);
  });

  test('refuses what is no function, or is async', () => {
    expect(() => tf.jit(3 as never)).toThrow(/needs a function/);
    expect(jit(async () => 1)).toThrow(/cannot be async/);
  });
});

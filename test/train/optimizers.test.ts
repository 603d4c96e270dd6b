import * as tf from 'tenonjs';
import {afterEach, expect, it} from 'vitest';
import {loadTfjs} from '../../peers/index.mjs';
import {describeBackends} from '../support/backends.js';
import {expectClose} from '../support/closeness.js';

const tfjs = await loadTfjs();
afterEach(() => tfjs.disposeVariables());

const settings: [string, ...unknown[]][] = [
  ['sgd', 0.1],
  ['momentum', 0.1, 0.5],
  ['momentum', 0.1, 0.5, true],
  ['adagrad', 0.1],
  ['adadelta', 0.1],
  ['adam', 0.1],
  ['adamax', 0.1, 0.8, 0.9, 1e-3, 0.5],
  ['rmsprop', 0.1],
  ['rmsprop', 0.1, 0.8, 0.3, null, true],
];

/** Two variables, and a cost that depends on both. */
function problem(lib, prefix: string) {
  const [x, y] = [[1, -2, 3], [0.5]].map((values, index) =>
    lib.variable(lib.tensor(values), true, prefix + index),
  );
  return {
    cost: () => x.square().mul(y).add(y.exp()).sum(),
    variables: [x, y],
    values: () => [...x.dataSync(), ...y.dataSync()],
  };
}

function descend(optimizer, {cost, variables}, steps: number) {
  for (let step = 0; step < steps; step++) optimizer.minimize(cost, false, variables);
}

describeBackends('optimizers', () => {
  it.each(settings)('%s takes the steps of TensorFlow.js (%#)', async (name, ...args) => {
    const [ours, theirs] = [tf, tfjs].map((lib) => ({
      optimizer: lib.train[name](...args),
      ...problem(lib, 'v'),
    }));
    for (const each of [ours, theirs]) descend(each.optimizer, each, 4);
    expectClose(ours.values(), theirs.values(), 1e-4);
    expect(ours.optimizer.getConfig()).toEqual(theirs.optimizer.getConfig());
    expect(ours.optimizer.getClassName()).toBe(theirs.optimizer.getClassName());
    if (name === 'adamax') return; // TensorFlow.js cannot give its weights.
    const [weights, expected] = [await ours.optimizer.getWeights(), await theirs.optimizer.getWeights()];
    expect(weights.map(({name, tensor}) => [name, tensor.dtype])).toEqual(
      expected.map(({name, tensor}) => [name, tensor.dtype]),
    );
    weights.forEach(({tensor}, at) => expectClose(tensor.dataSync(), expected[at].tensor.dataSync(), 1e-4));
  });

  it.each(settings)(
    '%s goes on from its config and weights, with variables of other names (%#)',
    async (name, ...args) => {
      const [first, original, copy] = [tf.train[name](...args), problem(tf, 'a'), problem(tf, 'b')];
      descend(first, original, 2);
      copy.variables.forEach((variable, at) => variable.assign(original.variables[at]));
      const [cls, fromConfig] = tf.serialization.SerializationMap.getMap().classNameMap[first.getClassName()];
      const second = fromConfig(cls, first.getConfig()) as tf.Optimizer;
      await second.setWeights(await first.getWeights());
      descend(first, original, 2);
      descend(second, copy, 2);
      expect([second.iterations, copy.values()]).toEqual([4, original.values()]);
    },
  );

  it.each(settings)('%s counts steps and sees a new learning rate when compiled (%#)', (name, ...args) => {
    const [eager, compiled] = ['a', 'b'].map((prefix) => ({
      optimizer: tf.train[name](...args),
      ...problem(tf, prefix),
    }));
    let traces = 0;
    const step = tf.jit(() => {
      traces++;
      return compiled.optimizer.minimize(compiled.cost, true, compiled.variables);
    });
    for (const rate of [0.1, 0.1, 0.1, 0.02, 0.05]) {
      eager.optimizer.learningRate = compiled.optimizer.learningRate = rate;
      descend(eager.optimizer, eager, 1);
      step();
    }
    step.dispose();
    expectClose(compiled.values(), eager.values(), 1e-4);
    expect(compiled.optimizer.iterations).toBe(5);
    expect(traces).toBeLessThan(3);
  });

  it('change no variable if one gradient does not fit', () => {
    const {variables, values} = problem(tf, 'v');
    const gradients = {v0: tf.ones([3]), v1: tf.ones([2])};
    expect(() => tf.train.sgd(1).applyGradients(gradients)).toThrow(/'v1' .* \[1\] .* \[2\]/);
    expect([values(), variables[0].version]).toEqual([[1, -2, 3, 0.5], 0]);
  });

  it('keep each variable its own state when the list of variables changes', () => {
    const [
      optimizer,
      {
        variables: [x, y],
      },
    ] = [tf.train.momentum(1, 0.5), problem(tf, 'v')];
    optimizer.applyGradients({[x.name]: tf.ones([3])});
    optimizer.applyGradients({[y.name]: tf.ones([1])});
    expect(y.arraySync()).toEqual([-0.5]);
  });
});

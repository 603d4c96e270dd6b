import * as tf from 'tenonjs';
import {afterEach, expect, test} from 'vitest';
import {partsOf} from '../../src/compiler/calls.js';
import {observePrograms} from '../../src/compiler/compile.js';
import {type Pass, usePasses} from '../../src/compiler/optimize.js';
import * as optional from '../../src/compiler/passes/optional.js';
import {pipelineOf} from '../../src/compiler/pipeline.js';
import type {Program} from '../../src/core/program.js';
import {BACKENDS, describeBackends} from '../support/backends.js';
import {firstDifference} from '../support/closeness.js';
import './checking-backend.js';
import {randomProgram} from './random-programs.js';
import {randomBlock} from './random-transformers.js';

const PIPELINE = pipelineOf(optional);
const SEEDS = Number(process.env.SEEDS ?? 60);

afterEach(() => {
  usePasses(PIPELINE);
  observePrograms();
});

function expectAgreement(seed: string, {fn, makeInput} = randomProgram(seed)) {
  const jitted = tf.jit(fn);
  tf.tidy(() => {
    jitted(makeInput());
    const x = makeInput();
    const actual = jitted(x);
    fn(x).forEach((expected, index) => {
      expect(actual[index].shape, seed).toEqual(expected.shape);
      expect(firstDifference(actual[index].dataSync(), expected.dataSync(), 1e-4), seed).toBeUndefined();
    });
  });
  jitted.dispose();
}

const outline = ({calls}: Program) =>
  calls.map((call) =>
    partsOf(call)
      .map(({kernelName}) => kernelName)
      .join('+'),
  );

/** The calls that a function of a tensor of ones compiles to. */
function compiled(shape: number[], fn: (x: tf.Tensor4D) => tf.TensorContainer) {
  let calls: string[];
  observePrograms({onProgram: (program) => (calls = outline(program))});
  const jitted = tf.jit(fn);
  jitted(tf.ones(shape));
  jitted.dispose();
  return calls;
}

describeBackends(
  'random programs',
  () => {
    test('give the results of eager calls, and leak no buffer', () => {
      const buffers = tf.memory().numDataBuffers;
      for (let seed = 0; seed < SEEDS; seed++) {
        expectAgreement(`all ${seed}`);
        expectAgreement(`block ${seed}`, randomBlock(`block ${seed}`));
      }
      expect(tf.memory().numDataBuffers).toBe(buffers);
    });
  },
  [...BACKENDS, 'checking'],
);

describeBackends(
  'passes',
  () => {
    test.each([...new Set(PIPELINE)].map((pass) => [pass.name, pass] as const))(
      '%s alone keeps results',
      async (name, pass) => {
        const isForKernels = /^(find|readHeads)/.test(name);
        // Only a backend with kernels of its own gains by these.
        if (isForKernels) await tf.setBackend('wasm');
        let changed = 0;
        const counting: Pass = (program, composites) => {
          const result = pass(program, composites);
          if (`${outline(result)}` !== `${outline(program)}`) changed++;
          return result;
        };
        usePasses([counting]);
        const draw = isForKernels ? randomBlock : randomProgram;
        for (let seed = 0; seed < SEEDS; seed++) expectAgreement(`${name} ${seed}`, draw(`${name} ${seed}`));
        expect(changed, 'programs that the pass changed').toBeGreaterThan(1);
      },
    );

    const filter = (...shape: number[]) => tf.fill(shape, 0.5) as tf.Tensor4D;
    const vector = (length: number) => tf.range(1, length + 1);

    test('padding, batch norm, residual and hard-swish become one convolution', () => {
      const calls = compiled([1, 6, 6, 4], (x) => {
        const y = tf.conv2d(
          tf.pad(x, [
            [0, 0],
            [1, 1],
            [1, 1],
            [0, 0],
          ]),
          filter(3, 3, 4, 4),
          1,
          'valid',
        );
        const z = tf.add(tf.batchNorm(y, vector(4), vector(4), vector(4), vector(4)), x);
        return tf.mul(z, tf.relu6(tf.add(z, 3)));
      });
      expect(calls).toEqual(['Conv2D+Add+Add+Add+Relu6+Multiply']);
    });

    test('a scale folds into the convolution after it, and a shift does not', () => {
      const network = (shift) => (x) =>
        tf.conv2d(tf.sub(tf.div(x, 127), shift) as tf.Tensor4D, filter(3, 3, 3, 4), 1, 'valid');
      expect(compiled([1, 6, 6, 3], network(0))).toEqual(['Conv2D']);
      expect(compiled([1, 6, 6, 3], network(1))).toEqual(['RealDiv+Sub', 'Conv2D']);
    });

    test('batch norm behind a long sum is one scale and one shift', () => {
      const calls = compiled([2, 300], (x) =>
        tf.batchNorm(tf.matMul(x, filter(300, 4)), vector(4), vector(4), vector(4), vector(4)),
      );
      expect(calls).toEqual(['BatchMatMul+Multiply+Add']);
    });

    test('an infinite scale is not folded', () => {
      expect(compiled([2, 3], (x) => tf.div(tf.matMul(x, filter(3, 2)), 0))).toEqual(['BatchMatMul+RealDiv']);
    });

    test('space-to-batch around a convolution becomes dilation', () => {
      const calls = compiled([1, 8, 8, 2], (x) => {
        const y = tf.conv2d(
          tf.spaceToBatchND(
            x,
            [2, 2],
            [
              [2, 2],
              [2, 2],
            ],
          ),
          filter(3, 3, 2, 2),
          1,
          'valid',
        );
        return tf.batchToSpaceND(
          y,
          [2, 2],
          [
            [0, 0],
            [0, 0],
          ],
        );
      });
      expect(calls).toEqual(['Conv2D']);
    });

    test('a channels-first block keeps only the transpose that shuffles its channels', () => {
      const convolve = (x) =>
        tf.transpose(
          tf.conv2d(tf.transpose(x, [0, 2, 3, 1]) as tf.Tensor4D, filter(1, 1, x.shape[1], 4), 1, 'same'),
          [0, 3, 1, 2],
        );
      const calls = compiled([1, 5, 5, 4], (x) => {
        const first = tf.transpose(x, [0, 3, 1, 2]);
        const [kept, worked] = tf.split(first, 2, 1);
        const joined = tf.concat([kept, tf.relu(tf.add(convolve(worked), vector(4).reshape([4, 1, 1])))], 1);
        const shuffled = tf.transpose(joined.reshape([1, 2, 3, 5, 5]), [0, 2, 1, 3, 4]).reshape([1, 6, 5, 5]);
        return tf.transpose(convolve(shuffled), [0, 2, 3, 1]);
      });
      expect(calls.filter((call) => call !== 'Reshape')).toEqual([
        'SplitV',
        'Conv2D+Add+Relu',
        'Concat',
        'Transpose',
        'Conv2D',
      ]);
    });

    test('a chain with several outputs is one call, and repeated and dead calls are gone', () => {
      const calls = compiled([3, 4], (x) => {
        tf.cos(x);
        const y = tf.exp(x);
        return [y, tf.add(tf.exp(x), tf.sin(y.reshape([12])).reshape([3, 4]))];
      });
      expect(calls).toEqual(['Exp+Sin+Add']);
    });

    test('a chain of ten thousand calls compiles', () => {
      const jitted = tf.jit((x: tf.Tensor) => {
        for (let step = 0; step < 5000; step++) x = tf.add(x, 1).reshape(step % 2 ? [2] : [1, 2]);
        return x;
      });
      expect(jitted(tf.tensor([0, 1])).arraySync()).toEqual([5000, 5001]);
    });
  },
  ['checking'],
);

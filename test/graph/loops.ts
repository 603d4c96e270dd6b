// Loops in both of TensorFlow's forms.
import {artifacts, floats, functionAttr, functionDef, ints, node, placeholder} from './build.js';

/**
 * The nodes of a loop in TensorFlow 1's form, named `<frame>/…`. It runs while the variable `i` is below the
 * invariant `limit`. Its body reads `<frame>/<variable>` and `<frame>/<invariant>`; results are `<frame>/<variable>/exit`.
 */
export function frameNodes(
  frame: string,
  variables: Record<string, [first: string, next: string]>,
  invariants: Record<string, string>,
) {
  const enter = (name: string, input: string, is_constant: boolean) =>
    node(name, 'Enter', [input], {frame_name: frame, is_constant});
  return [
    ...Object.entries(invariants).map(([name, input]) => enter(`${frame}/${name}`, input, true)),
    node(`${frame}/less`, 'Less', [`${frame}/i/merge`, `${frame}/limit`]),
    node(`${frame}/cond`, 'LoopCond', [`${frame}/less`]),
    ...Object.entries(variables).flatMap(([variable, [first, next]]) => {
      const name = `${frame}/${variable}`;
      return [
        enter(`${name}/enter`, first, false),
        node(`${name}/merge`, 'Merge', [`${name}/enter`, `${name}/next`]),
        node(`${name}/switch`, 'Switch', [`${name}/merge`, `${frame}/cond`]),
        node(name, 'Identity', [`${name}/switch:1`]),
        node(`${name}/next`, 'NextIteration', [next]),
        node(`${name}/exit`, 'Exit', [`${name}/switch`]),
      ];
    }),
  ];
}

/** Adds `x` to itself `n` times over, with frames. */
export const doublingFrames = artifacts(
  [
    placeholder('x'),
    placeholder('n', 'int32'),
    ...frameNodes('loop', {i: ['zero', 'step'], x: ['x', 'double']}, {limit: 'n'}),
    node('one', 'Const', ['^loop/i']),
    node('step', 'Add', ['loop/i', 'one']),
    node('double', 'Add', ['loop/x', 'loop/x']),
    node('y', 'Identity', ['loop/x/exit']),
  ],
  {zero: ints(0), one: ints(1)},
);

/** The same with While. */
export function doublingWhile(op = 'While') {
  return artifacts(
    [
      placeholder('x'),
      placeholder('n', 'int32'),
      node('loop', op, ['zero', 'n', 'x'], {cond: functionAttr('below'), body: functionAttr('twice')}),
      node('y', 'Identity', ['loop:2']),
    ],
    {zero: ints(0), 'twice/one': ints(1), 'twice/two': floats(2)},
    {
      functions: [
        functionDef('below', ['i', 'n', 'x'], [node('less', 'Less', ['i', 'n'])], ['less:z:0']),
        functionDef(
          'twice',
          ['i', 'n', 'x'],
          [
            node('twice/one', 'Const'),
            node('twice/two', 'Const'),
            node('step', 'AddV2', ['i', 'twice/one:output:0']),
            node('double', 'Mul', ['x', 'twice/two:output:0']),
          ],
          ['step:z:0', 'n', 'double:z:0'],
        ),
      ],
    },
  );
}

/** Adds 0 to 59 to a row of 40 that is not negative, in a body that is long enough to be compiled, and negates it. */
export function summingWhile() {
  const names = ['i', 'h', 'rows', 'w', 'one', 'end'];
  const body = [
    node('row', 'Slice', ['rows', 'i', 'one']),
    node('product', 'MatMul', ['h', 'w']),
    node('sum', 'Add', ['product:product:0', 'row:output:0']),
    node('size', 'Abs', ['sum:z:0']),
    node('next', 'Relu', ['size:y:0']),
    node('count', 'Add', ['i', 'one']),
  ];
  const functions = [
    functionDef('body', names, body, ['count:z:0', 'next:activations:0', ...names.slice(2)]),
    functionDef(
      'more',
      names,
      [node('less', 'Less', ['i', 'end']), node('is', 'Squeeze', ['less:z:0'])],
      ['is:output:0'],
    ),
  ];
  const loop = node('loop', 'While', ['zero', 'x', ...names.slice(2)], {
    cond: functionAttr('more'),
    body: functionAttr('body'),
  });
  const identity = Array.from({length: 40}, (_, row) =>
    Array.from({length: 40}, (_, at) => Number(at === row)),
  );
  const weights = {
    zero: ints([0]),
    one: ints([1]),
    end: ints([60]),
    w: floats(identity),
    rows: floats([...Array(60).keys()]),
  };
  return artifacts([placeholder('x'), loop, node('y', 'Neg', ['loop:1'])], weights, {functions});
}

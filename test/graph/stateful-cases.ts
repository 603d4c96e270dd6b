// Small graphs for control flow, arrays, lists and tables. The expected values are worked out by hand.
import {
  artifacts,
  bools,
  type Constant,
  floats,
  functionAttr,
  functionDef,
  ints,
  node,
  placeholder,
  shapeAttr,
  strings,
} from './build.js';
import {doublingFrames, doublingWhile, frameNodes} from './loops.js';

export interface StatefulCase {
  name: string;
  artifacts: object;
  feeds: Record<string, Constant>;
  fetches: string[];
  expected: Constant[];
  /** TensorFlow.js refuses it or gets it wrong. Otherwise it must agree too. */
  isBeyondTfjs?: boolean;
}

const rows = floats([
  [1, 2],
  [3, 4],
  [5, 6],
]);
const float = {element_dtype: 'DT_FLOAT', dtype: 'DT_FLOAT', T: 'DT_FLOAT'};
const numbers = {
  i0: ints(0),
  i1: ints(1),
  i2: ints(2),
  i3: ints(3),
  row: ints([2]),
  order: ints([2, 0, 1]),
  lengths: ints([1, 2]),
  free: ints([-1, 2]),
  extra: floats([7, 8]),
};

/** A graph from `x`, which holds `rows`, with the constants that its nodes name. */
function fromRows(
  name: string,
  nodes: ReturnType<typeof node>[],
  results: Record<string, Constant>,
  isBeyondTfjs = false,
): StatefulCase {
  const used = Object.entries(numbers).filter(([key]) => nodes.some(({input}) => input.includes(key)));
  const model = artifacts([placeholder('x'), ...nodes], Object.fromEntries(used));
  return {
    name,
    artifacts: model,
    feeds: {x: rows},
    fetches: Object.keys(results),
    expected: Object.values(results),
    isBeyondTfjs,
  };
}

const array = (length: string, attrs = {}) =>
  node('array', 'TensorArrayV3', [length], {
    ...float,
    element_shape: shapeAttr([2]),
    clear_after_read: false,
    ...attrs,
  });
const list = node('list', 'TensorListFromTensor', ['x', 'row'], float);

const branches = artifacts(
  [
    placeholder('x'),
    placeholder('p', 'bool'),
    node('switch', 'Switch', ['x', 'p']),
    node('negated', 'Neg', ['switch:1']),
    node('pivot', 'Identity', ['switch']),
    node('otherwise', 'Const', ['^pivot']),
    node('y', 'Merge', ['otherwise', 'negated']),
  ],
  {otherwise: floats(9)},
);

const conditional = (op: string) =>
  artifacts(
    [
      placeholder('x'),
      placeholder('p', 'bool'),
      node('y', op, ['p', 'x'], {then_branch: functionAttr('rank'), else_branch: functionAttr('same')}),
    ],
    {'rank/k': ints(1)},
    {
      functions: [
        functionDef(
          'rank',
          ['x'],
          [
            node('rank/k', 'Const'),
            node('top', 'TopKV2', ['x', 'rank/k:output:0']),
            node('at', 'Cast', ['top:indices:0'], {DstT: 'DT_FLOAT'}),
          ],
          ['at:y:0'],
        ),
        functionDef('same', ['x'], [], ['x']),
      ],
    },
  );

const table = (op: string, name = 'table') =>
  node(name, op, [], {key_dtype: 'DT_STRING', value_dtype: 'DT_INT32'});
const entries = {keys: strings(['a', '__proto__']), values: ints([1, 2]), missing: ints(-1)};
const lookup = {
  feeds: {x: strings(['__proto__', 'z', 'a'])},
  fetches: ['y', 'size'],
  expected: [ints([2, -1, 1]), ints(2)],
};
const filling = (tableOp: string, fillOp: string) => ({
  node: [
    node('keys', 'Const'),
    node('values', 'Const'),
    table(tableOp),
    node('fill', fillOp, ['table', 'keys', 'values']),
  ],
  versions: {},
});

export const STATEFUL_CASES: StatefulCase[] = [
  ...[0, 1].map((p) => ({
    name: `Switch and Merge take branch ${p}`,
    artifacts: branches,
    feeds: {x: floats(2), p: bools(p)},
    fetches: ['y', 'y:1'],
    expected: [floats(p ? -2 : 9), ints(p)],
    isBeyondTfjs: true,
  })),
  ...['If', 'StatelessIf'].flatMap((op, p) => ({
    name: `${op} calls one function, whose outputs go by name`,
    artifacts: conditional(op),
    feeds: {x: floats([4, 9, 5]), p: bools(p)},
    fetches: ['y'],
    expected: [p ? floats([1]) : floats([4, 9, 5])],
    isBeyondTfjs: p === 1,
  })),
  ...['Case', 'StatelessCase'].flatMap((op) =>
    [
      [0, -3],
      [1, 9],
      [-1, 9],
    ].map(([index, y]) => ({
      name: `${op} calls the branch for the index ${index}`,
      artifacts: artifacts(
        [
          placeholder('index', 'int32'),
          placeholder('x'),
          node('y', op, ['index', 'x'], {branches: {list: {func: [{name: 'Neg'}, {name: 'Square'}]}}}),
        ],
        {},
        {
          functions: ['Neg', 'Square'].map((name) =>
            functionDef(name, ['x'], [node('result', name, ['x'])], ['result:y:0']),
          ),
        },
      ),
      feeds: {index: ints(index), x: floats(3)},
      fetches: ['y'],
      expected: [floats(y)],
      isBeyondTfjs: true,
    })),
  ),
  ...Object.entries({
    frames: doublingFrames,
    While: doublingWhile(),
    StatelessWhile: doublingWhile('StatelessWhile'),
  }).flatMap(([form, model]) =>
    [0, 3].map((n) => ({
      name: `a loop of ${form} runs ${n} times`,
      artifacts: model,
      feeds: {x: floats([1, 3]), n: ints(n)},
      fetches: ['y'],
      expected: [floats([2 ** n, 3 * 2 ** n])],
    })),
  ),
  {
    name: 'frames nest, and follow one another',
    artifacts: artifacts(
      [
        placeholder('n', 'int32'),
        ...frameNodes(
          'outer',
          {i: ['zero', 'outerStep'], sum: ['zero', 'inner/sum/exit']},
          {limit: 'n', zero: 'zero', one: 'one'},
        ),
        node('outerStep', 'Add', ['outer/i', 'outer/one']),
        node('start', 'Identity', ['outer/zero', '^outer/i']),
        ...frameNodes(
          'inner',
          {i: ['start', 'innerStep'], sum: ['outer/sum', 'add']},
          {limit: 'outerStep', one: 'outer/one'},
        ),
        node('innerStep', 'Add', ['inner/i', 'inner/one']),
        node('add', 'Add', ['inner/sum', 'innerStep']),
        ...frameNodes('later', {i: ['zero', 'laterStep']}, {limit: 'outer/sum/exit', one: 'one'}),
        node('laterStep', 'Add', ['later/i', 'later/one']),
      ],
      {zero: ints(0), one: ints(1)},
    ),
    feeds: {n: ints(3)},
    fetches: ['later/i/exit'],
    expected: [ints(1 + 3 + 6)],
    isBeyondTfjs: true,
  },
  ...['PartitionedCall', 'StatefulPartitionedCall'].map((op) => ({
    name: `${op} calls a function`,
    artifacts: artifacts(
      [placeholder('x'), node('y', op, ['x'], {f: functionAttr('f')})],
      {},
      {functions: [functionDef('f', ['a'], [node('neg', 'Neg', ['a'])], ['a', 'neg:y:0'])]},
    ),
    feeds: {x: floats(2)},
    fetches: ['y:1'],
    expected: [floats(-2)],
    isBeyondTfjs: true,
  })),
  fromRows(
    'a TensorArray is scattered, read, gathered and closed',
    [
      array('i3'),
      node('flow', 'TensorArrayScatterV3', ['array', 'order', 'x', 'array:1'], float),
      node('read', 'TensorArrayReadV3', ['array', 'i2', 'flow'], float),
      node('all', 'TensorArrayGatherV3', ['array', 'lengths', 'flow'], {
        ...float,
        element_shape: shapeAttr([2]),
      }),
      node('close', 'TensorArrayCloseV3', ['array', '^read', '^all']),
      node('last', 'Identity', ['read', '^close']),
    ],
    {
      all: floats([
        [5, 6],
        [1, 2],
      ]),
      last: floats([1, 2]),
    },
    true,
  ),
  fromRows(
    'a TensorArray grows, and what was not written is zero',
    [
      array('i0', {dynamic_size: true}),
      node('flow', 'TensorArrayWriteV3', ['array', 'i1', 'extra', 'array:1'], float),
      node('size', 'TensorArraySizeV3', ['array', 'flow']),
      node('read', 'TensorArrayReadV3', ['array', 'i0', 'flow'], float),
    ],
    {size: ints(2), read: floats([0, 0])},
    true,
  ),
  fromRows(
    'a TensorArray is split and joined',
    [
      array('i2', {element_shape: shapeAttr([-1, 2])}),
      node('flow', 'TensorArraySplitV3', ['array', 'x', 'lengths', 'array:1'], float),
      node('joined', 'TensorArrayConcatV3', ['array', 'flow'], float),
    ],
    {joined: rows, 'joined:1': ints([1, 2])},
    true,
  ),
  fromRows(
    'a TensorList is read',
    [
      list,
      node('item', 'TensorListGetItem', ['list', 'i1', 'row'], float),
      node('some', 'TensorListGather', ['list', 'order', 'row'], float),
      node('length', 'TensorListLength', ['list']),
    ],
    {
      item: floats([3, 4]),
      some: floats([
        [5, 6],
        [1, 2],
        [3, 4],
      ]),
      length: ints(3),
    },
  ),
  fromRows(
    'a change to a TensorList leaves the earlier list as it was',
    [
      list,
      node('set', 'TensorListSetItem', ['list', 'i0', 'extra'], float),
      node('pop', 'TensorListPopBack', ['set', 'row'], float),
      node('other', 'TensorListPushBack', ['list', 'extra', '^pop'], float),
      ...['pop', 'other', 'set', 'list'].map((name) =>
        node(`${name}/all`, 'TensorListStack', [name, 'row', '^other'], float),
      ),
    ],
    {
      'pop:1': floats([5, 6]),
      'pop/all': floats([
        [7, 8],
        [3, 4],
      ]),
      'other/all': floats([
        [1, 2],
        [3, 4],
        [5, 6],
        [7, 8],
      ]),
      'set/all': floats([
        [7, 8],
        [3, 4],
        [5, 6],
      ]),
      'list/all': rows,
    },
    true,
  ),
  fromRows(
    'TensorLists start empty, reserved or resized',
    [
      list,
      node('empty', 'EmptyTensorList', ['row', 'i3'], float),
      node('reserved', 'TensorListReserve', ['row', 'i1'], float),
      node('cut', 'TensorListResize', ['list', 'i1']),
      ...['empty', 'reserved', 'cut'].map((name) =>
        node(`${name}/all`, 'TensorListStack', [name, 'row'], float),
      ),
    ],
    {'empty/all': floats([], [0, 2]), 'reserved/all': floats([[0, 0]]), 'cut/all': floats([[1, 2]])},
    true,
  ),
  ...['TensorListScatter', 'TensorListScatterV2'].map((op) =>
    fromRows(
      `${op} places rows`,
      [
        node('list', op, ['x', 'order', 'row', ...(op.endsWith('2') ? ['i3'] : [])], float),
        node('all', 'TensorListStack', ['list', 'row'], {...float, num_elements: 3}),
      ],
      {
        all: floats([
          [3, 4],
          [5, 6],
          [1, 2],
        ]),
      },
    ),
  ),
  ...['TensorListConcat', 'TensorListConcatV2'].map((op) =>
    fromRows(
      `${op} undoes TensorListSplit`,
      [node('list', 'TensorListSplit', ['x', 'free', 'lengths'], float), node('joined', op, ['list'], float)],
      {joined: rows},
      true,
    ),
  ),
  ...[
    ['', 'LookupTableImport'],
    ['V2', 'LookupTableImportV2'],
    ['', 'InitializeTable'],
    ['V2', 'InitializeTableV2'],
  ].map(([version, fill]) => ({
    name: `an initializer fills a table with ${fill}`,
    artifacts: artifacts(
      [
        placeholder('x', 'string'),
        table(`HashTable${version}`),
        node('y', `LookupTableFind${version}`, ['table', 'x', 'missing']),
        node('size', `LookupTableSize${version}`, ['table']),
      ],
      entries,
      {modelInitializer: filling(`HashTable${version}`, fill)},
    ),
    ...lookup,
  })),
  {
    name: 'an initializer hands a table to a captured input',
    artifacts: artifacts(
      [
        placeholder('x', 'string'),
        node('handle', 'Placeholder', [], {dtype: 'DT_RESOURCE'}),
        node('y', 'LookupTableFindV2', ['handle', 'x', 'missing']),
        node('size', 'LookupTableSizeV2', ['handle']),
      ],
      entries,
      {
        modelInitializer: filling('HashTableV2', 'LookupTableImportV2'),
        initializerSignature: {outputs: {'table:0': {name: 'table:0', resourceId: 5}}},
        signature: {
          inputs: {x: {name: 'x:0'}, 'handle:0': {name: 'handle:0', resourceId: 5}},
          outputs: {y: {name: 'y:0'}},
        },
      },
    ),
    ...lookup,
    isBeyondTfjs: true,
  },
];

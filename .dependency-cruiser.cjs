// The import rules of docs/architecture.md: a folder imports only from rows above its own.
const ROWS = [
  ['core'],
  ['contracts'],
  ['ops', 'formulas'],
  ['gradients', 'chain', 'codegen', 'compiler', 'io', 'compat(?!/onnxruntime)'],
  ['backends', 'graph', 'train', 'data'],
  ['formats'],
  ['layers'],
  ['node', 'compat/onnxruntime'],
  ['bundler'],
  ['cli'],
  ['entries'],
];

const within = (folders) => `^src/(${folders.join('|')})/`;

const rows = ROWS.flatMap((row, index) =>
  row.map((folder) => ({
    name: `${folder}-imports-only-rows-above`,
    from: {path: within([folder])},
    to: {path: '^src/', pathNot: within([folder, ...ROWS.slice(0, index).flat()])},
  })),
);

const rules = [
  ...rows,
  {name: 'every-folder-has-a-row', from: {path: '^src/', pathNot: within(ROWS.flat())}, to: {}},
  {
    name: 'backends-share-only-cpu-shaders-composites-and-encoded',
    from: {path: '^src/backends/([^/]+)/'},
    to: {path: '^src/backends/', pathNot: '^src/backends/($1|cpu|shaders|composites|encoded)/'},
  },
  {name: 'no-cycles-even-of-types', from: {}, to: {circular: true}},
  {
    name: 'no-node-modules-in-browser-code',
    from: {
      path: '^src/',
      pathNot: [within(['node', 'bundler', 'cli', 'entries', 'backends/tensorflow']), 'worker-start'],
    },
    to: {dependencyTypes: ['core']},
  },
  {
    name: 'only-declared-dependencies',
    from: {},
    to: {dependencyTypes: ['npm-dev', 'npm-no-pkg'], dependencyTypesNot: ['type-only']},
  },
  {name: 'no-peers', from: {}, to: {path: '^peers/|@tensorflow/'}},
];

module.exports = {
  forbidden: rules.map((rule) => ({...rule, severity: 'error'})),
  options: {
    doNotFollow: {path: 'node_modules'},
    preserveSymlinks: true,
    tsPreCompilationDeps: true,
    tsConfig: {fileName: 'tsconfig.json'},
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};

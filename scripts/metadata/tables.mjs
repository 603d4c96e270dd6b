// Which public ops each TF op's executor calls, and which kernels each op runs, read from the code.
import {importSource} from '../build/evaluation.mjs';
import {ENGINE_CODE, EXECUTOR_CODE, OP_CODE, RESOURCE_CODE} from '../build/layout.mjs';

const {Reach} = await importSource('src/bundler/reach.ts');

/** Namespaces of helpers, which run no kernels of their own. */
const HELPERS = /util$|^serialization$/;

/** The methods that every tensor has, which stand for the ops of the same names. */
const METHODS = {cast: 'cast', asType: 'cast', clone: 'clone', reshape: 'reshape', flatten: 'reshape'};

const sorted = (names) => [...new Set(names)].sort();

/** Each public op's piece, by its name as in `add` or `fused.conv2d`. */
function listOps({namespaces, ops, pieces}) {
  const membersOf = (file, prefix) => Object.entries(namespaces[file]).map(([name, piece]) => [prefix + name, piece]);
  const groups = membersOf(ops.namespaces, '').filter(([name]) => !HELPERS.test(name));
  const members = groups.flatMap(([name, file]) => membersOf(file, `${name}.`));
  return new Map([...membersOf(ops.list, ''), ...members].filter(([, piece]) => OP_CODE.test(pieces[piece]?.file)));
}

/** What some pieces reach. It throws where code hides what it calls. */
function follow({library, manifest, parsed, locate}, roots, isLeaf) {
  const reach = new Reach(manifest, {isLeaf});
  for (const piece of roots) reach.add(piece, '');
  for (const id of reach.causes.keys()) {
    if (isLeaf?.(id)) continue;
    const {file, references, imports} = parsed[id];
    const refuse = ({at}, what) => {
      throw new Error(`${locate(file, at)}: ${what}, so the ops and kernels that it runs cannot be told.`);
    };
    for (const each of imports) refuse(each, `'${each.name}' is used as a whole module`);
    for (const each of references) {
      const binding = library.findLocal(file, each.name);
      if (typeof binding === 'string' && each.path.length === 0) refuse(each, `'${each.name}' is used as a whole module`);
      if (binding?.name === 'runKernel' && !ENGINE_CODE.test(file)) refuse(each, 'a kernel is run by its name, not its contract');
    }
  }
  return reach;
}

/** `kernel2op` has TensorFlow.js's format and name, although its keys are TF ops. */
export function makeTables(sources) {
  const {library, manifest, parsed} = sources;
  const ops = listOps(manifest);
  const names = new Map();
  for (const [name, piece] of ops) if (!names.has(piece) || name === parsed[piece].name) names.set(piece, name);

  // An executor may get a list or a table from a handle, without naming the class that its file imports.
  const resourcesOf = (executor) =>
    library
      .module(parsed[executor].file)
      .dependencies.filter((imported) => RESOURCE_CODE.test(imported))
      .flatMap((imported) => library.module(imported).pieces.filter(({methods}) => methods.length > 0))
      .map((piece) => parsed.indexOf(piece));
  const isLeaf = (piece) => parsed[piece].name === 'narrowed' || names.has(piece) || ![EXECUTOR_CODE, OP_CODE].some((code) => code.test(parsed[piece].file));
  const executors = manifest.namespaces[manifest.lists.executors];
  const opsOf = (op) => {
    const executor = executors[op];
    if (executor === undefined) return [];
    const reached = [...follow(sources, [executor], isLeaf).causes.keys()];
    const usesResources = reached.some((piece) => RESOURCE_CODE.test(parsed[piece].file));
    const {causes, properties} = follow(sources, [executor, ...(usesResources ? resourcesOf(executor) : [])], isLeaf);
    const methods = Object.keys(METHODS).filter((method) => properties.has(method));
    return sorted([...[...causes.keys()].flatMap((piece) => names.get(piece) ?? []), ...methods.map((method) => METHODS[method])]);
  };
  const kernelsOf = (op) => sorted(follow(sources, [...manifest.landmarks.tensor, ops.get(op)]).kernels.keys());
  const table = (keys, valueOf) => Object.fromEntries(sorted(keys).map((key) => [key, valueOf(key)]));
  return {
    kernel2op: table([...Object.keys(executors), 'Const', 'Placeholder'], opsOf),
    op2kernel: table(ops.keys(), kernelsOf),
  };
}

/** The page that lists each TF op with its ops, its backends and whether it has a gradient. */
export function makePage({manifest, native}, {kernel2op, op2kernel}) {
  const configs = {...manifest.backends, native: {members: native}};
  const backends = Object.keys(configs);
  const hasGradient = (kernel) => kernel in manifest.gradients;
  const rows = Object.entries(kernel2op).map(([op, ops]) => {
    const kernels = sorted(ops.flatMap((name) => op2kernel[name]));
    const running = backends.filter((name) => kernels.every((kernel) => kernel in configs[name].members));
    const working = kernels.filter((kernel) => !['Cast', 'Identity', 'Reshape'].includes(kernel));
    const gradient = working.every(hasGradient) ? 'yes' : working.some(hasGradient) ? 'in part' : 'no';
    const cells = [
      `\`${op}\``,
      ops.map((name) => `\`${name}\``).join(', '),
      running.length === backends.length ? 'all' : running.join(', '),
      ops.length > 0 ? gradient : '',
    ];
    return `| ${cells.join(' | ')} |`;
  });
  return `# Supported ops

<!-- Written by scripts/metadata.mjs. -->

A graph model may use these ${rows.length} TensorFlow ops. \`tenon inspect\` names any others that a model has, and \`registerOp\` adds your own.

- **Ops** are the public functions that the TF op may call, on either side of any \`if\`. One with none only passes tensors on.
  A cast to a type of 8 or 16 bits, and integer arithmetic in one, also call a few elementwise ops.
- **Backends** have every kernel of those functions; "all" is ${backends.join(', ')}.
- **Gradient** says whether all, some or none of those kernels have one.

The same facts are in \`tenonjs/metadata/kernel2op.json\` (TF op to ops) and \`tenonjs/metadata/op2kernel.json\` (op to kernels).

| TF op | Ops | Backends | Gradient |
| --- | --- | --- | --- |
${rows.join('\n')}
`;
}

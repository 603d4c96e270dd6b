// Which public ops each TF op's executor calls, and which kernels each op runs, read from the code.
import {reader} from './sources.mjs';

const {configFinder, EXECUTORS, GRADIENTS, kernelListOf, Reach} = reader;

/** Namespaces of helpers, which run no kernels of their own. */
const HELPERS = /util$|^serialization$/;

/** The methods that every tensor has, which stand for the ops of the same names. */
const METHODS = {cast: 'cast', asType: 'cast', clone: 'clone', reshape: 'reshape', flatten: 'reshape'};

const sorted = (names) => [...new Set(names)].sort();

/** Each public op's declaration, by its name as in `add` or `fused.conv2d`. */
function listOps(library) {
  const membersOf = (file, prefix) =>
    library.exportNames(file).map((name) => [prefix + name, library.findExport(file, name)]);
  const namespaces = membersOf('ops/namespaces/all.js', '').filter(([name]) => !HELPERS.test(name));
  const members = namespaces.flatMap(([name, {namespace}]) => membersOf(namespace, `${name}.`));
  return new Map([...membersOf('ops/all.js', ''), ...members].filter(([, piece]) => piece?.file?.startsWith('ops/')));
}

/** What a declaration reaches. It throws where code hides what it calls. */
function follow({library, locate}, roots, isLeaf) {
  const refuse = (piece, {at}, what) => {
    throw new Error(`${locate(piece.file, at)}: ${what}, so the ops and kernels that it runs cannot be told.`);
  };
  const reach = new Reach(library, {
    isLeaf,
    onOpaque: (piece, reference) => refuse(piece, reference, `'${reference.name}' is used as a whole module`),
  });
  for (const piece of roots) reach.add(piece, '');
  for (const piece of reach.causes.keys()) {
    if (isLeaf?.(piece) || /^(core|kernels)\//.test(piece.file)) continue;
    const byName = piece.references.find(({name}) => library.findLocal(piece.file, name)?.name === 'runKernel');
    if (byName) refuse(piece, byName, 'a kernel is run by its name, not its contract');
  }
  return reach;
}

/** `kernel2op` has TensorFlow.js's format and name, although its keys are TF ops. */
export function makeTables(sources) {
  const {library} = sources;
  const ops = listOps(library);
  const names = new Map();
  for (const [name, piece] of ops) if (!names.has(piece) || name === piece.name) names.set(piece, name);

  // An executor may get a list or a table from a handle, without naming the class that its file imports.
  const resourcesOf = ({file}) =>
    library
      .module(file)
      .dependencies.filter((imported) => imported.startsWith('graph/resources/'))
      .flatMap((imported) => [...library.module(imported).locals.values()].filter(({methods}) => methods?.length > 0));
  const isLeaf = (piece) => names.has(piece) || !/^(graph|ops)\//.test(piece.file);
  const opsOf = (op) => {
    const executor = library.findExport(EXECUTORS, op);
    if (!executor) return [];
    const usesResources = follow(sources, [executor], isLeaf).touches('graph/resources/');
    const {causes, properties} = follow(sources, [executor, ...(usesResources ? resourcesOf(executor) : [])], isLeaf);
    const methods = Object.keys(METHODS).filter((method) => properties.has(method));
    return sorted([...[...causes.keys()].flatMap((piece) => names.get(piece) ?? []), ...methods.map((method) => METHODS[method])]);
  };
  const tensor = library.findExport('core/tensor.js', 'Tensor');
  const kernelsOf = (op) => sorted(follow(sources, [tensor, ops.get(op)]).kernels.keys());
  const table = (keys, valueOf) => Object.fromEntries(sorted(keys).map((key) => [key, valueOf(key)]));
  return {
    kernel2op: table([...library.exportNames(EXECUTORS), 'Const', 'Placeholder'], opsOf),
    op2kernel: table(ops.keys(), kernelsOf),
  };
}

/** The page that lists each TF op with its ops, its backends and whether it has a gradient. */
export function makePage({library, has}, {kernel2op, op2kernel}) {
  const backends = ['cpu', 'wasm', 'webgl', 'webgpu', 'native'].filter((name) => has(kernelListOf(name)));
  const finders = backends.map((name) => configFinder(library, kernelListOf(name)));
  const hasGradient = configFinder(library, GRADIENTS);
  const rows = Object.entries(kernel2op).map(([op, ops]) => {
    const kernels = sorted(ops.flatMap((name) => op2kernel[name]));
    const running = backends.filter((_, index) => kernels.every(finders[index]));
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
- **Backends** have every kernel of those functions; "all" is ${backends.join(', ')}.
- **Gradient** says whether all, some or none of those kernels have one.

The same facts are in \`tenonjs/metadata/kernel2op.json\` (TF op to ops) and \`tenonjs/metadata/op2kernel.json\` (op to kernels).

| TF op | Ops | Backends | Gradient |
| --- | --- | --- | --- |
${rows.join('\n')}
`;
}

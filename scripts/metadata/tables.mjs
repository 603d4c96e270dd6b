// Which public ops each executor calls, and which kernels each op runs, read from the code.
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

/** The piece of each of a format's executors. Those of any domain but its first have that before their names. */
function listExecutors({formats, namespaces}, format) {
  const domains = Object.entries(formats[format].domains).flatMap(([domain, list], index) =>
    Object.entries(namespaces[list]).map(([op, piece]) => [index === 0 ? op : `${domain}.${op}`, piece]),
  );
  return new Map(format === 'tensorflow' ? [...domains, ['Const'], ['Placeholder']] : domains);
}

/** `kernel2op` has TensorFlow.js's name, although its keys are TF ops. */
const tableOf = (format) => (format === 'tensorflow' ? 'kernel2op' : `${format}2op`);

/** A table of each format's ops, and `op2kernel`. */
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
  const isLeaf = (piece) => /^narrowed/.test(parsed[piece].name) || names.has(piece) || ![EXECUTOR_CODE, OP_CODE].some((code) => code.test(parsed[piece].file));
  const opsOf = (executor) => {
    if (executor === undefined) return [];
    const reached = [...follow(sources, [executor], isLeaf).causes.keys()];
    const usesResources = reached.some((piece) => RESOURCE_CODE.test(parsed[piece].file));
    const {causes, properties} = follow(sources, [executor, ...(usesResources ? resourcesOf(executor) : [])], isLeaf);
    const methods = Object.keys(METHODS).filter((method) => properties.has(method));
    return sorted([...[...causes.keys()].flatMap((piece) => names.get(piece) ?? []), ...methods.map((method) => METHODS[method])]);
  };
  const kernelsOf = (op) => sorted(follow(sources, [...manifest.landmarks.tensor, ops.get(op)]).kernels.keys());
  const table = (keys, valueOf) => Object.fromEntries(sorted(keys).map((key) => [key, valueOf(key)]));
  const formats = Object.keys(manifest.formats).map((format) => {
    const executors = listExecutors(manifest, format);
    return [tableOf(format), table(executors.keys(), (op) => opsOf(executors.get(op)))];
  });
  return {...Object.fromEntries(formats), op2kernel: table(ops.keys(), kernelsOf)};
}

const TITLES = {tensorflow: 'TensorFlow', onnx: 'ONNX', tflite: 'TensorFlow Lite'};

/** A format's ops, each with its public ops, its backends and whether it has a gradient. */
function makeSection({manifest, native}, tables, format) {
  const configs = {...manifest.backends, native: {members: native}};
  const backends = Object.keys(configs);
  const hasGradient = (kernel) => kernel in manifest.gradients;
  const rows = Object.entries(tables[tableOf(format)]).map(([op, ops]) => {
    const own = format === 'tensorflow' && op in native ? [op] : [];
    const kernels = sorted([...own, ...ops.flatMap((name) => tables.op2kernel[name])]);
    const running = backends.filter((name) => kernels.every((kernel) => kernel in configs[name].members));
    const working = kernels.filter((kernel) => !['Cast', 'Identity', 'Reshape'].includes(kernel));
    const gradient = working.every(hasGradient) ? 'yes' : working.some(hasGradient) ? 'in part' : 'no';
    const cells = [
      `\`${op}\``,
      ops.map((name) => `\`${name}\``).join(', '),
      running.length === backends.length ? 'all' : running.join(', '),
      kernels.length > 0 ? gradient : '',
    ];
    return `| ${cells.join(' | ')} |`;
  });
  return `## ${TITLES[format]}

These ${rows.length} ops are also in \`tenonjs/metadata/${tableOf(format)}.json\`.

| Op | Ops | Backends | Gradient |
| --- | --- | --- | --- |
${rows.join('\n')}
`;
}

/** The page that lists the ops of every format. */
export function makePage(sources, tables) {
  const formats = Object.keys(TITLES).filter((format) => format in sources.manifest.formats);
  return `# Supported ops

<!-- Written by scripts/metadata.mjs. -->

A graph model may use these ops. \`tenon inspect\` names any others that a model has, and \`registerOp\` adds your own.

- **Ops** are the public functions that it may call, on either side of any \`if\`. One with none passes tensors on, works on the host,
  or runs the kernel of its own name. A cast to a type of 8 or 16 bits, and integer arithmetic in one, also call a few elementwise ops.
- **Backends** have every kernel of those functions, which \`tenonjs/metadata/op2kernel.json\` lists; "all" is ${Object.keys(sources.manifest.backends).join(', ')}, native.
- **Gradient** says whether all, some or none of those kernels have one.

${formats.map((format) => makeSection(sources, tables, format)).join('\n')}`;
}

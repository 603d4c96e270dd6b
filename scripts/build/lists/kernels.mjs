// The lists of kernels. cpu has every kernel. Another backend derives each one that its own files do not export.
import {evaluateSources, isContract} from '../evaluation.mjs';
import * as layout from '../layout.mjs';
import {declaredIn, Listing, modulesAt, modulesBeside} from './listing.mjs';

const {FORMS, KERNEL_LISTS} = layout;

/** The contracts, the formulas and cpu's kernels, each as `{file, name, value}`. They are told by running them. */
async function readKernels() {
  const groups = [
    layout.CONTRACTS.flatMap(modulesAt),
    layout.FORMULAS.flatMap(modulesAt),
    modulesBeside(KERNEL_LISTS.cpu),
  ];
  const modules = await evaluateSources(groups.flat());
  const [contracts, formulas, cpu] = groups.map((files) =>
    files.flatMap((file) => Object.entries(modules.get(file)).map(([name, value]) => ({file, name, value}))),
  );
  const formulaOf = ({contract}) => formulas.find(({value}) => value.contract === contract);
  return {
    contracts: contracts.filter(({value}) => isContract(value)),
    cpu: cpu.map((kernel) => ({...kernel, formula: formulaOf(kernel.value)})),
  };
}

/** A loop runs on the host, and a fill is the backend's own. Views and composites are the same everywhere. */
function borrow({call, config, cpu}, forms, backend) {
  if (config.onHost) return call(forms, 'implementHost', cpu());
  if (config.valueFor) return call(forms, 'implementFill', cpu());
  if (config.expand || config.contract.view) return call(FORMS.core, 'forBackend', `'${backend}'`, cpu());
  throw new Error(`${config.kernelName} on cpu has none of the forms that other backends can borrow.`);
}

function deriveWasm(kernel) {
  const {call, config, cpu, formula} = kernel;
  if (!formula) return borrow(kernel, FORMS.wasm, 'wasm');
  // A bundle holds cpu's loop only where strings or complex numbers need it.
  return config.contract.accepts?.length > 0 && !config.contract.runBoxed
    ? call(FORMS.wasmFormulas, 'implementBoxedFormula', formula(), cpu())
    : call(FORMS.wasmFormulas, 'implementFormula', formula());
}

function deriveShader(kernel) {
  const {call, cpu, formula} = kernel;
  return formula
    ? call(FORMS.shaders, 'implementFormula', formula(), cpu())
    : borrow(kernel, FORMS.shaders, '');
}

function deriveNative({call, cpu, formula}) {
  return formula
    ? call(FORMS.native, 'implementNamesake', `${cpu()}.contract`)
    : call(FORMS.native, 'borrow', cpu());
}

/** @param derive Gives the expression of one config. `cpu` and `formula` import what they stand for. */
function listBackend(file, cpu, derive) {
  const list = new Listing(file).reexportFolder();
  const own = declaredIn(modulesBeside(file));
  for (const [name, home] of own) {
    if (!cpu.some((kernel) => kernel.name === name))
      throw new Error(`${home} exports ${name}, but cpu has no kernel of that name.`);
  }
  for (const {file: home, name, value, formula} of cpu.filter((kernel) => !own.has(kernel.name))) {
    const config = derive({
      config: value,
      call: (forms, form, ...args) => `${list.use(forms, form)}(${args.join(', ')})`,
      cpu: () => list.use(home, name, `${name}OnCpu`),
      formula: formula && (() => list.use(formula.file, formula.name)),
    });
    list.add(`export const ${name} = ${config};`);
  }
  return list;
}

function listGpu(backend, cpu) {
  const list = new Listing(KERNEL_LISTS[backend]);
  for (const {name} of cpu) {
    const shared = list.use(layout.SHADER_KERNELS, name, `${name}Shared`);
    list.add(`export const ${name} = ${list.use(FORMS.core, 'forBackend')}('${backend}', ${shared});`);
  }
  return list;
}

/** Each kernel's name, and the types of its inputs and attributes unless they are written by hand. */
function listApi(contracts) {
  const list = new Listing(layout.API).reexportFolder();
  const own = declaredIn(modulesBeside(layout.API));
  for (const {file, name, value} of contracts) {
    list.add(`export const ${value.name} = '${value.name}';`);
    for (const part of ['Inputs', 'Attrs'].filter((each) => !own.has(value.name + each))) {
      const partOf = list.refer(layout.CONTRACT_TYPES, `${part}Of`);
      list.add(`export type ${value.name}${part} = ${partOf}<typeof ${list.refer(file, name)}>;`);
    }
  }
  return list;
}

export async function listKernels() {
  const {contracts, cpu} = await readKernels();
  return [
    new Listing(KERNEL_LISTS.cpu).reexportFolder(),
    listBackend(KERNEL_LISTS.wasm, cpu, deriveWasm),
    listBackend(layout.SHADER_KERNELS, cpu, deriveShader),
    listBackend(layout.NATIVE_KERNELS, cpu, deriveNative),
    listGpu('webgl', cpu),
    listGpu('webgpu', cpu),
    listApi(contracts),
  ];
}

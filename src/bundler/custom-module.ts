// Reads the config files of `tfjs-custom-module`.
import {readFile} from 'node:fs/promises';
import {join} from 'node:path';
import {fail, messageOf} from '../core/errors.js';
import type {BundleOptions} from './bundle.js';
import {exportNames, installed} from './installation.js';
import {Reach} from './reach.js';

interface Config {
  outputPath: string;
  kernels?: string[];
  models?: string[];
  backends?: string[];
  forwardModeOnly?: boolean;
}

const ENGINE_EXPORTS = 'setBackend, getBackend, keep, memory, env, engine, Tensor, io';
const GRADIENT_EXPORTS = 'grad, grads, valueAndGrad, valueAndGrads, variableGrads, customGrad, train';
/** The kernels that every bundle has. */
const ALWAYS = ['Identity', 'Cast', 'Reshape'];

function check(config: Config | null): Config {
  if (typeof config?.outputPath !== 'string') fail('it needs an outputPath.');
  for (const key of ['kernels', 'models', 'backends'] as const) {
    const list: unknown = config[key] ?? [];
    if (!Array.isArray(list) || !list.every((item) => typeof item === 'string'))
      fail(`${key} must be a list of strings.`);
  }
  if (typeof (config.forwardModeOnly ?? true) !== 'boolean') fail('forwardModeOnly must be true or false.');
  return config;
}

/** Statements that export, and chain, each op that is the first to run one of these kernels or that runs no others. */
function exportOps(kernels: string[]): string {
  const manifest = installed();
  const isWanted = (list: string, path: string[]): boolean => {
    const reach = new Reach(manifest);
    reach.add(list, '', path);
    const run = [...reach.kernels].filter(([kernel]) => !ALWAYS.includes(kernel));
    // The causes of a contract that the op names itself are the root, the op and the contract.
    const runsItself = run.some(
      ([kernel, contract]) => kernels.includes(kernel) && reach.explain(contract).length <= 3,
    );
    return runsItself || run.every(([kernel]) => kernels.includes(kernel));
  };
  const ops = exportNames(manifest.ops.list).filter(
    (name) => name !== 'tensor' && isWanted(manifest.ops.list, [name]),
  );
  const namespaces = ['image', 'fused', 'linalg', 'losses', 'signal', 'sparse', 'spectral', 'string'].flatMap(
    (name) => {
      const namespace = manifest.namespaces[manifest.ops.namespaces][name] as string;
      const members = exportNames(namespace).filter((member) => isWanted(namespace, [member]));
      return members.length > 0
        ? [`export const ${name} = {${members.map((member) => `${member}: tf.${name}.${member}`)}};`]
        : [];
    },
  );
  const methods = exportNames(manifest.lists.methods).filter((name) =>
    isWanted(manifest.lists.methods, [name]),
  );
  return [
    `import * as tf from 'tenonjs';`,
    `export {${ops}} from 'tenonjs';`,
    ...namespaces,
    ...methods.map((name) => `tf.Tensor.prototype.${name};`),
  ].join('\n');
}

/** The options that such a file stands for, and where its bundle goes. Paths are from the working folder, as there. */
export async function readCustomModuleConfig(file: string): Promise<{options: BundleOptions; out: string}> {
  let config: Config;
  try {
    config = check(JSON.parse((await readFile(file, 'utf8')).replace(/^\uFEFF/, '')) as Config);
  } catch (error) {
    return fail(`cannot use the config ${file}: ${messageOf(error)}`);
  }
  const {outputPath, kernels = [], models, backends, forwardModeOnly = true} = config;
  const names = forwardModeOnly ? ENGINE_EXPORTS : `${ENGINE_EXPORTS}, ${GRADIENT_EXPORTS}`;
  const exports = `export {${names}} from 'tenonjs';\n${exportOps(kernels)}`;
  return {
    options: {kernels, models, backends, gradients: !forwardModeOnly, exports},
    out: join(outputPath, 'custom_tfjs.js'),
  };
}

import {fail, messageOf} from '../../core/errors.js';
import {dispose} from '../../core/scopes.js';
import type {ConfigDict} from '../../core/serializable.js';
import type {NamedTensorMap} from '../../core/types.js';
import {controlled} from '../../io/load-control.js';
import {findLoadHandler} from '../../io/routers.js';
import type {IOHandler, LoadOptions, ModelArtifacts, WeightsManifestConfig} from '../../io/types.js';
import {weightsOf} from '../../io/weights/decode.js';
import {loadWeights} from '../../io/weights/loader.js';
import {type CustomObjects, LAMBDAS} from '../engine/registry.js';
import type {LayersModel} from '../models/layers-model.js';
import {extension, training} from '../training/extension.js';
import {isKerasSource, kerasFiles, type KerasSource} from './keras-file.js';
import {buildModel, readTopology} from './topology.js';

/** Finishes a model, and frees it if that fails. */
async function completing(model: LayersModel, complete: () => Promise<void> | void): Promise<LayersModel> {
  try {
    await complete();
    return model;
  } catch (error) {
    model.discard();
    throw error;
  }
}

/** Compiles a model as it was saved. One whose settings cannot be used still predicts, and `fit` then says why not. */
function restoreTraining(model: LayersModel, restore: () => void): void {
  try {
    if (extension.training) restore();
  } catch (error) {
    model.uncompiledReason = messageOf(error);
  }
}

function bytesIn(weights: NamedTensorMap): number {
  return Object.values(weights).reduce((sum, {size}) => sum + 4 * size, 0);
}

async function fromArtifacts(
  artifacts: ModelArtifacts,
  {strict = true, lambdas}: LoadOptions,
): Promise<LayersModel> {
  const {modelTopology, weightSpecs, weightData, getWeightStream, trainingConfig, userDefinedMetadata} =
    artifacts;
  if (artifacts.externalData)
    fail(`It is a graph model, in the format ${artifacts.format}: open it with loadGraphModel.`);
  const hasWeights = Boolean(weightData ?? getWeightStream);
  if (hasWeights && !weightSpecs) fail('The model has weight data, but no specs that say what it holds.');
  const topology = readTopology(modelTopology);
  const specs = (hasWeights && weightSpecs) || [];
  const names = specs.map(({name}) => name).sort();
  const repeated = names.find((name, index) => name === names[index + 1]);
  if (repeated) fail(`Two weights are named '${repeated}', so they cannot be told apart.`);
  // The weights come first, since they bound what the config may ask for.
  const all = hasWeights ? await weightsOf(artifacts) : {};
  const inGroup = (isOptimizer: boolean): [string, NamedTensorMap[string]][] =>
    specs.filter(({group}) => (group === 'optimizer') === isOptimizer).map(({name}) => [name, all[name]]);
  try {
    const model = buildModel(topology, hasWeights && strict ? bytesIn(all) : undefined, {[LAMBDAS]: lambdas});
    return await completing(model, async () => {
      if (userDefinedMetadata) model.setUserDefinedMetadata(userDefinedMetadata);
      if (trainingConfig) restoreTraining(model, () => model.loadTrainingConfig(trainingConfig));
      if (hasWeights) model.loadWeights(Object.fromEntries(inGroup(false)), strict);
      const state = inGroup(true).map(([name, tensor]) => ({name, tensor}));
      if (state.length > 0) await model.optimizer?.setWeights(state);
    });
  } finally {
    dispose(all);
  }
}

async function fromKeras(source: KerasSource, options: LoadOptions): Promise<LayersModel> {
  return kerasFiles().open(source, options, async (file) => {
    const {strict = true, lambdas} = options;
    const model = buildModel(readTopology(file.topology()), strict ? file.size : undefined, {
      [LAMBDAS]: lambdas,
    });
    return completing(model, () => {
      file.loadWeights(model, strict);
      const {compileConfig, outputKeys} = file;
      if (compileConfig?.loss)
        restoreTraining(model, () => training().loadKerasCompileConfig(model, compileConfig, outputKeys));
      return file.loadOptimizer(model);
    });
  });
}

/**
 * Opens a layers model: a `model.json` of TensorFlow.js or of Keras, a `.keras` archive or an `.h5` file, from a
 * URL, a path in Node.js, or a handler. Keras files can also be given as bytes or a Blob.
 * @example
 * const model = await tf.loadLayersModel('model.keras');
 * model.summary();
 */
export async function loadLayersModel(
  source: string | URL | IOHandler | KerasSource,
  options?: LoadOptions,
): Promise<LayersModel> {
  const load = async (settings: LoadOptions): Promise<LayersModel> => {
    try {
      if (isKerasSource(source)) return await fromKeras(source, settings);
      return await fromArtifacts(await findLoadHandler(source, settings).load(), settings);
    } catch (error) {
      if (!(error instanceof Error) || /^(Abort|Timeout)Error$/.test(error.name)) throw error;
      throw new Error(`loadLayersModel: ${error.message}`, {cause: error});
    }
  };
  return controlled(options, load, (model) => model.discard());
}

export interface ModelAndWeightsConfig {
  modelTopology: object;
  weightsManifest?: WeightsManifestConfig;
  /** The URL of the folder that holds the weights' files. */
  pathPrefix?: string;
}

/** Makes a model from what `toJSON` gives, or from a whole `model.json`, whose weights it then fetches. */
export async function modelFromJSON(
  json: ModelAndWeightsConfig | ConfigDict | string,
  customObjects?: CustomObjects,
): Promise<LayersModel> {
  const parsed = (typeof json === 'string' ? JSON.parse(json) : json) as ModelAndWeightsConfig;
  const {modelTopology = parsed, weightsManifest, pathPrefix} = parsed ?? {};
  const topology = readTopology(modelTopology);
  if (!weightsManifest) return buildModel(topology, undefined, customObjects);
  const names = weightsManifest.flatMap(({weights}) =>
    weights.flatMap(({name, group}) => (group === 'optimizer' ? [] : [name])),
  );
  const values = await loadWeights(weightsManifest, pathPrefix, names);
  try {
    const model = buildModel(topology, bytesIn(values), customObjects);
    return await completing(model, () => model.loadWeights(values));
  } finally {
    dispose(values);
  }
}

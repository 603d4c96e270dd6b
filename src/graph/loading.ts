import {fail} from '../core/errors.js';
import {getModelArtifactsForJSONSync, getWeightSpecs} from '../io/artifacts.js';
import type {IOHandler, IOHandlerSync, LoadOptions, ModelArtifacts, ModelJSON} from '../io/types.js';
import {blame, GraphModel} from './graph-model.js';

/** Loads a converted TensorFlow model from a URL, a handler or, in Node.js, a `model.json` or its folder. */
export async function loadGraphModel(
  modelUrl: string | URL | IOHandler,
  options?: LoadOptions,
): Promise<GraphModel> {
  try {
    const model = new GraphModel(modelUrl instanceof URL ? modelUrl.href : modelUrl, options);
    await model.load();
    return model;
  } catch (error) {
    blame('loadGraphModel', error);
  }
}

type SyncSource = IOHandlerSync | ModelArtifacts | [ModelJSON, ArrayBuffer];

function artifactsOf(source: SyncSource): ModelArtifacts {
  if (!Array.isArray(source)) return source as ModelArtifacts;
  const [json, weightData] = source;
  if (!json?.modelTopology || !json.weightsManifest || !weightData) {
    fail('a list must hold a model.json, with its modelTopology and weightsManifest, and then the weights.');
  }
  return getModelArtifactsForJSONSync(json, getWeightSpecs(json.weightsManifest), weightData);
}

/** Makes a model from a synchronous handler, from artifacts, or from a parsed `model.json` and its weights. */
export function loadGraphModelSync(source: SyncSource): GraphModel<IOHandlerSync> {
  try {
    if (typeof source !== 'object' || !source)
      fail('give it a handler, artifacts, or a model.json and its weights.');
    const handler = (
      'load' in source ? source : {load: () => artifactsOf(source)}
    ) as Required<IOHandlerSync>;
    const artifacts = handler.load();
    if ('then' in artifacts) fail('the handler is asynchronous: use loadGraphModel.');
    const model = new GraphModel<IOHandlerSync>(handler);
    model.findIOHandler();
    model.loadSync(artifacts);
    return model;
  } catch (error) {
    blame('loadGraphModelSync', error);
  }
}

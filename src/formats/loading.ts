import {fail} from '../core/errors.js';
import {blame, GraphModel} from '../graph/graph-model.js';
import {getModelArtifactsForJSONSync, getWeightSpecs} from '../io/artifacts.js';
import {controlled} from '../io/load-control.js';
import {isBytes, modelFiles} from '../io/model-files.js';
import type {
  IOHandler,
  IOHandlerSync,
  LoadOptions,
  ModelArtifacts,
  ModelBytes,
  ModelJSON,
} from '../io/types.js';
import * as fileFormats from './file-formats.js';

/**
 * Lets handlers open the files of every format. No entry does this as it loads: the `import()` of a reader would
 * split every program into chunks, which some builds refuse.
 */
export function enableFileFormats(): void {
  for (const enable of Object.values(fileFormats)) enable();
}

/** A handler for a file that the user holds, or else the source as it is. */
function sourceOf(source: string | URL | IOHandler | ModelBytes, options: LoadOptions): string | IOHandler {
  if (source instanceof URL) return source.href;
  if (!(source instanceof Blob || isBytes(source))) return source as string | IOHandler;
  const open = modelFiles.open ?? fail('this bundle opens no file: pass the model to `tenon bundle`.');
  const name = (source as File).name ?? 'the given data';
  return {load: () => open({name, bytes: source as ModelBytes}, options) as Promise<ModelArtifacts>};
}

/**
 * Loads a converted TensorFlow model, an ONNX file or a `.tflite` file from a URL, a handler or, in Node.js, a path.
 * ONNX and `.tflite` files can also be given as bytes or a Blob.
 * @example
 * const model = await tf.loadGraphModel('model.onnx', {signal: AbortSignal.timeout(60_000)});
 * await model.warmUp([1, 3, 224, 224]);
 * const scores = await model.predictAsync(tf.zeros([1, 3, 224, 224]));
 * console.log(await scores.data());
 */
export async function loadGraphModel(
  modelUrl: string | URL | IOHandler | ModelBytes,
  options?: LoadOptions,
): Promise<GraphModel> {
  const load = async (settings: LoadOptions): Promise<GraphModel> => {
    try {
      enableFileFormats();
      const model = new GraphModel(sourceOf(modelUrl, settings), settings);
      await model.load();
      return model;
    } catch (error) {
      blame('loadGraphModel', error);
    }
  };
  return controlled(options, load, (model) => model.dispose());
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
    if (typeof source !== 'object' || !source || isBytes(source))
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

// The members of `tf.io`.
export {
  getModelArtifactsForJSON,
  getModelArtifactsForJSONSync,
  getModelArtifactsInfoForJSON,
  getWeightSpecs,
} from './artifacts.js';
export {CompositeArrayBuffer, concatenateArrayBuffers} from './composite-array-buffer.js';
export {browserFiles} from './handlers/browser-files.js';
export {http as browserHTTPRequest, http, isHTTPScheme} from './handlers/http.js';
export {fromMemory, fromMemorySync, withSaveHandler, withSaveHandlerSync} from './handlers/memory.js';
export {copyModel, listModels, moveModel, removeModel} from './management.js';
export {getLoadHandlers, getSaveHandlers, registerLoadRouter, registerSaveRouter} from './routers.js';
export type {
  IOHandler,
  IOHandlerSync,
  LoadHandler,
  LoadOptions,
  ModelArtifacts,
  ModelArtifactsInfo,
  ModelJSON,
  ModelStoreManager,
  OnProgressCallback,
  RequestDetails,
  SaveConfig,
  SaveHandler,
  SaveResult,
  TrainingConfig,
  WeightData,
  WeightGroup,
  WeightsManifestConfig,
  WeightsManifestEntry,
} from './types.js';
export {decodeWeights, decodeWeightsStream} from './weights/decode.js';
export {encodeWeights} from './weights/encode.js';
export {loadWeights, weightsLoaderFactory} from './weights/loader.js';

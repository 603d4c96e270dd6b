import type {
  IOHandler,
  IOHandlerSync,
  ModelArtifacts,
  SaveHandler,
  SaveResult,
  TrainingConfig,
  WeightData,
  WeightsManifestEntry,
} from '../types.js';

/** The artifacts whole, or a topology and then the other parts. */
type Parts = [
  artifacts: object | ModelArtifacts,
  weightSpecs?: WeightsManifestEntry[],
  weightData?: WeightData,
  trainingConfig?: TrainingConfig,
];

function artifactsOf(...[first, weightSpecs, weightData, trainingConfig]: Parts): ModelArtifacts {
  const isWhole = !weightSpecs && ('modelTopology' in first || 'weightSpecs' in first);
  return isWhole
    ? (first as ModelArtifacts)
    : {modelTopology: first, weightSpecs, weightData, trainingConfig};
}

/** A handler that loads artifacts that are in memory, without waiting. */
export function fromMemorySync(...parts: Parts): IOHandlerSync {
  const artifacts = artifactsOf(...parts);
  return {load: () => artifacts};
}

/** A handler that loads artifacts that are in memory. */
export function fromMemory(...parts: Parts): IOHandler {
  const artifacts = artifactsOf(...parts);
  return {load: async () => artifacts};
}

/** A handler that gives the artifacts of a model that is saved to a function. */
export function withSaveHandler(save: SaveHandler): IOHandler {
  return {save};
}

/** A handler that gives the artifacts of a model that is saved to a function, without waiting. */
export function withSaveHandlerSync(save: (artifacts: ModelArtifacts) => SaveResult): IOHandlerSync {
  return {save};
}

// Between a `model.json` and the artifacts that handlers pass about.
import {encodeText} from '../core/dtypes.js';
import {fail, messageOf} from '../core/errors.js';
import {CompositeArrayBuffer} from './composite-array-buffer.js';
import {refuseImpostor} from './impostors.js';
import type {
  ModelArtifacts,
  ModelArtifactsInfo,
  ModelJSON,
  ModelMetadata,
  WeightData,
  WeightsManifestConfig,
  WeightsManifestEntry,
} from './types.js';

const METADATA: (keyof ModelMetadata)[] = [
  'format',
  'generatedBy',
  'convertedBy',
  'signature',
  'userDefinedMetadata',
  'modelInitializer',
  'initializerSignature',
  'trainingConfig',
];

/** A shard takes memory each time that a manifest names it. */
const MOST_REPEATS = 16;

/** The fields beside topology and weights that are set. */
export function metadataOf(model: ModelMetadata): ModelMetadata {
  const isSet = (key: keyof ModelMetadata): boolean =>
    key === 'convertedBy' ? model[key] !== undefined : model[key] != null;
  return Object.fromEntries(METADATA.filter(isSet).map((key) => [key, model[key]]));
}

/** Refuses a manifest that is not a list of groups, each with paths and weights. */
export function checkManifest(name: string, manifest: WeightsManifestConfig): void {
  const isGroup = (group: WeightsManifestConfig[0]): boolean =>
    Array.isArray(group?.weights) &&
    Array.isArray(group.paths) &&
    group.paths.every((path) => typeof path === 'string');
  if (!Array.isArray(manifest) || !manifest.every(isGroup)) {
    fail(`${name} has a weights manifest that is not a list of {paths, weights}.`);
  }
  const counts = new Map<string, number>();
  for (const path of manifest.flatMap(({paths}) => paths)) {
    counts.set(path, (counts.get(path) ?? 0) + 1);
    if (counts.get(path) === MOST_REPEATS + 1)
      fail(`${name} names the shard ${path} over ${MOST_REPEATS} times.`);
  }
}

/** Refuses parsed JSON that is no model. */
export function checkModelJSON(name: string, json: ModelJSON): ModelJSON {
  if (json?.modelTopology == null && json?.weightsManifest == null) {
    fail(`${name} is not a model: it contains neither model topology or manifest of weights.`);
  }
  checkManifest(name, json.weightsManifest ?? []);
  return json;
}

/** Parses and checks the text of a `model.json`. */
export function parseModelJSON(name: string, text: string): ModelJSON {
  let json: ModelJSON;
  try {
    json = JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    refuseImpostor(name, text, "a model's JSON");
    fail(`${name} is not valid JSON: ${messageOf(error).replace(/[^ -~]+/g, ' ')}`);
  }
  return checkModelJSON(name, json);
}

/** Every weight of a manifest, in the order of their bytes. */
export function getWeightSpecs(manifest: WeightsManifestConfig): WeightsManifestEntry[] {
  return manifest.flatMap(({weights}) => weights);
}

/** The artifacts of a `model.json` and its weights. */
export function getModelArtifactsForJSONSync(
  json: ModelJSON,
  weightSpecs?: WeightsManifestEntry[],
  weightData?: WeightData,
): ModelArtifacts {
  const artifacts = {modelTopology: json.modelTopology, ...metadataOf(json)};
  if (json.weightsManifest == null) return artifacts;
  if (!weightSpecs || !weightData)
    fail('The model has a weights manifest, so it needs weight specs and data.');
  return {...artifacts, weightSpecs, weightData};
}

/** The artifacts of a `model.json`, whose weights `loadWeights` fetches. */
export async function getModelArtifactsForJSON(
  json: ModelJSON,
  loadWeights: (manifest: WeightsManifestConfig) => Promise<[WeightsManifestEntry[], WeightData]>,
): Promise<ModelArtifacts> {
  const [specs, data] = json.weightsManifest == null ? [] : await loadWeights(json.weightsManifest);
  return getModelArtifactsForJSONSync(json, specs, data);
}

/** The text of the `model.json` of artifacts whose weights lie in one file. */
export function modelJSONText(artifacts: ModelArtifacts, weightsPath: string): string {
  const {modelTopology, weightSpecs: weights} = artifacts;
  const weightsManifest = weights && [{paths: artifacts.weightData ? [weightsPath] : [], weights}];
  return JSON.stringify({modelTopology, ...metadataOf(artifacts), weightsManifest});
}

/** The sizes of the artifacts, dated now. */
export function getModelArtifactsInfoForJSON(artifacts: ModelArtifacts): ModelArtifactsInfo {
  if (artifacts.modelTopology instanceof ArrayBuffer)
    fail('A binary topology cannot be saved: it must be JSON.');
  const sizeOf = (value: unknown): number => (value == null ? 0 : encodeText(JSON.stringify(value)).length);
  return {
    dateSaved: new Date(),
    modelTopologyType: 'JSON',
    modelTopologyBytes: sizeOf(artifacts.modelTopology),
    weightSpecsBytes: sizeOf(artifacts.weightSpecs),
    weightDataBytes: new CompositeArrayBuffer(artifacts.weightData).byteLength,
  };
}

/** The artifacts with their weights in `weightData`, also if they were loaded as a stream. */
export async function withWeightData(artifacts: ModelArtifacts): Promise<ModelArtifacts> {
  const {getWeightStream, ...rest} = artifacts;
  if (!getWeightStream || rest.weightData) return rest;
  const weightData: ArrayBuffer[] = [];
  const reader = getWeightStream().getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) weightData.push(next.value);
  return {...rest, weightData};
}

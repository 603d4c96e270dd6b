/* eslint-disable @typescript-eslint/no-empty-object-type -- TensorFlow.js types these fields as `{}`. */
import type {DataType} from '../core/dtypes.js';

/** Whose weight it is: the model's, or its optimizer's. */
export type WeightGroup = 'model' | 'optimizer';

/** How one weight is stored. */
export interface WeightsManifestEntry {
  name: string;
  shape: number[];
  dtype: DataType;
  group?: WeightGroup;
  /** Integers stand for `value * scale + min`. */
  quantization?: {
    scale?: number;
    min?: number;
    blockSize?: number;
    dtype: 'uint16' | 'uint8' | 'uint4' | 'float16';
  };
}

/** Weights that lie one after another in the files of `paths`, taken as one. */
export interface WeightsManifestGroupConfig {
  paths: string[];
  weights: WeightsManifestEntry[];
}

export type WeightsManifestConfig = WeightsManifestGroupConfig[];

/** The bytes of weights, whole or in consecutive parts. */
export type WeightData = ArrayBuffer | ArrayBuffer[];

export interface TrainingConfig {
  optimizer_config: {};
  loss: string | string[] | {[key: string]: string};
  metrics?: string[] | {[key: string]: string};
  weighted_metrics?: string[];
  sample_weight_mode?: string;
  loss_weights?: number[] | {[key: string]: number};
}

/** An input or output of a signature. */
export interface SignatureEntry {
  name: string;
  dtype?: string | number;
  tensorShape?: {dim?: {size?: number | string; name?: string}[]; unknownRank?: boolean};
  /** Joins an output of the initializer to the input that takes it. */
  resourceId?: number;
}

export interface SignatureDef {
  inputs?: Record<string, SignatureEntry>;
  outputs?: Record<string, SignatureEntry>;
}

/** A file in memory. */
export type ModelBytes = ArrayBuffer | Uint8Array | Blob;

/** What a model holds beside its topology and weights. */
export interface ModelMetadata {
  format?: string;
  generatedBy?: string;
  convertedBy?: string | null;
  signature?: {};
  userDefinedMetadata?: {[key: string]: {}};
  modelInitializer?: {};
  initializerSignature?: {};
  trainingConfig?: TrainingConfig;
}

/** A model in memory, as handlers load and save it. */
export interface ModelArtifacts extends ModelMetadata {
  /** JSON or, in a binary `format` such as `onnx`, the whole file. */
  modelTopology?: {} | ArrayBuffer;
  /** The data files that a binary file names, by their paths. */
  externalData?: Record<string, ArrayBuffer>;
  weightSpecs?: WeightsManifestEntry[];
  weightData?: WeightData;
  /** Stands in for `weightData` when the weights are streamed. */
  getWeightStream?: () => ReadableStream<ArrayBuffer>;
}

/** The contents of a `model.json`. */
export interface ModelJSON extends ModelMetadata {
  modelTopology: {};
  weightsManifest: WeightsManifestConfig;
}

export interface ModelArtifactsInfo {
  dateSaved: Date;
  modelTopologyType: 'JSON' | 'GraphDef';
  modelTopologyBytes?: number;
  weightSpecsBytes?: number;
  weightDataBytes?: number;
}

export interface SaveConfig {
  /** Leaves out the weights that do not train. */
  trainableOnly?: boolean;
  /** Saves the optimizer and its state too. */
  includeOptimizer?: boolean;
}

export interface SaveResult {
  modelArtifactsInfo: ModelArtifactsInfo;
  responses?: Response[];
  errors?: ({} | string)[];
}

export type LoadHandler = () => Promise<ModelArtifacts>;
export type SaveHandler = (artifacts: ModelArtifacts) => Promise<SaveResult>;

/** One place from which a model is loaded, or to which it is saved. */
export interface IOHandler {
  save?: SaveHandler;
  load?: LoadHandler;
}

export interface IOHandlerSync {
  save?: (artifacts: ModelArtifacts) => SaveResult;
  load?: () => ModelArtifacts;
}

/** A store that can list and remove its models. */
export interface ModelStoreManager {
  listModels(): Promise<{[path: string]: ModelArtifactsInfo}>;
  removeModel(path: string): Promise<ModelArtifactsInfo>;
}

export type OnProgressCallback = (fraction: number) => void;

export interface LoadOptions {
  /** Stops the load, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Keeps the downloaded files in the browser, and uses them for as long as the server says that they are current. */
  cache?: boolean;
  /** Passed to each call of `fetch`. */
  requestInit?: RequestInit;
  /** Called with the fraction of the shards' loading that is done. */
  onProgress?: OnProgressCallback;
  /** Used in place of `fetch`. */
  fetchFunc?: typeof fetch;
  /** For layers models: whether the file's weights must match the model's exactly. */
  strict?: boolean;
  /** For layers models: the function of each `Lambda`, by the name of its layer or of Python's function. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- It takes a tensor, a list of them, or a text.
  lambdas?: Record<string, (input: any, args: any) => unknown>;
  /** Where the shards lie, if not beside the `model.json`. */
  weightPathPrefix?: string;
  /** The URL is that of a model's page on TF Hub or Kaggle. */
  fromTFHub?: boolean;
  /** Gives the whole URL for each shard's name. */
  weightUrlConverter?: (weightFileName: string) => Promise<string>;
  /** Makes tensors as the shards arrive over HTTP, and keeps no shard. */
  streamWeights?: boolean;
  /** Lets a model on disk name shards, and an ONNX file name data files, outside its own folder. */
  allowOutsideFolder?: boolean;
  /** The data files of an ONNX model, by the paths that it names them by. Others are read from beside it. */
  externalData?: Record<string, ModelBytes>;
}

export interface RequestDetails {
  isBinary?: boolean;
}

/** Gives a handler for the URLs that it knows, and null for others. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- Routers may take `string` or `string | string[]`.
export type IORouter = (url: any, loadOptions?: LoadOptions) => IOHandler | null | undefined;

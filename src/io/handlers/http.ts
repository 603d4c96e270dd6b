import {fail} from '../../core/errors.js';
import {
  checkModelJSON,
  getModelArtifactsForJSON,
  getModelArtifactsInfoForJSON,
  getWeightSpecs,
  metadataOf,
  modelJSONText,
  parseModelJSON,
} from '../artifacts.js';
import {modelFiles} from '../model-files.js';
import type {IOHandler, LoadOptions, ModelArtifacts, ModelJSON, SaveResult} from '../types.js';
import {readShards, readWeightData, type ShardReader} from '../weights/shards.js';
import {fetchShard, naming, request, showUrl} from './requests.js';

const WEIGHTS_FILE = 'model.weights.bin';

/** Splits a URL before its query. A proxy's URL may hold the model's in its query, so `.json` marks the split. */
function splitQuery(url: string): [path: string, query: string] {
  const [whole] = url.split('#');
  const [path] = /^.*?\.json(?=\?|$)/.exec(whole) ?? whole.split('?');
  return [path, whole.slice(path.length)];
}

/** A `model.json` with the URL that it came from, or all of a model in a binary format. */
type Located = {url: string; json: ModelJSON} | ModelArtifacts;

async function fetchModel(url: string, options: LoadOptions): Promise<Located> {
  const name = showUrl(url);
  const response = await request(url, options);
  // A custom `fetch` may offer no more than `json`.
  if (!response.text) return {url, json: checkModelJSON(name, await response.json())};
  if (!modelFiles.open || !response.arrayBuffer || splitQuery(url)[0].endsWith('.json'))
    return {url, json: parseModelJSON(name, await naming(url, () => response.text()))};
  const bytes = await naming(url, () => response.arrayBuffer());
  const artifacts = await modelFiles.open({name, bytes, readBeside: shardReader(url, options)}, options);
  return artifacts ?? {url, json: parseModelJSON(name, new TextDecoder().decode(bytes))};
}

/** Fetches the model at a URL or, failing that, the `model.json` in the folder that it names. */
async function locate(url: string, options: LoadOptions): Promise<Located> {
  try {
    return await fetchModel(url, options);
  } catch (error) {
    const [path, query] = splitQuery(url);
    if (/\.(json|onnx|tflite)$/.test(path) || options.requestInit?.signal?.aborted) throw error;
    return fetchModel(`${path.replace(/\/$/, '')}/model.json${query}`, options).catch(() =>
      Promise.reject(error),
    );
  }
}

function shardReader(modelUrl: string, options: LoadOptions, step?: () => void): ShardReader {
  const [path, query] = splitQuery(modelUrl);
  const folder = options.weightPathPrefix || path.replace(/[^/]*$/, '') || './';
  return async (name) => {
    const escaped = name.replace(/[ #]|%(?![\da-f]{2})/gi, encodeURIComponent);
    const url = folder + escaped + (name.includes('?') ? query.replace('?', '&') : query);
    const shard = await fetchShard((await options.weightUrlConverter?.(name)) ?? url, options, step);
    step?.();
    return shard;
  };
}

async function load(givenUrl: string, options: LoadOptions): Promise<ModelArtifacts> {
  const located = await locate(givenUrl, options);
  if (!('json' in located)) return located;
  const {url, json} = located;
  const {modelTopology, weightsManifest} = json;
  const count = weightsManifest?.flatMap(({paths}) => paths).length;
  if (count === 0) options.onProgress?.(1);
  if (!options.streamWeights || !count) {
    // As in TensorFlow.js, a shard is two steps: its answer, and its bytes.
    let steps = 0;
    const read = shardReader(url, options, () => options.onProgress?.(++steps / (2 * count)));
    return getModelArtifactsForJSON(json, async (manifest) => [
      getWeightSpecs(manifest),
      await readWeightData(manifest, read),
    ]);
  }
  const getWeightStream = (): ReadableStream<ArrayBuffer> => {
    const shards = readShards(weightsManifest, shardReader(url, options));
    let finished = 0;
    options.onProgress?.(0);
    return new ReadableStream({
      async pull(controller): Promise<void> {
        const next = await shards.next();
        if (next.done) return controller.close();
        options.onProgress?.(++finished / count);
        controller.enqueue(next.value);
      },
    });
  };
  return {modelTopology, ...metadataOf(json), weightSpecs: getWeightSpecs(weightsManifest), getWeightStream};
}

async function save(url: string, options: LoadOptions, artifacts: ModelArtifacts): Promise<SaveResult> {
  const modelArtifactsInfo = getModelArtifactsInfoForJSON(artifacts);
  const body = new FormData();
  const attach = (name: string, parts: BlobPart[], type: string): void =>
    body.append(name, new Blob(parts, {type}), name);
  attach('model.json', [modelJSONText(artifacts, `./${WEIGHTS_FILE}`)], 'application/json');
  if (artifacts.weightData) attach(WEIGHTS_FILE, [artifacts.weightData].flat(), 'application/octet-stream');
  const response = await request(url, {
    ...options,
    requestInit: {method: 'POST', ...options.requestInit, body},
  });
  return {modelArtifactsInfo, responses: [response]};
}

/** Says whether a URL starts with `http://` or `https://`. */
export function isHTTPScheme(url: string): boolean {
  return /^https?:\/\//i.test(url);
}

/** Loads the model at a URL, or saves one there as a form with the files `model.json` and `model.weights.bin`. */
export function http(path: string, loadOptions?: LoadOptions): IOHandler {
  const options = loadOptions ?? {};
  if (typeof path !== 'string' || !path) fail('http: the URL must be a string, and not empty.');
  if (options.requestInit?.body != null) fail('http: requestInit must have no body.');
  if (options.cache || options.signal)
    fail('http: give `cache` and `signal` to the function that loads, with the URL.');
  if (options.fetchFunc && typeof options.fetchFunc !== 'function')
    fail('http: fetchFunc must be a function.');
  return {load: () => load(path, options), save: (artifacts) => save(path, options, artifacts)};
}

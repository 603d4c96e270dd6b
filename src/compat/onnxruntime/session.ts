// ONNX Runtime's session, over a graph model.
import {MAX_THREADS, setThreadsCount} from '../../backends/wasm/runtime/runtime.js';
import {fail} from '../../core/errors.js';
import {keep, scoped} from '../../core/scopes.js';
import {sameShape, showShape} from '../../core/shapes.js';
import type {PortInfo} from '../../graph/graph.js';
import {blame, GraphModel} from '../../graph/graph-model.js';
import {disposeAll} from '../../graph/interpreter.js';
import type {IOHandlerSync} from '../../io/types.js';
import {fromEngine, toEngine} from './conversion.js';
import {env, type LoraAdapter} from './environment.js';
import {HeldOutputs} from './held-outputs.js';
import {type ExternalDataFileType, type FileType, readArtifacts} from './loading.js';
import {
  type ExecutionProviderConfig as Provider,
  finishOnBackend,
  onBackend,
  startProvider,
} from './providers.js';
import type {Tensor} from './tensor.js';

/* eslint-disable @typescript-eslint/no-namespace -- ONNX Runtime's types are named so. */
export declare namespace InferenceSession {
  type OnnxValueMapType = {readonly [name: string]: Tensor};
  type NullableOnnxValueMapType = {readonly [name: string]: Tensor | null};
  type FeedsType = OnnxValueMapType;
  type FetchesType = readonly string[] | NullableOnnxValueMapType;
  type ReturnType = OnnxValueMapType;
  type ExecutionProviderConfig = Provider;
  type ExecutionProviderOption = {readonly name: string};
  type ExecutionProviderName = string;

  interface Logging {
    logSeverityLevel?: 0 | 1 | 2 | 3 | 4;
    logVerbosityLevel?: number;
    extra?: Record<string, unknown>;
  }

  interface SessionOptions extends Logging {
    executionProviders?: readonly Provider[];
    externalData?: readonly ExternalDataFileType[];
    intraOpNumThreads?: number;
    /** These two are errors. */
    optimizedModelFilePath?: string;
    enableProfiling?: boolean;
    /** The rest tune ONNX Runtime's own code, and have no effect. */
    interOpNumThreads?: number;
    freeDimensionOverrides?: {readonly [dimensionName: string]: number};
    graphOptimizationLevel?: 'disabled' | 'basic' | 'extended' | 'layout' | 'all';
    enableCpuMemArena?: boolean;
    enableMemPattern?: boolean;
    enableGraphCapture?: boolean;
    executionMode?: 'sequential' | 'parallel';
    preferredOutputLocation?: Tensor.DataLocation | {readonly [outputName: string]: Tensor.DataLocation};
    profileFilePrefix?: string;
    logId?: string;
  }

  interface RunOptions extends Logging {
    tag?: string;
    terminate?: boolean;
    activeLoraAdapters?: readonly LoraAdapter[];
  }

  interface TensorValueMetadata {
    readonly name: string;
    readonly isTensor: true;
    readonly type: Tensor.Type;
    /** A free length is its name, which may be empty. */
    readonly shape: readonly (number | string)[];
  }
  type ValueMetadata = TensorValueMetadata | {readonly name: string; readonly isTensor: false};
}
/* eslint-enable @typescript-eslint/no-namespace */

type Options = InferenceSession.SessionOptions;
type Fetches = InferenceSession.FetchesType;
type Metadata = InferenceSession.TensorValueMetadata;

const NO_PROFILES = 'profiles are not supported. `tenon bench <model> --profile` times each node.';

function describe({name, declaredType, shape = [], axisNames = []}: PortInfo): Metadata {
  const lengths = shape.map((length, axis) => (length >= 0 ? length : axisNames[axis]));
  return {name, isTensor: true, type: declaredType as Tensor.Type, shape: lengths};
}

/** Copies an output into the tensor that the caller has made for it. */
function filled(name: string, target: Tensor, {type, dims, data}: Tensor): Tensor {
  if (target.type !== type || !sameShape(target.dims, dims))
    fail(
      `the output '${name}' is ${type} ${showShape(dims)}, but its tensor is ${target.type} ${showShape(target.dims)}.`,
    );
  if (Array.isArray(data)) Object.assign(target.data, data);
  else (target.data as Float32Array).set(data as Float32Array);
  return target;
}

/** ONNX Runtime's session: a model, and the backend that runs it. Make one with `InferenceSession.create`. */
export class InferenceSession {
  readonly inputNames: readonly string[];
  readonly outputNames: readonly string[];
  readonly inputMetadata: readonly InferenceSession.ValueMetadata[];
  readonly outputMetadata: readonly InferenceSession.ValueMetadata[];
  #model?: GraphModel<IOHandlerSync>;
  readonly #backend: string;
  readonly #outputs: HeldOutputs;
  readonly #runs = new Set<Promise<unknown>>();

  private constructor(model: GraphModel<IOHandlerSync>, backend: string) {
    this.#model = model;
    this.#backend = backend;
    this.#outputs = new HeldOutputs(backend === 'wasm');
    this.inputNames = model.inputNodes;
    this.outputNames = model.outputNodes;
    this.inputMetadata = model.inputs.map(describe);
    this.outputMetadata = model.outputs.map(describe);
  }

  /** Opens an ONNX model from a path, a URL or its bytes. */
  static create(model: string | ArrayBufferLike | Uint8Array, options?: Options): Promise<InferenceSession>;
  static create(
    buffer: ArrayBufferLike,
    byteOffset: number,
    byteLength?: number,
    options?: Options,
  ): Promise<InferenceSession>;
  static async create(
    source: FileType,
    ...rest: (number | Options | undefined)[]
  ): Promise<InferenceSession> {
    try {
      const [offset, length] = rest.filter((each) => typeof each === 'number');
      const options = rest.find((each) => typeof each === 'object') ?? {};
      if (options.enableProfiling) fail(NO_PROFILES);
      if (options.optimizedModelFilePath)
        fail('optimizedModelFilePath is not supported: Tenon writes no ONNX files.');
      const threads = options.intraOpNumThreads || env.wasm.numThreads;
      if (threads) setThreadsCount(Math.min(threads, MAX_THREADS));
      const backend = await startProvider(options.executionProviders);
      const file = offset === undefined ? source : new Uint8Array(source as ArrayBuffer, offset, length);
      const artifacts = await readArtifacts(file, options.externalData);
      const model = new GraphModel<IOHandlerSync>({load: () => artifacts});
      onBackend(backend, () => model.load());
      return new InferenceSession(model, backend);
    } catch (error) {
      blame('InferenceSession.create', error);
    }
  }

  /** Gives every output, or those that `fetches` names. A tensor among the fetches is filled with its output. */
  run(
    feeds: InferenceSession.FeedsType,
    options?: InferenceSession.RunOptions,
  ): Promise<InferenceSession.ReturnType>;
  run(
    feeds: InferenceSession.FeedsType,
    fetches: Fetches,
    options?: InferenceSession.RunOptions,
  ): Promise<InferenceSession.ReturnType>;
  async run(feeds: InferenceSession.FeedsType, second?: object): Promise<InferenceSession.ReturnType> {
    const running = this.#run(feeds, second);
    this.#runs.add(running);
    try {
      const outputs = await running;
      // In Node.js a loop that awaits runs must let the event loop turn, as ONNX Runtime's does.
      if (typeof setImmediate === 'function') await new Promise(setImmediate);
      return outputs;
    } catch (error) {
      blame('InferenceSession.run', error);
    } finally {
      this.#runs.delete(running);
    }
  }

  /** An object that names no output holds options. */
  #fetchesOf(given: object = {}): Map<string, Tensor | null> {
    const isList = Array.isArray(given);
    const entries = isList ? given.map((name) => [name, null]) : Object.entries(given);
    const known = entries.filter(
      ([name, value]) => this.outputNames.includes(name) && typeof value === 'object',
    );
    if (!isList && known.length === 0) return new Map(this.outputNames.map((name) => [name, null]));
    if (known.length === 0 || known.length < entries.length)
      fail(
        `the fetches must be some of the outputs ${this.outputNames.join(', ')}, but are [${entries.map(([name]) => name)}].`,
      );
    return new Map(known as [string, Tensor | null][]);
  }

  async #run(feeds: InferenceSession.FeedsType, second?: object): Promise<InferenceSession.ReturnType> {
    const {executor} = this.#model ?? fail('the session has been released.');
    const fetches = this.#fetchesOf(second);
    const names = [...fetches.keys()];
    const convert = ({name, type}: Metadata): ReturnType<typeof toEngine> =>
      toEngine(name, feeds?.[name] ?? fail(`input '${name}' is missing in 'feeds'.`), type);
    const held = onBackend(this.#backend, () =>
      scoped(() => (this.inputMetadata as Metadata[]).map(convert)),
    ).map(keep);
    try {
      const outputs = await finishOnBackend(this.#backend, executor.run([...held], names, true));
      held.push(...outputs);
      const types = names.map(
        (name) => (this.outputMetadata[this.outputNames.indexOf(name)] as Metadata).type,
      );
      const kept = this.#outputs.take(
        outputs.map((output, place) => (types[place] === 'float32' ? output : undefined)),
        this.inputNames.map((name) => feeds[name]),
      );
      const results = await Promise.all(
        outputs.map((output, place) => kept[place] ?? fromEngine(output, types[place])),
      );
      return Object.fromEntries(
        names.map((name, place) => {
          const target = fetches.get(name);
          return [name, target ? filled(name, target, results[place]) : results[place]];
        }),
      );
    } finally {
      disposeAll(held);
    }
  }

  /** Frees the weights and the programs, once the runs that have begun are over. */
  async release(): Promise<void> {
    const model = this.#model;
    this.#model = undefined;
    await Promise.allSettled(this.#runs);
    this.#outputs.dispose();
    model?.dispose();
  }

  startProfiling(): void {
    fail(`InferenceSession.startProfiling: ${NO_PROFILES}`);
  }

  endProfiling(): void {
    fail(`InferenceSession.endProfiling: ${NO_PROFILES}`);
  }
}

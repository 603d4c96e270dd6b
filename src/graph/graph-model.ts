import {warmUpModel, type WarmUpShapes} from '../compiler/warm-up.js';
import {fail, messageOf} from '../core/errors.js';
import {keep} from '../core/scopes.js';
import type {Tensor} from '../core/tensor.js';
import type {NamedTensorMap} from '../core/types.js';
import {finish, finishAsync} from '../core/work.js';
import {withWeightData} from '../io/artifacts.js';
import {isBytes} from '../io/model-files.js';
import {findLoadHandler, findSaveHandler} from '../io/routers.js';
import type {
  IOHandler,
  IOHandlerSync,
  LoadOptions,
  ModelArtifacts,
  SaveConfig,
  SaveResult,
  SignatureDef,
} from '../io/types.js';
import {weightsOf} from '../io/weights/decode.js';
import {formatOf} from './format.js';
import {GraphExecutor, type ModelInputs} from './graph-executor.js';
import type {PortInfo} from './graph.js';
import {disposeAll} from './interpreter.js';
import {describePort, resolveName} from './ports.js';

type ModelSource = string | URL | IOHandler | IOHandlerSync;

/** Accepted for layers models' sake. A graph model runs its whole batch at once. */
type PredictConfig = {batchSize?: number; verbose?: boolean};

function oneOrAll(tensors: Tensor[]): Tensor | Tensor[] {
  return tensors.length === 1 ? tensors[0] : tensors;
}

export function isLayersTopology(topology: unknown): boolean {
  return ['model_config', 'class_name', 'className'].some((key) => key in Object(topology));
}

/** Throws an error again, with the name of the user's call before it. */
export function blame(call: string, cause: unknown): never {
  throw (cause as Error)?.name === 'AbortError' ? cause : new Error(`${call}: ${messageOf(cause)}`, {cause});
}

/** A graph with its weights, from a converted TensorFlow model, an ONNX file or a `.tflite` file. Make one with `loadGraphModel`. */
export class GraphModel<Source extends ModelSource = string | IOHandler> {
  /** Where the model is loaded from, once `findIOHandler` has run. */
  declare handler: IOHandler | IOHandlerSync;
  /** The model as it was loaded. */
  declare artifacts: ModelArtifacts;
  /** Runs the graph. `executor.graph.nodes` has each node's `name`, `op`, `inputs` and `attrs`, and TensorFlow's have `rawAttrs`. */
  declare executor: GraphExecutor;

  constructor(
    readonly modelUrl: Source,
    private readonly loadOptions?: LoadOptions,
  ) {}

  /** TensorFlow's producer and least consumer versions, joined by a dot, or the version that another file states. */
  get modelVersion(): string {
    return this.executor.context.version;
  }

  /** The names of the inputs, in the order in which a list gives them. */
  get inputNodes(): string[] {
    return this.executor.inputs.map(({key}) => key);
  }

  /** The names of the outputs, in the order in which they are returned. */
  get outputNodes(): string[] {
    return this.executor.outputs.map(({key}) => key);
  }

  get inputs(): PortInfo[] {
    return this.executor.inputs.map(describePort);
  }

  get outputs(): PortInfo[] {
    return this.executor.outputs.map(describePort);
  }

  /** Each weight, in a list of one, under its node's name. */
  get weights(): Record<string, Tensor[]> {
    return Object.fromEntries(
      Object.entries(this.executor.context.weights).map(([name, weight]) => [name, [weight]]),
    );
  }

  /** What the model's author has stored with it. */
  get metadata(): Record<string, unknown> {
    return (this.artifacts.userDefinedMetadata ?? this.executor.context.metadata) as Record<string, unknown>;
  }

  get modelSignature(): SignatureDef {
    return (this.artifacts.userDefinedMetadata?.signature ?? this.artifacts.signature) as SignatureDef;
  }

  /** The keys under which `predict` returns the outputs, if the model was converted with such. */
  get modelStructuredOutputKeys(): string[] {
    return this.artifacts.userDefinedMetadata?.structuredOutputKeys as string[];
  }

  /** Sets `handler` from the URL. */
  findIOHandler(): void {
    this.handler = findLoadHandler(this.modelUrl as IOHandler, this.loadOptions);
  }

  /** Loads the graph and its weights. With a synchronous handler it does not wait. */
  load(): Source extends string | URL | IOHandler ? Promise<boolean> : boolean {
    this.findIOHandler();
    const loaded = this.handler.load?.() as ModelArtifacts | Promise<ModelArtifacts>;
    const result =
      'then' in loaded
        ? loaded.then(async (artifacts) =>
            this.build(artifacts, artifacts.getWeightStream && (await weightsOf(artifacts))),
          )
        : this.loadSync(loaded);
    return result as never;
  }

  /** Takes the graph and the weights from artifacts that are at hand. */
  loadSync(artifacts: ModelArtifacts): boolean {
    return this.build(artifacts);
  }

  private build(artifacts: ModelArtifacts, streamed?: NamedTensorMap): boolean {
    let weights = streamed;
    try {
      const graph = artifacts.modelTopology as {node?: unknown} | undefined;
      if (!Array.isArray(graph?.node) && !isBytes(graph)) {
        const name = typeof this.modelUrl === 'string' ? this.modelUrl : 'this';
        fail(
          isLayersTopology(graph)
            ? `${name} is a layers model: open it with loadLayersModel.`
            : `${name} has no graph of nodes.`,
        );
      }
      const model = formatOf(artifacts).read(artifacts, streamed);
      Object.values((weights = model.weights)).forEach(keep);
      const executor = new GraphExecutor({...model, artifacts, resources: new Map(), compiled: new Set()});
      this.executor?.dispose();
      Object.assign(this, {executor, artifacts});
      return true;
    } catch (error) {
      disposeAll(Object.values(weights ?? {}));
      throw error;
    }
  }

  /** Saves the model as it was loaded, to a handler, a URL such as `indexeddb://name`, or a folder in Node.js. */
  async save(target: IOHandler | string | URL, _config?: SaveConfig): Promise<SaveResult> {
    return findSaveHandler(target).save(await withWeightData(this.artifacts));
  }

  private structured(outputs: Tensor | Tensor[]): Tensor | Tensor[] | NamedTensorMap {
    const keys = this.modelStructuredOutputKeys;
    return keys
      ? Object.fromEntries([outputs].flat().map((tensor, position) => [keys[position], tensor]))
      : outputs;
  }

  /** Runs the model. It gives one tensor, a list in the order of `outputNodes`, or tensors by structured key. */
  predict(inputs: ModelInputs, _config?: PredictConfig): Tensor | Tensor[] | NamedTensorMap {
    return this.structured(this.execute(inputs));
  }

  /** As `predict`, but a long run leaves this thread free: see `executeAsync`. */
  async predictAsync(
    inputs: ModelInputs,
    _config?: PredictConfig,
  ): Promise<Tensor | Tensor[] | NamedTensorMap> {
    return this.structured(await this.executeAsync(inputs));
  }

  /** Runs the model, or the part of it between any nodes that `inputs` and `outputs` name. */
  execute(inputs: ModelInputs, outputs?: string | string[]): Tensor | Tensor[] {
    try {
      return oneOrAll(finish(this.executor.run(inputs, outputs, false)));
    } catch (error) {
      blame('execute', error);
    }
  }

  /** As `execute`, but a long compiled run is done by the workers, a GPU is awaited, and timers run during loops. */
  executeAsync(inputs: ModelInputs, outputs?: string | string[]): Promise<Tensor | Tensor[]> {
    return finishAsync(this.executor.run(inputs, outputs, true)).then(oneOrAll, (error) =>
      blame('executeAsync', error),
    );
  }

  /**
   * Compiles the model and runs it on zeros, in slices between which other code goes on, so that its next run is a steady
   * one. Shapes are needed only for inputs with free lengths other than the batch's, which is 1 by default.
   */
  async warmUp(shapes?: WarmUpShapes): Promise<void> {
    const ports = this.executor.inputs.filter(({resourceId}) => resourceId == null);
    const inputs = ports.map((port) => ({...describePort(port), name: port.key}));
    // An input goes by any of the names that `execute` takes.
    const keyOf = (name: string): string => {
      const {node} = resolveName(this.executor.graph, ports, name, 'input');
      return ports.find((port) => port.node === node)?.key ?? name;
    };
    try {
      await warmUpModel(
        inputs,
        Array.isArray(shapes)
          ? shapes
          : Object.fromEntries(Object.entries(shapes ?? {}).map(([name, shape]) => [keyOf(name), shape])),
        (feeds) => this.execute(feeds),
        (feeds) => this.executor.run(feeds, undefined, true),
      );
    } catch (error) {
      blame('warmUp', error);
    } finally {
      this.resetStates();
    }
  }

  /** Every node's outputs in the last run, if the flag `KEEP_INTERMEDIATE_TENSORS` was set. */
  getIntermediateTensors(): Record<string, Tensor[]> {
    return this.executor.intermediates;
  }

  /** Frees what `getIntermediateTensors` gives. */
  disposeIntermediateTensors(): void {
    this.executor.disposeIntermediates();
  }

  /** Puts the variables and recurrent states of a `.tflite` file back to what they were at load. */
  resetStates(): void {
    for (const resource of this.executor.context.resources.values()) resource.reset?.();
  }

  /** Frees the weights, the tables and the compiled programs. */
  dispose(): void {
    this.executor?.dispose();
  }
}

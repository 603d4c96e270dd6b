import {warmUpModel, type WarmUpShapes} from '../../compiler/warm-up.js';
import {fail, messageOf} from '../../core/errors.js';
import {dispose, keep, scoped} from '../../core/scopes.js';
import type {ConfigDict, Serializable, SerializableConstructor} from '../../core/serializable.js';
import type {Tensor, Variable} from '../../core/tensor.js';
import type {NamedTensorMap, Scalar} from '../../core/types.js';
import {finishAsync, type Work} from '../../core/work.js';
import type {IOHandler, LoadOptions, SaveConfig, SaveResult, TrainingConfig} from '../../io/types.js';
import {concat} from '../../ops/joining.js';
import type {Optimizer} from '../../train/optimizer.js';
import {CompiledFunction} from '../engine/compiled.js';
import {execute} from '../engine/execute.js';
import {traceGraph} from '../engine/graph.js';
import type {Layer} from '../engine/layer.js';
import {kerasVersionOf, layersWithin} from '../engine/sublayers.js';
import {listOf, unwrap} from '../engine/types.js';
import {isKerasSource, kerasFiles, type KerasSource} from '../saving/keras-file.js';
import {saveModel} from '../saving/save.js';
import type {History} from '../training/callbacks.js';
import {training} from '../training/extension.js';
import type {Dataset, ModelEvaluateDatasetArgs, ModelFitDatasetArgs} from '../training/from-dataset.js';
import type {ModelEvaluateArgs, ModelFitArgs} from '../training/from-tensors.js';
import type {LossOrMetricFn} from '../training/losses.js';
import type {ModelCompileArgs, Trainer} from '../training/trainer.js';
import {Container, type ContainerArgs} from './container.js';
import {
  batchesOf,
  countExamples,
  DEFAULT_BATCH_SIZE,
  inOrder,
  inputsFor,
  rowsOf,
  type Tensors,
} from './feeding.js';
import {readGraph} from './graph-config.js';
import {printSummary} from './summary.js';

export interface ModelPredictArgs {
  /** How many examples run at once. By default 32. */
  batchSize?: number;
  verbose?: boolean;
}

/** Freezes a model. Keras saves the flag of each layer inside, so one that was unfrozen by itself stays so. */
function freezeAsSaved(model: LayersModel): void {
  const inner = layersWithin<Layer>(model).slice(1);
  const owners = model.layers.filter(({weights}) => weights.length > 0);
  const isMixed = owners.every(kerasVersionOf) && owners.some(({trainable}) => !trainable);
  const flags = isMixed ? inner.map(({trainable}) => trainable) : [];
  model.trainable = false;
  flags.forEach((trainable, index) => {
    if (inner[index].trainable !== trainable) inner[index].trainable = trainable;
  });
}

/** Makes a model from a config. If that fails, the layers that it had made are freed. */
export function assemble<T extends LayersModel>(config: ConfigDict, make: (made: Layer[]) => T): T {
  const made: Layer[] = [];
  try {
    const model = make(made);
    if (made.length > 0) model.layersAsRead = made;
    model.internalContainerRefs = made.filter((layer) => layer instanceof Container);
    if (config.trainable === false) freezeAsSaved(model);
    return model;
  } catch (error) {
    for (const layer of made) layer.discard();
    throw error;
  }
}

/** A graph of layers that can predict, be trained, and be saved. */
export class LayersModel extends Container {
  static className = 'Model';
  /** The layers in the order of the config that the model was made from, by which Keras numbers their weights. */
  layersAsRead?: Layer[];
  /** What `compile` has set up. */
  trainer?: Trainer;
  /** Why the training settings of the file that the model came from could not be used. */
  uncompiledReason?: string;
  /** The losses and metrics of each epoch of the last `fit`. */
  declare history: History;
  /** Set it to true in a callback to end `fit` after the present batch. */
  declare stopTraining: boolean;
  isTraining = false;
  private userDefinedMetadata?: object;
  private readonly predictor = new CompiledFunction(
    (inputs: Tensor[]) => scoped(() => this.finish(inputs, false).tensors),
    (facts) => this.describeForCompiler(facts),
    {freezeVariables: true},
  );

  static override fromConfig<T extends Serializable>(cls: SerializableConstructor<T>, config: ConfigDict): T {
    // Keras writes no graph for a subclass of Model, whose constructor makes it.
    if (!config.layers && !/^(Model|Functional)$/.test(cls.className))
      return assemble(config, () => new cls(config) as T & LayersModel);
    return assemble(
      config,
      (made) => new cls({...readGraph(config, made), name: config.name}) as T & LayersModel,
    );
  }

  /** The outputs for one batch, call by call. */
  run(inputs: Tensor[], isTraining: boolean): Tensor[] {
    return scoped(
      () => execute(this.graph, this.inputs, {tensors: inputs, masks: []}, {training: isTraining}).tensors,
    );
  }

  /** Refuses a model that cannot run. */
  assertUsable(): void {
    this.assertNotDisposed();
    if (this.outputs.length === 0) fail(`The model '${this.name}' has no layers.`);
  }

  /** The outputs for any number of examples, which run in batches. */
  predict(x: Tensors, args: ModelPredictArgs = {}): Tensor | Tensor[] {
    this.assertUsable();
    return scoped(() => {
      const inputs = inputsFor(this, x);
      const batches = batchesOf(inputs[0].shape[0] ?? 0, args?.batchSize ?? DEFAULT_BATCH_SIZE);
      if (batches.length < 2) return unwrap(this.predictor.run(this.prepare(inputs, false)));
      countExamples(inputs);
      const results = batches.map(([start, length]) =>
        scoped(() =>
          this.predictor.run(
            this.prepare(
              inputs.map((input) => rowsOf(input, start, length)),
              false,
            ),
          ),
        ),
      );
      return unwrap(this.outputs.map((_, index) => concat(results.map((outputs) => outputs[index]))));
    });
  }

  /** `predict` as work, which may wait. So it opens no scope, and holds what it needs by itself. */
  private *predicting(x: Tensors, batchSize: number): Work<Tensor[]> {
    this.assertUsable();
    const held: Tensor[] = [];
    const hold = (tensors: Tensor[]): Tensor[] => tensors.map((tensor) => held[held.push(keep(tensor)) - 1]);
    try {
      const inputs = hold(scoped(() => inputsFor(this, x).map((input) => input.clone())));
      const count = countExamples(inputs);
      const results: Tensor[][] = [];
      for (const [start, length] of count ? batchesOf(count, batchSize) : [[0, 0]]) {
        this.assertUsable();
        const rows = hold(
          scoped(() =>
            this.prepare(
              inputs.map((input) => rowsOf(input, start, length)),
              false,
            ),
          ),
        );
        results.push(hold(yield* this.predictor.inSteps(rows)));
        dispose(rows);
      }
      return this.outputs.map((_, index) => concat(results.map((outputs) => outputs[index])));
    } finally {
      dispose(held);
    }
  }

  /** As `predict`, but a long compiled run is done by the workers, and leaves this thread free. */
  async predictAsync(x: Tensors, args: ModelPredictArgs = {}): Promise<Tensor | Tensor[]> {
    return unwrap(await finishAsync(this.predicting(x, args?.batchSize ?? DEFAULT_BATCH_SIZE)));
  }

  /**
   * Compiles `predict` and runs it on zeros, in slices between which other code goes on, so that its next run is a steady
   * one. Shapes are needed only for inputs with free lengths other than the batch's, which is 1 by default.
   */
  async warmUp(shapes?: WarmUpShapes): Promise<void> {
    const inputs = this.inputs.map(({shape, dtype}, at) => ({name: this.inputNames[at], shape, dtype}));
    const states = layersWithin<Layer>(this).flatMap(
      (layer) => (layer.stateful && (layer as {states?: Variable[]}).states) || [],
    );
    // Other code must never see the states of a run on zeros, so a model that has any runs in one piece.
    const atOnce = (feeds: Tensor[]): Tensor[] =>
      scoped(() => {
        const earlier = states.map((variable) => variable.clone());
        const outputs = [this.predict(feeds)].flat();
        states.forEach((variable, at) => variable.assign(earlier[at]));
        return outputs;
      });
    const inSteps = (feeds: Tensor[]): Work<Tensor[]> => this.predicting(feeds, DEFAULT_BATCH_SIZE);
    try {
      await warmUpModel(inputs, shapes, atOnce, states.length > 0 ? undefined : inSteps);
    } catch (cause) {
      throw new Error(`warmUp: ${messageOf(cause)}`, {cause});
    }
  }

  /** The outputs for examples that run as one batch. */
  predictOnBatch(x: Tensors): Tensor | Tensor[] {
    return this.predict(x, {batchSize: Number.MAX_SAFE_INTEGER});
  }

  /** The values of symbolic tensors inside the model, by their names or those of their layers. */
  execute(inputs: Tensors, outputs: string | string[]): Tensor | Tensor[] {
    this.assertUsable();
    const all = this.graph.nodes.flatMap(({outputTensors}) => outputTensors);
    const wanted = listOf(outputs).map(
      (name) =>
        all.find((tensor) => tensor.name === name) ??
        all.find(({sourceLayer}) => sourceLayer.name === name) ??
        fail(`The model '${this.name}' has no tensor or layer named '${name}'.`),
    );
    return scoped(() => {
      const isNamed = !Array.isArray(inputs) && this.inputs.every(({name}) => name in inputs);
      const tensors = inputsFor(
        this,
        isNamed
          ? inOrder(
              inputs,
              this.inputs.map(({name}) => name),
              'input',
            )
          : inputs,
      );
      const results = execute(traceGraph(this.inputs, wanted), this.inputs, {tensors, masks: []}, {}).tensors;
      return Array.isArray(outputs) ? results : results[0];
    });
  }

  /** Prints a table of the layers. `positions` are the ends of its columns, in characters or as shares of the line. */
  summary(lineLength?: number, positions?: number[], printFn: (line: string) => void = console.log): void {
    this.assertUsable();
    printSummary(this, lineLength, positions, printFn);
  }

  /** Chooses the optimizer, the loss and the metrics for `fit` and `evaluate`. */
  compile(args: ModelCompileArgs): void {
    this.assertUsable();
    const trainer = new (training().Trainer)(this, args);
    this.trainer?.handOverTo(trainer);
    this.trainer = trainer;
  }

  /** Compiles the model as a saved one was. */
  loadTrainingConfig(trainingConfig: TrainingConfig): void {
    training().loadTrainingConfig(this, trainingConfig);
  }

  get optimizer(): Optimizer {
    return this.trainer?.optimizer as Optimizer;
  }

  set optimizer(optimizer: Optimizer) {
    this.compiled().useOptimizer(optimizer);
  }

  get loss(): ModelCompileArgs['loss'] {
    return this.trainer?.args.loss as ModelCompileArgs['loss'];
  }

  get lossFunctions(): LossOrMetricFn[] {
    return this.trainer?.losses as LossOrMetricFn[];
  }

  get metrics(): ModelCompileArgs['metrics'] {
    return this.trainer?.args.metrics;
  }

  /** What the values of `evaluate` and `trainOnBatch` are. */
  get metricsNames(): string[] {
    return this.trainer?.names as string[];
  }

  private compiled(): Trainer {
    this.assertUsable();
    const reason = this.uncompiledReason
      ? ` Its saved training settings were not used: ${this.uncompiledReason}`
      : '';
    return this.trainer ?? fail(`The model '${this.name}' must be compiled first: call compile().${reason}`);
  }

  /**
   * Trains on examples that are all in memory.
   * @example
   * const model = tf.sequential({layers: [tf.layers.dense({inputShape: [1], units: 1})]});
   * model.compile({optimizer: 'sgd', loss: 'meanSquaredError'});
   * const {history} = await model.fit(tf.tensor([[1], [2]]), tf.tensor([[2], [4]]), {epochs: 3});
   * history.loss.length; // 3
   */
  async fit(x: Tensors, y: Tensors, args?: ModelFitArgs): Promise<History> {
    return training().fit(this.compiled(), x, y, args ?? {});
  }

  /** Trains on a dataset of batches, each `{xs, ys}`. */
  async fitDataset<T>(dataset: Dataset<T>, args: ModelFitDatasetArgs<T>): Promise<History> {
    return training().fitDataset(this.compiled(), dataset, args ?? {});
  }

  /** Takes one step, and gives the loss and the metrics from before it. */
  async trainOnBatch(x: Tensors, y: Tensors): Promise<number | number[]> {
    return unwrap(await training().trainOnBatch(this.compiled(), x, y));
  }

  /** The loss and the metrics on some examples. */
  evaluate(x: Tensors, y: Tensors, args?: ModelEvaluateArgs): Scalar | Scalar[] {
    return unwrap(training().evaluate(this.compiled(), x, y, args ?? {}));
  }

  /** The loss and the metrics on a dataset of batches. */
  async evaluateDataset<T>(dataset: Dataset<T>, args?: ModelEvaluateDatasetArgs): Promise<Scalar | Scalar[]> {
    return unwrap(await training().evaluateDataset(this.compiled(), dataset, args ?? {}));
  }

  /** Sets the weights by name, or from a Keras file such as `model.weights.h5`. If one does not fit, none is set. */
  override loadWeights(weights: NamedTensorMap, strict?: boolean): void;
  override loadWeights(file: KerasSource, options?: LoadOptions): Promise<void>;
  override loadWeights(
    source: NamedTensorMap | KerasSource,
    options?: boolean | LoadOptions,
  ): Promise<void> | void {
    const settings = typeof options === 'object' && options ? options : {strict: options};
    if (typeof source !== 'string' && !isKerasSource(source))
      return super.loadWeights(source, settings.strict);
    return kerasFiles().open(source, settings, (file) => {
      file.loadWeights(this, settings.strict ?? true);
      return file.loadOptimizer(this);
    });
  }

  /** Saves the model to a URL, a folder or a handler; or, by the ending `.keras` or `.weights.h5`, as that file of Keras's. */
  async save(handlerOrURL: IOHandler | string, config?: SaveConfig): Promise<SaveResult> {
    this.assertUsable();
    return saveModel(this, handlerOrURL, config ?? {});
  }

  /** Sets plain JSON that is saved with the model. */
  setUserDefinedMetadata(metadata: object): void {
    const isPlain = (value: unknown): boolean =>
      value === null ||
      ['string', 'number', 'boolean'].includes(typeof value) ||
      (['[object Object]', '[object Array]'].includes(Object.prototype.toString.call(value)) &&
        ['Object', 'Array', undefined].includes((value as object).constructor?.name) &&
        Object.values(value as object).every(isPlain));
    if (typeof metadata !== 'object' || !metadata || !isPlain(metadata))
      fail("A model's metadata must be a plain JSON object.");
    this.userDefinedMetadata = metadata;
  }

  getUserDefinedMetadata(): object {
    return this.userDefinedMetadata as object;
  }

  protected override disposeWeights(): number {
    this.predictor.dispose();
    return (this.trainer?.dispose() ?? 0) + super.disposeWeights();
  }
}

/** Keras's name for a model that is a graph. */
export class Functional extends LayersModel {
  static override className = 'Functional';
}

/**
 * A model from symbolic inputs to outputs that layers have made of them.
 * @example
 * const inputs = tf.input({shape: [4]});
 * const outputs = tf.layers.add().apply([inputs, tf.layers.dense({units: 4}).apply(inputs)]);
 * tf.model({inputs, outputs}).countParams(); // 20
 */
export function model(args: ContainerArgs): LayersModel {
  return new LayersModel(args);
}

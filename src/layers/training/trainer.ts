import {fail} from '../../core/errors.js';
import {keep, scoped} from '../../core/scopes.js';
import {state} from '../../core/state.js';
import type {Tensor} from '../../core/tensor.js';
import type {Scalar} from '../../core/types.js';
import {add, div, divNoNan, mul} from '../../ops/arithmetic.js';
import {scalar} from '../../ops/creation.js';
import {ones} from '../../ops/filling.js';
import {concat, stack} from '../../ops/joining.js';
import {notEqual} from '../../ops/logic.js';
import {mean, sum} from '../../ops/reduction.js';
import {Optimizer} from '../../train/optimizer.js';
import {SlotOptimizer} from '../../train/slot-optimizer.js';
import {withPenalties} from '../engine/activity.js';
import {CompiledFunction} from '../engine/compiled.js';
import type {Flow} from '../engine/execute.js';
import type {Layer} from '../engine/layer.js';
import {withLogits} from '../engine/logits.js';
import {kerasVersionOf, layersWithin} from '../engine/sublayers.js';
import {listOf, type Mask, show} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import type {Container} from '../models/container.js';
import {formForLogits, isTraceable, lossFor, type Measure, metricFor, optimizerFor} from './identifiers.js';
import {Lookups} from './lookups.js';
import type {LossOrMetricFn} from './losses.js';

export interface ModelCompileArgs {
  optimizer: string | Optimizer;
  /** One for all outputs, or one for each: in order or by name. */
  loss: Measure | Measure[] | Record<string, Measure>;
  /** Some for all outputs, or for each by name. */
  metrics?: Measure | Measure[] | Record<string, Measure | Measure[]>;
  /** Like `metrics`, but each example counts by its sample weight. */
  weightedMetrics?: ModelCompileArgs['metrics'];
  /** What each output's loss is multiplied by in the total: in order or by name. */
  lossWeights?: number[] | Record<string, number>;
}

/** What training needs of a model. */
interface TrainedModel extends Container {
  isTraining: boolean;
  stopTraining: boolean;
}

/** Inputs, targets, and for each target the weights of its examples, if any. */
export interface Examples {
  xs: Tensor[];
  ys: Tensor[];
  weights: (Tensor | null)[];
}

/** What is given in order or by name, as one entry for each output. */
export function perOutput<T>(
  option: string,
  given: T[] | Record<string, T>,
  names: string[],
): (T | undefined)[] {
  if (Array.isArray(given)) {
    return given.length === names.length
      ? given
      : fail(`'${option}' has ${given.length} entries, but the outputs are ${show(names)}.`);
  }
  const stray = Object.keys(given).find((name) => !names.includes(name));
  if (stray) fail(`'${option}' names '${stray}', but the outputs are ${show(names)}.`);
  return names.map((name) => given[name]);
}

function weighted(losses: Tensor, weights: Tensor | null): Tensor {
  if (!weights) return losses;
  if (weights.rank > Math.max(losses.rank, 1)) {
    fail(`The sample weights have shape ${show(weights.shape)}, but the losses have ${show(losses.shape)}.`);
  }
  return mul(losses, weights.reshape([...weights.shape, ...losses.shape.slice(weights.rank).map(() => 1)]));
}

/** The mean of some values, each with its share, and the sum of the shares if they apply. */
function sharedMean(values: Tensor, shares: Mask): [mean: Tensor, count?: Tensor] {
  if (!shares || shares.rank > values.rank) return [mean(values).cast('float32')];
  const count = sum(shares);
  return [divNoNan(mul(mean(weighted(values, shares)), shares.size), count), count];
}

/** How much each example or step counts: the product of some masks and weights, if there are any. */
function sharesOf(...factors: Mask[]): Mask {
  const given = factors.flatMap((factor) => factor?.cast('float32') ?? []).sort((a, b) => b.rank - a.rank);
  return given.length > 0 ? given.reduce(weighted) : undefined;
}

/** A compiled model's losses, metrics and optimizer, with the steps that use them. */
export class Trainer {
  optimizer!: Optimizer;
  readonly losses: LossOrMetricFn[];
  /** The total loss, that of each output if there are several, and the metrics. */
  readonly names: string[];
  /** Why it cannot train, if its optimizer only stands in for one that a file had. */
  refusal?: string;
  private ownsOptimizer = false;
  readonly lossWeights: number[];
  readonly metrics: {name: string; output: number; metric: LossOrMetricFn; isWeighted: boolean}[] = [];
  /** Those that were trainable at `compile`. */
  readonly weights: LayerVariable[];
  /** The layers that were trainable at `compile`, of those that freezing the model freezes for good. */
  private readonly learners: Layer[];
  private readonly trainer = new CompiledFunction(
    (batch: Examples) => this.step(batch),
    (facts) => {
      // Numbers are read on each run, but a switch such as `useNesterov` chooses the formula.
      const {optimizer} = this;
      const flags = Object.values(optimizer).filter((value) => typeof value === 'boolean');
      facts.push(optimizer, ...flags, ...((optimizer as SlotOptimizer).switches ?? []));
      return this.describe(facts) && this.optimizer.isTraceable;
    },
  );
  private readonly tester = new CompiledFunction(
    (batch: Examples) => this.measure(batch, false).report,
    (facts) => this.describe(facts),
  );

  constructor(
    readonly model: TrainedModel,
    readonly args: ModelCompileArgs,
  ) {
    const {loss, metrics, weightedMetrics, lossWeights = {}, optimizer} = args ?? {};
    const {outputNames: outputs} = model;
    if (loss == null) fail("compile needs a 'loss'.");
    const given = typeof loss === 'object' ? perOutput('loss', loss, outputs) : outputs.map(() => loss);
    this.losses = given.map((one, index) =>
      lossFor(one ?? fail(`There is no loss for the output '${outputs[index]}'.`)),
    );
    this.lossWeights = perOutput('lossWeights', lossWeights ?? {}, outputs).map((weight) => weight ?? 1);
    const prefixes = outputs.length > 1 ? outputs.map((name) => `${name}_`) : [];
    this.names = ['loss', ...prefixes.map((prefix) => `${prefix}loss`)];
    [metrics, weightedMetrics].forEach((given, isWeighted) => {
      const isByName = given && typeof given === 'object' && !Array.isArray(given);
      (isByName ? perOutput('metrics', given, outputs) : outputs.map(() => given)).forEach(
        (identifiers, output) => {
          for (const identifier of listOf(identifiers ?? [])) {
            const [name, metric] = metricFor(identifier, model.outputs[output].shape, this.losses[output]);
            const isTaken = isWeighted && this.names.includes((prefixes[output] ?? '') + name);
            this.names.push((prefixes[output] ?? '') + (isTaken ? 'weighted_' : '') + name);
            this.metrics.push({name, output, metric, isWeighted: Boolean(isWeighted)});
          }
        },
      );
    });
    this.weights = model.trainableWeights;
    this.learners = kerasVersionOf(model)
      ? layersWithin<Layer>(model).filter(({trainable}) => trainable)
      : [];
    this.useOptimizer(optimizer);
  }

  /** The names as keys of logs, numbered where they repeat. */
  get logNames(): string[] {
    return this.names.map((name, index, names) => {
      const count = (list: string[]): number => list.filter((other) => other === name).length;
      return count(names) > 1 ? `${name}_${count(names.slice(0, index))}` : name;
    });
  }

  /** An optimizer that is given by name is made here, and disposed with the model. */
  useOptimizer(optimizer: string | Optimizer, isOwned = typeof optimizer === 'string'): void {
    if (optimizer === this.optimizer) return void (this.ownsOptimizer ||= isOwned);
    if (typeof optimizer !== 'string' && !(optimizer instanceof Optimizer))
      fail("'optimizer' must be a name or an optimizer from train.");
    const next = typeof optimizer === 'string' ? optimizerFor(optimizer) : optimizer;
    if (this.ownsOptimizer) this.optimizer.dispose();
    this.optimizer = next;
    this.refusal = undefined;
    this.ownsOptimizer = isOwned;
  }

  private describe(facts: unknown[]): boolean {
    facts.push(...this.losses);
    for (const weight of this.weights) facts.push(weight.trainable);
    return (
      this.losses.every(isTraceable) &&
      this.metrics.every(({metric}) => isTraceable(metric)) &&
      this.model.describeForCompiler(facts)
    );
  }

  /** The outputs and, where the model trains as in Keras, their masks and logits. */
  private run(tensors: Tensor[], training: boolean): Flow & {logits: (Tensor | undefined)[]} {
    const {model} = this;
    if (!kerasVersionOf(model)) return {...model.finish(tensors, training), masks: [], logits: []};
    return withLogits(() => model.finish(tensors, training));
  }

  /** The total loss, and a report: the values of `names`, how much each weighs among batches, and the metrics' sums. */
  private measure({xs, ys, weights}: Examples, isTraining: boolean): {loss: Tensor; report: Tensor} {
    const {tensors, masks, logits, penalties} = withPenalties(() => this.run(xs, isTraining));
    const valuesOf = (measure: LossOrMetricFn, output: number): Tensor => {
      const [scores, exact] = [logits[output], formForLogits(measure)];
      return scores && exact ? exact(ys[output], scores) : measure(ys[output], tensors[output]);
    };
    const counted = ({ignoreClass}: LossOrMetricFn, output: number, weight?: Mask): Mask => {
      const classes =
        ignoreClass == null ? undefined : ys[output].reshape(tensors[output].shape.slice(0, -1));
      return sharesOf(masks[output], weight, classes && notEqual(classes, ignoreClass as number));
    };
    const losses = this.losses.map((loss, index) => {
      const [values, shares] = [weighted(valuesOf(loss, index), weights[index]), counted(loss, index)];
      return loss.saved?.config.reduction === 'sum'
        ? sum(weighted(values, shares ?? null))
        : sharedMean(values, shares)[0];
    });
    const loss = [
      ...losses.map((one, index) =>
        this.lossWeights[index] === 1 ? one : mul(one, this.lossWeights[index]),
      ),
      ...this.model.calculateLosses(),
      ...penalties.map(({total, count}) => div(total, count)),
    ].reduce((a, b) => add(a, b));
    const tail: Tensor[] = [];
    const metrics = this.metrics.map(({output, metric, isWeighted}) => {
      const shares = counted(metric, output, isWeighted ? weights[output] : null);
      if (!metric.sums) return sharedMean(valuesOf(metric, output), shares);
      const [yTrue, yPred] = [ys[output].cast('float32'), tensors[output]];
      if (yTrue.size !== yPred.size)
        fail(
          `The metric ${metric.name} needs a target for each prediction of ${show(yPred.shape)}, but got ${show(yTrue.shape)}.`,
        );
      tail.push(
        metric.sums.of(yTrue.reshape(yPred.shape), yPred, weighted(ones(yPred.shape), shares ?? null)),
      );
      return [scalar(0)];
    });
    const measured = [
      ...[loss, ...(losses.length > 1 ? losses : [])].map((value) => [value]),
      ...metrics,
    ] as [Tensor, Tensor?][];
    const size = scalar(ys[0].shape[0]);
    const cells = stack([...measured.map(([value]) => value), ...measured.map(([, count]) => count ?? size)]);
    return {loss, report: tail.length > 0 ? concat([cells, ...tail]) : cells};
  }

  private step(batch: Examples): Tensor {
    let values: Tensor | undefined;
    const optimizer = this.optimizer as SlotOptimizer;
    const lookups = optimizer.keras ? new Lookups() : undefined;
    const total = (): Scalar => {
      const measure = (): {loss: Tensor; report: Tensor} => this.measure(batch, true);
      const {loss, report} = lookups?.watch(this.weights, measure) ?? measure();
      values = keep(report);
      return loss as Scalar;
    };
    try {
      if (lookups) optimizer.slicesOf = lookups.slicesOf;
      optimizer.minimize(
        total,
        false,
        this.weights.map((weight) => weight.read()),
      );
      for (const weight of this.weights)
        if (weight.constraint && weight.trainable) weight.write(weight.read());
      return (values as Tensor).clone();
    } finally {
      values?.dispose();
      lookups?.dispose();
      if (lookups) optimizer.slicesOf = undefined;
    }
  }

  /** Takes one step, and gives the report from before it. */
  train(batch: Examples): Tensor {
    const {model, weights, optimizer} = this;
    if (this.refusal) fail(`The model '${model.name}' must be compiled again to train. ${this.refusal}`);
    const run = (): Tensor => {
      if (!weights.some(({trainable}) => trainable))
        fail(`The model '${model.name}' has no trainable weights. After unfreezing some, compile it again.`);
      if (optimizer instanceof SlotOptimizer) optimizer.build(weights.map((weight) => weight.read()));
      return this.prepared(this.trainer, batch, true);
    };
    // A model that was frozen after `compile`, as a GAN's discriminator is, still trains by itself.
    return model.trainable || weights.length === 0
      ? run()
      : model.whileThawed([model, ...this.learners], run);
  }

  /** The values of `names`, from their means and then the sums of the metrics that have some. */
  results(cells: number[]): number[] {
    const values = cells.slice(0, this.names.length);
    const rest = cells.slice(values.length);
    this.metrics.forEach(({metric: {sums}}, at, {length}) => {
      if (sums) values[values.length - length + at] = sums.result(rest.splice(0, sums.length));
    });
    return values;
  }

  /** The report on a batch. */
  test(batch: Examples): Tensor {
    return this.prepared(this.tester, batch, false);
  }

  private prepared(step: CompiledFunction<Examples, Tensor>, batch: Examples, isTraining: boolean): Tensor {
    return scoped(() => step.run({...batch, xs: this.model.prepare(batch.xs, isTraining)}));
  }

  /** Makes way for the trainer of a later `compile`, which may go on with the same optimizer. */
  handOverTo(next: Trainer): void {
    if (next.optimizer === this.optimizer)
      [next.ownsOptimizer, this.ownsOptimizer] = [this.ownsOptimizer, false];
    this.dispose();
  }

  /** Says how many tensors of the optimizer it freed. */
  dispose(): number {
    this.trainer.dispose();
    this.tester.dispose();
    const before = state.numTensors;
    if (this.ownsOptimizer) this.optimizer.dispose();
    return before - state.numTensors;
  }
}

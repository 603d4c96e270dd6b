import {fail} from '../../core/errors.js';
import {keep} from '../../core/scopes.js';
import {state} from '../../core/state.js';
import type {Tensor} from '../../core/tensor.js';
import type {Scalar} from '../../core/types.js';
import {add, div, divNoNan, mul} from '../../ops/arithmetic.js';
import {scalar} from '../../ops/creation.js';
import {stack} from '../../ops/joining.js';
import {mean, sum} from '../../ops/reduction.js';
import {Optimizer} from '../../train/optimizer.js';
import {SlotOptimizer} from '../../train/slot-optimizer.js';
import {withPenalties} from '../engine/activity.js';
import {CompiledFunction} from '../engine/compiled.js';
import {execute, type Flow} from '../engine/execute.js';
import type {Layer} from '../engine/layer.js';
import {withLogits} from '../engine/logits.js';
import {kerasVersionOf, layersWithin} from '../engine/sublayers.js';
import {listOf, type Mask, show} from '../engine/types.js';
import type {LayerVariable} from '../engine/variable.js';
import type {Container} from '../models/container.js';
import {formForLogits, isTraceable, lossFor, metricFor, optimizerFor} from './identifiers.js';
import type {LossOrMetricFn} from './losses.js';

type Measure = string | LossOrMetricFn;

export interface ModelCompileArgs {
  optimizer: string | Optimizer;
  /** One for all outputs, or one for each: in order or by name. */
  loss: Measure | Measure[] | Record<string, Measure>;
  /** Some for all outputs, or for each by name. */
  metrics?: Measure | Measure[] | Record<string, Measure | Measure[]>;
  /** What each output's loss is multiplied by in the total: in order or by name. */
  lossWeights?: number[] | Record<string, number>;
}

/** What training needs of a model. */
interface TrainedModel extends Container {
  isTraining: boolean;
  stopTraining: boolean;
  run(inputs: Tensor[], isTraining: boolean): Tensor[];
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

/** The mean of the values that a mask keeps, and how many those are if it applies. */
function maskedMean(values: Tensor, mask: Mask): [mean: Tensor, count?: Tensor] {
  if (!mask || mask.rank > values.rank) return [mean(values).cast('float32')];
  const kept = mask.cast('float32');
  const count = sum(kept);
  return [divNoNan(mul(mean(weighted(values, kept)), mask.size), count), count];
}

/** A compiled model's losses, metrics and optimizer, with the steps that use them. */
export class Trainer {
  optimizer!: Optimizer;
  readonly losses: LossOrMetricFn[];
  /** The total loss, that of each output if there are several, and the metrics. */
  readonly names: string[];
  private ownsOptimizer = false;
  private readonly lossWeights: number[];
  private readonly metrics: {output: number; metric: LossOrMetricFn}[] = [];
  /** Those that were trainable at `compile`. */
  private readonly weights: LayerVariable[];
  /** The layers that were trainable at `compile`, of those that freezing the model freezes for good. */
  private readonly learners: Layer[];
  private readonly trainer = new CompiledFunction(
    (batch: Examples) => this.step(batch),
    (facts) => {
      // Numbers are read on each run, but a switch such as `useNesterov` chooses the formula.
      facts.push(
        this.optimizer,
        ...Object.values(this.optimizer).filter((value) => typeof value === 'boolean'),
      );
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
    const {loss, metrics = [], lossWeights = {}, optimizer} = args ?? {};
    const {outputNames: outputs} = model;
    if (loss == null) fail("compile needs a 'loss'.");
    const given = typeof loss === 'object' ? perOutput('loss', loss, outputs) : outputs.map(() => loss);
    this.losses = given.map((one, index) =>
      lossFor(one ?? fail(`There is no loss for the output '${outputs[index]}'.`)),
    );
    this.lossWeights = perOutput('lossWeights', lossWeights ?? {}, outputs).map((weight) => weight ?? 1);
    const prefixes = outputs.length > 1 ? outputs.map((name) => `${name}_`) : [];
    this.names = ['loss', ...prefixes.map((prefix) => `${prefix}loss`)];
    const isByName = metrics && typeof metrics === 'object' && !Array.isArray(metrics);
    (isByName ? perOutput('metrics', metrics, outputs) : outputs.map(() => metrics)).forEach(
      (identifiers, output) => {
        for (const identifier of listOf(identifiers ?? [])) {
          const [name, metric] = metricFor(identifier, model.outputs[output].shape, this.losses[output]);
          this.names.push((prefixes[output] ?? '') + name);
          this.metrics.push({output, metric});
        }
      },
    );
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
    if (!kerasVersionOf(model)) return {tensors: model.run(tensors, training), masks: [], logits: []};
    return withLogits(() => execute(model.graph, model.inputs, {tensors, masks: []}, {training}));
  }

  /** The total loss, and a report: a row of the values of `names`, and a row of how much each weighs among batches. */
  private measure({xs, ys, weights}: Examples, isTraining: boolean): {loss: Tensor; report: Tensor} {
    const {tensors, masks, logits, penalties} = withPenalties(() => this.run(xs, isTraining));
    const valuesOf = (measure: LossOrMetricFn, output: number): Tensor => {
      const [scores, exact] = [logits[output], formForLogits(measure)];
      return scores && exact ? exact(ys[output], scores) : measure(ys[output], tensors[output]);
    };
    const losses = this.losses.map(
      (loss, index) => maskedMean(weighted(valuesOf(loss, index), weights[index]), masks[index])[0],
    );
    const loss = [
      ...losses.map((one, index) =>
        this.lossWeights[index] === 1 ? one : mul(one, this.lossWeights[index]),
      ),
      ...this.model.calculateLosses(),
      ...penalties.map(({total, count}) => div(total, count)),
    ].reduce((a, b) => add(a, b));
    const measured = [
      ...[loss, ...(losses.length > 1 ? losses : [])].map((value) => [value]),
      ...this.metrics.map(({output, metric}) => maskedMean(valuesOf(metric, output), masks[output])),
    ] as [Tensor, Tensor?][];
    const size = scalar(xs[0].shape[0]);
    const cells = [...measured.map(([value]) => value), ...measured.map(([, count]) => count ?? size)];
    return {loss, report: stack(cells).reshape([2, measured.length])};
  }

  private step(batch: Examples): Tensor {
    let values: Tensor | undefined;
    const total = (): Scalar => {
      const {loss, report} = this.measure(batch, true);
      values = keep(report);
      return loss as Scalar;
    };
    try {
      this.optimizer.minimize(
        total,
        false,
        this.weights.map((weight) => weight.read()),
      );
      for (const weight of this.weights)
        if (weight.constraint && weight.trainable) weight.write(weight.read());
      return (values as Tensor).clone();
    } finally {
      values?.dispose();
    }
  }

  /** Takes one step, and gives the report from before it. */
  train(batch: Examples): Tensor {
    const {model, weights, optimizer} = this;
    const run = (): Tensor => {
      if (!weights.some(({trainable}) => trainable))
        fail(`The model '${model.name}' has no trainable weights. After unfreezing some, compile it again.`);
      if (optimizer instanceof SlotOptimizer) optimizer.build(weights.map((weight) => weight.read()));
      return this.trainer.run(batch);
    };
    // A model that was frozen after `compile`, as a GAN's discriminator is, still trains by itself.
    return model.trainable || weights.length === 0
      ? run()
      : model.whileThawed([model, ...this.learners], run);
  }

  /** The report on a batch. */
  test(batch: Examples): Tensor {
    return this.tester.run(batch);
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

// TensorFlow.js, Keras 2 and Keras 3 each pass masks on in their own way, and order the states of stacked cells in
// theirs. Layers here know all three, so a model is run beside its twin from the written config.
import {scoped} from '../../../core/scopes.js';
import {sizeOf} from '../../../core/shapes.js';
import type {Tensor} from '../../../core/tensor.js';
import {tensor} from '../../../ops/creation.js';
import {blaming} from '../../engine/blame.js';
import {BuiltIn} from '../../engine/built-in.js';
import {nameOfFunction} from '../../engine/given-functions.js';
import type {Layer, SymbolicTensor} from '../../engine/layer.js';
import {LAMBDAS} from '../../engine/registry.js';
import {layersWithin} from '../../engine/sublayers.js';
import {listOf} from '../../engine/types.js';
import type {LayersModel} from '../../models/layers-model.js';
import {buildModel, readTopology} from '../../saving/topology.js';
import type {Entry} from '../origins.js';
import {inexpressible} from './layers.js';
import {weightPaths} from './weights.js';

/** The length of an axis that is free. */
const STEPS = 8;

/** A batch with padding at the end of its first example, and at the start and within its second. Each input has its own. */
function probeFor({shape: given, dtype}: SymbolicTensor, place: number, padding: number): Tensor {
  const shape = given.map((length, axis) => length ?? (axis === 0 ? 3 : STEPS));
  const [size, steps] = [sizeOf(shape.slice(1)), shape[1] ?? 1];
  const values = Array.from({length: sizeOf(shape)}, (_, at) => {
    const [example, step] = [Math.floor(at / size), Math.floor(((at % size) * steps) / size)];
    if (dtype === 'string') return 'word '.repeat(example ? STEPS : 1 + place);
    const isPadding =
      example === 0 ? step >= Math.max(1, steps - 1 - place) : example === 1 && (step + place) % 2 === 0;
    return isPadding ? padding : 1 + (at % 7) / 8;
  });
  return tensor(values as number[], shape, dtype);
}

function differ(first: Tensor | Tensor[], second: Tensor | Tensor[]): boolean {
  return listOf(first).some((tensor, at) => {
    const [ours, theirs] = [tensor, listOf(second)[at]].map((one) => one.dataSync());
    return (
      ours.length !== theirs.length ||
      [...ours].some((value, index) => Math.abs(value - theirs[index]) > 1e-4 * (1 + Math.abs(value)))
    );
  });
}

/** Refuses a model that would give other values in Keras 3. */
export function checkMasks(model: LayersModel, config: Entry, values: Map<string, Tensor>): void {
  const layers = layersWithin<Layer>(model);
  const masking = layers.find((layer) => layer.getClassName() === 'Masking') as
    {maskValue?: number} | undefined;
  const isAtRisk =
    masking ||
    layers.some(
      (layer) => (layer as {maskZero?: boolean}).maskZero || layer.getClassName() === 'StackedRNNCells',
    );
  const isOfKeras3 = layers.every(
    (layer) =>
      layer.keras === 3 || !(layer instanceof BuiltIn) || /Cell$|^Operation$/.test(layer.getClassName()),
  );
  if (!isAtRisk || isOfKeras3 || model.stateful) return;
  const functions = layers.flatMap(
    (layer) => Object.values(layer).filter((value) => typeof value === 'function') as {name: string}[],
  );
  const lambdas = Object.fromEntries(functions.map((given) => [nameOfFunction(given), given]));
  const twin = buildModel(readTopology({model_config: config, keras_version: '3'}), undefined, {
    [LAMBDAS]: lambdas,
  });
  try {
    scoped(() => {
      for (const [path, [weight]] of weightPaths(twin)) weight.read().assign(values.get(path) as Tensor);
      const inputs = model.inputs.map((input, place) => probeFor(input, place, masking?.maskValue ?? 0));
      if (!differ(model.run(inputs, false), twin.run(inputs, false))) return;
      const shared = model.layers.filter(({name}) => twin.layers.some((other) => other.name === name));
      const {name} =
        shared.find((layer) => differ(model.execute(inputs, layer.name), twin.execute(inputs, layer.name))) ??
        model;
      blaming(name, () =>
        inexpressible(
          'version 3 would treat masks or states in another way here. Make the layers with the option `keras: 3`.',
        ),
      );
    });
  } finally {
    twin.dispose();
  }
}

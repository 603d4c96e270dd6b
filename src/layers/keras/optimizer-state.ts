// Keras stores an optimizer's state as a list: the count of steps, in version 3 the learning rate unless it has a
// schedule, and then the slots.
import {dispose} from '../../core/scopes.js';
import type {ConfigDict} from '../../core/serializable.js';
import {sameShape, sizeOf} from '../../core/shapes.js';
import {tensorOf} from '../../core/tensor.js';
import {scalar} from '../../ops/creation.js';
import type {RMSPropOptimizer} from '../../train/rmsprop.js';
import type {SlotOptimizer} from '../../train/slot-optimizer.js';
import type {LayerVariable} from '../engine/variable.js';
import type {KerasModel} from '../saving/keras-file.js';
import {learningWeights} from './folders.js';
import type {StoredArray} from './hdf5.js';

/** The kind and the weight of each stored slot. */
export function slotOrder(
  optimizer: SlotOptimizer,
  weights: LayerVariable[],
  isByKind = false,
): [kind: string, weight: LayerVariable][] {
  const isRms = optimizer.getClassName() === 'RMSProp';
  const kinds = optimizer
    .slotKinds()
    .filter((kind) => !isRms || kind !== 'momentum' || (optimizer as RMSPropOptimizer).momentum);
  const together = isByKind || isRms ? [] : kinds.splice(0, 2);
  return [
    ...weights.flatMap((weight) => together.map((kind): [string, LayerVariable] => [kind, weight])),
    ...kinds.flatMap((kind) => weights.map((weight): [string, LayerVariable] => [kind, weight])),
  ];
}

/** What a slot is multiplied by in a file. Keras's velocity is that of the weights. */
export function storedScale(optimizer: SlotOptimizer): number {
  return optimizer.getClassName() === 'Momentum' && !optimizer.keras ? -optimizer.learningRate : 1;
}

/** Says whether a file's settings, if it has any, name the optimizer's kind. Weight decay changes no slot. */
function isOfKind(optimizer: SlotOptimizer, settings?: ConfigDict): boolean {
  const kindOf = (name: string): string =>
    name.replace(/^.*>/, '').toLowerCase().replace('momentum', 'sgd').replace('adamw', 'adam');
  const {class_name} = Object(settings?.optimizer ?? settings?.optimizer_config) as {class_name?: string};
  return (
    !class_name || /LossScale/.test(class_name) || kindOf(class_name) === kindOf(optimizer.getClassName())
  );
}

export async function loadOptimizerState(
  model: KerasModel,
  stored: StoredArray[],
  settings?: ConfigDict,
): Promise<void> {
  const optimizer = model.trainer?.optimizer as SlotOptimizer | undefined;
  if (stored.length === 0 || !optimizer?.slotKinds || model.trainer?.refusal) return;
  // The optimizers of TensorFlow 2.10 and before name each slot after its weight, and list them by kind.
  const isLegacy = /\/iter:0$/.test(stored[0].path);
  const weights = learningWeights(model);
  const order = slotOrder(optimizer, weights, isLegacy);
  const [count, ...rest] = stored;
  const steps = count.read()[0];
  // Scalars around the slots follow from the config and the count. Keras 2 also stores a momentum that is not in use.
  const fitting = (start: number): boolean =>
    order.every(([, {shape}], at) => rest[start + at] && sameShape(rest[start + at].shape, shape)) &&
    [...rest.slice(0, start), ...rest.slice(start + order.length)].every(
      ({shape}) => shape.length === 0 || order.length === 0,
    );
  const start = [0, 1, 2].find(fitting);
  if (start == null || !isOfKind(optimizer, settings)) {
    if (steps > 0)
      console.warn(
        `The stored state of the optimizer does not fit the optimizer or the trainable weights of '${model.name}', so it starts afresh.`,
      );
    return;
  }
  const scale = storedScale(optimizer) || 1;
  const slots = optimizer.slotKinds().flatMap((kind) =>
    weights.map((weight) => {
      const at = order.findIndex((slot) => slot[0] === kind && slot[1] === weight);
      const shape = weight.shape as number[];
      return {
        name: `${weight.name}/${kind}`,
        shape,
        values:
          at < 0 ? new Float32Array(sizeOf(shape)) : rest[start + at].read().map((value) => value / scale),
      };
    }),
  );
  const state = [
    {name: 'iter', tensor: scalar(steps, 'int32')},
    ...slots.map(({name, shape, values}) => ({name, tensor: tensorOf(values, shape, 'float32')})),
  ];
  const done = optimizer.setWeights(state);
  dispose(state.map(({tensor}) => tensor));
  return done;
}

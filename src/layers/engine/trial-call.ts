import {scoped} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import {zeros} from '../../ops/filling.js';
import {PastAllowance, reserve} from './allowance.js';
import type {Layer} from './layer.js';
import {inNameScope} from './names.js';
import {layersWithin} from './sublayers.js';
import {SymbolicTensor} from './symbolic.js';
import {type Kwargs, unwrap} from './types.js';

/** Stands for an unknown length. It is long, so that windows and strides fit. */
const TRIAL_LENGTH = 32;

function withZeros(value: unknown): unknown {
  if (!(value instanceof SymbolicTensor)) return Array.isArray(value) ? value.map(withZeros) : value;
  const shape = value.shape.map((length, axis) => length ?? (axis === 0 ? 1 : TRIAL_LENGTH));
  reserve('an input', shape);
  return zeros(shape, value.dtype);
}

/** The layers in a custom layer's fields are built by its first call, so this makes one, on zeros, if any is not. */
export function buildSublayers(layer: Layer, inputs: SymbolicTensor[], kwargs: Kwargs): void {
  const pending = 'graph' in layer ? [] : layersWithin(layer).filter(({built}) => !built);
  if (pending.length === 0) return;
  scoped(() => {
    const tensors = withZeros(inputs) as Tensor[];
    const named = Object.fromEntries(Object.entries(kwargs).map(([key, value]) => [key, withZeros(value)]));
    // A layer may be written for a list of inputs or for a single one, or refuse zeros. Its real calls will tell.
    for (const given of new Set([tensors, unwrap(tensors)])) {
      try {
        return void inNameScope(layer.name, () => layer.call(given, {...named, training: false}));
      } catch (error) {
        if (error instanceof PastAllowance) throw error;
      }
    }
  });
  if (layer.stateful && pending.every(({built, stateful}) => built || !stateful)) layer.resetStates();
}

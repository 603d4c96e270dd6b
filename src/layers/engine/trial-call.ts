import type {DataType} from '../../core/dtypes.js';
import {scoped} from '../../core/scopes.js';
import type {Tensor} from '../../core/tensor.js';
import {zeros} from '../../ops/filling.js';
import {PastAllowance, reserve} from './allowance.js';
import {inNameScope} from './names.js';
import {layersWithin, type Nesting} from './sublayers.js';
import {type Kwargs, type Shape, unwrap} from './types.js';

/** Stands for an unknown length. It is long, so that windows and strides fit. */
const TRIAL_LENGTH = 32;

/** What is needed here of a layer. */
interface Callable extends Nesting {
  name: string;
  built: boolean;
  stateful: boolean;
  call(inputs: Tensor | Tensor[], kwargs: Kwargs): unknown;
  resetStates(): void;
}

type IsSymbolic = (value: unknown) => value is {shape: Shape; dtype: DataType};

/** The layers in a custom layer's fields are built by its first call, so this makes one, on zeros, if any is not. */
export function buildSublayers(
  layer: Callable,
  inputs: unknown[],
  kwargs: Kwargs,
  isSymbolic: IsSymbolic,
): void {
  const pending = 'graph' in layer ? [] : layersWithin(layer).filter(({built}) => !built);
  if (pending.length === 0) return;
  const withZeros = (value: unknown): unknown => {
    if (!isSymbolic(value)) return Array.isArray(value) ? value.map(withZeros) : value;
    const shape = value.shape.map((length, axis) => length ?? (axis === 0 ? 1 : TRIAL_LENGTH));
    reserve('an input', shape);
    return zeros(shape, value.dtype);
  };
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

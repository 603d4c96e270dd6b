import {scoped} from '../../../core/scopes.js';
import type {Tensor} from '../../../core/tensor.js';
import {mul} from '../../../ops/arithmetic.js';
import {concat} from '../../../ops/joining.js';
import {split} from '../../../ops/slicing.js';
import type {Layer} from '../../engine/layer.js';
import {toSnakeCase} from '../../engine/names.js';
import type {LayerVariable} from '../../engine/variable.js';
import {foldersOf, type LayerOrders, projectionsOf} from '../folders.js';
import {gateScales} from '../gates.js';
import {originOf} from '../origins.js';

/** Each weight under each path at which Keras may look for it. */
export function weightPaths(model: Layer, orders?: LayerOrders): Map<string, [LayerVariable, Layer]> {
  const paths = new Map<string, [LayerVariable, Layer]>();
  for (const [layer, folder] of layerPaths(model, orders)) {
    const weights = layer.ownWeightsAsInKeras;
    const projections = projectionsOf(layer);
    const each = weights.length / (projections.length || 1);
    // Keras 3 hides the projections of grouped attention behind an underscore.
    const prefix = layer.getClassName() === 'GroupedQueryAttention' ? '_' : '';
    weights.forEach((weight, at) => {
      const part = projections.length > 0 ? `/${prefix}${projections[Math.floor(at / each)]}` : '';
      paths.set(`${folder}${part}/vars/${at % each}`, [weight, layer]);
    });
  }
  return paths;
}

export function layerPaths(model: Layer, orders?: LayerOrders): [Layer, string][] {
  const spelt = (name: string, holder?: Layer): string =>
    holder ? (originOf(holder).attributes.get(name) ?? toSnakeCase(name)) : name;
  return foldersOf(model, '', (folder, name, holder) => `${folder}/${spelt(name, holder)}`, orders);
}

/** A weight as a new tensor, with the columns of steep gates scaled so that Keras 3's hard sigmoid gives the same. */
export function forKeras3(weight: LayerVariable, layer: Layer): Tensor {
  const gates = gateScales(layer);
  if (!gates) return weight.read().clone();
  return scoped(() =>
    concat(
      split(weight.read() as Tensor, gates.length, -1).map((part, at) => mul(part, gates[at])),
      -1,
    ),
  );
}

import type {ConfigDict} from '../../core/serializable.js';
import {deserializeLayer} from './deserialize.js';
import {Layer} from './layer.js';
import {type Option, refuse} from './options.js';
import {serialize} from './registry.js';

/** An option that holds another layer, or the config of one. */
export function layerOption<T extends Layer>(
  need: string,
  isValid: (layer: Layer) => boolean,
): Option<T | ConfigDict, T> {
  return {
    read(value, name): T {
      const layer = value instanceof Layer ? value : value?.className ? deserializeLayer(value) : undefined;
      return layer && isValid(layer) ? (layer as T) : refuse(name, need, layer?.name ?? value);
    },
    write: serialize,
  };
}

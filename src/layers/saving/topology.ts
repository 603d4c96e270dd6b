import {fail} from '../../core/errors.js';
import type {ConfigDict} from '../../core/serializable.js';
import {withAllowance} from '../engine/allowance.js';
import {deserializeLayer, readingFile} from '../engine/deserialize.js';
import {type CustomObjects, type Serialized, withCustomObjects} from '../engine/registry.js';
import {translate} from '../keras/translate.js';
import {LayersModel} from '../models/layers-model.js';
import {fromPythonic} from './case-conversion.js';

/** A model's structure from a file, in the form that `fromConfig` reads. */
export function readTopology(topology: unknown): Serialized {
  const outer = (topology ?? {}) as ConfigDict;
  if ('node' in Object(outer)) fail('This is a graph model: open it with loadGraphModel.');
  const inner = (outer.model_config ?? outer) as ConfigDict;
  const model = fromPythonic(inner) as Serialized;
  if (typeof model?.className !== 'string' || !model.config)
    fail('The model has no topology with a class_name and a config.');
  const written = String(outer.keras_version ?? inner.keras_version ?? '');
  if (written.startsWith('tfjs')) return model;
  const isKeras3 = written ? parseInt(written) >= 3 : JSON.stringify(inner).includes('"batch_shape"');
  return translate(model, isKeras3 ? 3 : written ? 2 : undefined);
}

/** Makes a model. `storedBytes` says that a file of that size will set all its weights, so no initializer runs. */
export function buildModel(
  topology: Serialized,
  storedBytes: number | undefined,
  customObjects?: CustomObjects,
): LayersModel {
  const model = withCustomObjects(customObjects, () =>
    withAllowance(storedBytes, () => readingFile(storedBytes != null, () => deserializeLayer(topology))),
  );
  if (!(model instanceof LayersModel))
    fail(`The topology is that of a ${topology.className}, not of a model.`);
  model.setFastWeightInitDuringBuild(false);
  return model;
}

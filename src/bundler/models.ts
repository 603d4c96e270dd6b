import {fail, messageOf} from '../core/errors.js';
import type {GraphDef, INodeDef} from '../formats/tensorflow/graph-def.js';
import {getModelArtifactsInfoForJSON} from '../io/artifacts.js';
import {findLoadHandler} from '../io/routers.js';
import type {ModelArtifacts, SaveResult} from '../io/types.js';
import {neededClasses} from '../layers/needed-classes.js';
import {loadLayersModel} from '../layers/saving/load.js';
import {shortcutsTakenBy} from './rehearsal.js';
import {isGraphModel} from './subject.js';

/** What a bundle must know of a model. */
export interface ModelOutline {
  location: string;
  /** The nodes of a graph model, with those of its functions and its initializer. */
  nodes?: INodeDef[];
  /** The classes that a layers model names: the exports that hold those that are built in, and the others. */
  classes?: {exports: string[]; unknown: string[]};
  /** The shortcuts of the wasm backend that it takes. */
  shortcuts: string[];
}

export function isKerasFile(location: string): boolean {
  return /\.(keras|h5|hdf5)([?#]|$)/i.test(location);
}

/** A Keras file, in the form in which Tenon would save it. */
async function readKerasFile(location: string): Promise<ModelArtifacts> {
  const model = await loadLayersModel(location);
  let artifacts: ModelArtifacts = {};
  await model.save({
    async save(saved): Promise<SaveResult> {
      artifacts = saved;
      return {modelArtifactsInfo: getModelArtifactsInfoForJSON(saved)};
    },
  });
  model.dispose();
  return artifacts;
}

/** Reads a model from its `model.json`, its folder, its Keras file or its URL. */
export async function readModel(location: string): Promise<ModelArtifacts> {
  try {
    const artifacts = await (isKerasFile(location)
      ? readKerasFile(location)
      : findLoadHandler(location).load());
    return artifacts.modelTopology ? artifacts : fail('it has no modelTopology.');
  } catch (error) {
    return fail(`cannot read the model ${location}: ${messageOf(error)}`);
  }
}

async function outlineModel(location: string): Promise<ModelOutline> {
  const artifacts = await readModel(location);
  const shortcuts = await shortcutsTakenBy(location, artifacts);
  if (!isGraphModel(artifacts)) return {location, shortcuts, classes: neededClasses(artifacts.modelTopology)};
  const graphs = [artifacts.modelTopology, artifacts.modelInitializer ?? {}] as GraphDef[];
  const nodes = graphs.flatMap(({node = [], library}) => [
    ...node,
    ...(library?.function ?? []).flatMap(({nodeDef = []}) => nodeDef),
  ]);
  return {location, shortcuts, nodes};
}

/** Outlines models one after another, since each is run. */
export async function outlineModels(locations: string[] = []): Promise<ModelOutline[]> {
  const outlines: ModelOutline[] = [];
  for (const location of locations) outlines.push(await outlineModel(location));
  return outlines;
}

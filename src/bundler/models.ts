import {fail, messageOf} from '../core/errors.js';
import type {GraphDef, INodeDef} from '../graph/graph-def.js';
import {findLoadHandler} from '../io/routers.js';
import type {ModelArtifacts} from '../io/types.js';
import {shortcutsTakenBy} from './rehearsal.js';

/** What a bundle must know of a model. */
export interface ModelOutline {
  location: string;
  /** The nodes of a graph model, with those of its functions and its initializer. */
  nodes?: INodeDef[];
  /** The config of a layers model, with that of its training. */
  config?: object;
  /** The shortcuts of the wasm backend that it takes. */
  shortcuts: string[];
}

export function isGraphModel({modelTopology, format}: ModelArtifacts): boolean {
  return format === 'graph-model' || Array.isArray((modelTopology as GraphDef | undefined)?.node);
}

/** Reads a model from its `model.json`, its folder or its URL. */
export async function readModel(location: string): Promise<ModelArtifacts> {
  try {
    const artifacts = await findLoadHandler(location).load();
    return artifacts.modelTopology ? artifacts : fail('it has no modelTopology.');
  } catch (error) {
    return fail(`cannot read the model ${location}: ${messageOf(error)}`);
  }
}

async function outlineModel(location: string): Promise<ModelOutline> {
  const artifacts = await readModel(location);
  const shortcuts = await shortcutsTakenBy(location, artifacts);
  if (!isGraphModel(artifacts))
    return {location, shortcuts, config: [artifacts.modelTopology, artifacts.trainingConfig]};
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

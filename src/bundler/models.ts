import {fail, messageOf} from '../core/errors.js';
import type {GraphDef, INodeDef} from '../formats/tensorflow/graph-def.js';
import type {Node} from '../graph/graph.js';
import {allNodes} from '../graph/linking.js';
import {getModelArtifactsInfoForJSON} from '../io/artifacts.js';
import {isBytes} from '../io/model-files.js';
import {findLoadHandler} from '../io/routers.js';
import type {ModelArtifacts, SaveResult} from '../io/types.js';
import {neededClasses} from '../layers/needed-classes.js';
import {isKerasSource} from '../layers/saving/keras-file.js';
import {loadLayersModel} from '../layers/saving/load.js';
import {installed} from './installation.js';
import {openGraphModel} from './opening.js';
import {type Gains, gainsOf} from './rehearsal.js';
import {isGraphModel} from './subject.js';

/** A graph model, with its functions, subgraphs and initializer. */
export interface GraphOutline {
  /** The folder of its format. */
  format: string;
  /** The qualified op of each node. */
  ops: string[];
  /** Those of a TensorFlow graph, as its file has them. */
  nodeDefs: INodeDef[];
  /** Those of any other, as they are read. */
  nodes: Node[];
}

/** What a bundle must know of a model. */
export interface ModelOutline extends Gains {
  location: string;
  graph?: GraphOutline;
  /** The classes that a layers model names: the exports that hold those that are built in, and the others. */
  classes?: ReturnType<typeof neededClasses>;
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

/** Reads a model from its file, its folder or its URL. */
export async function readModel(location: string): Promise<ModelArtifacts> {
  try {
    const artifacts = await (isKerasSource(location)
      ? readKerasFile(location)
      : findLoadHandler(location).load());
    return artifacts.modelTopology ? artifacts : fail('it has no modelTopology.');
  } catch (error) {
    return fail(`cannot read the model ${location}: ${messageOf(error)}`);
  }
}

function outlineTensorFlow({modelTopology, modelInitializer = {}}: ModelArtifacts): GraphOutline {
  const nodeDefs = ([modelTopology, modelInitializer] as GraphDef[]).flatMap(({node = [], library}) => [
    ...node,
    ...(library?.function ?? []).flatMap(({nodeDef = []}) => nodeDef),
  ]);
  return {format: 'tensorflow', ops: nodeDefs.map((node) => `${node?.op}`), nodeDefs, nodes: []};
}

function outlineFile(location: string, artifacts: ModelArtifacts): GraphOutline {
  try {
    const model = openGraphModel(location, artifacts);
    const {ops, graphs} = model.executor.context;
    model.dispose();
    const [format] =
      Object.entries(installed().formats).find(([, {name}]) => name === artifacts.format) ?? [];
    return {format: format as string, ops, nodeDefs: [], nodes: graphs.flatMap(allNodes)};
  } catch (error) {
    return fail(`cannot read the model ${location}: ${messageOf(error)}`);
  }
}

async function outlineModel(location: string): Promise<ModelOutline> {
  const artifacts = await readModel(location);
  const gains = await gainsOf(location, artifacts);
  if (!isGraphModel(artifacts)) return {location, ...gains, classes: neededClasses(artifacts.modelTopology)};
  const graph = isBytes(artifacts.modelTopology)
    ? outlineFile(location, artifacts)
    : outlineTensorFlow(artifacts);
  return {location, ...gains, graph};
}

/** Outlines models one after another, since each is run. */
export async function outlineModels(locations: string[] = []): Promise<ModelOutline[]> {
  const outlines: ModelOutline[] = [];
  for (const location of locations) outlines.push(await outlineModel(location));
  return outlines;
}

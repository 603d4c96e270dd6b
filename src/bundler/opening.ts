import {registry} from '../graph/executor.js';
import {GraphModel} from '../graph/graph-model.js';
import type {IOHandler, ModelArtifacts} from '../io/types.js';

/** Loads a graph model although some of its ops are missing, which a tool must report or a program may add. */
export function openGraphModel(source: string | IOHandler, artifacts: ModelArtifacts): GraphModel {
  const model = new GraphModel(source);
  try {
    model.loadSync(artifacts);
  } catch (error) {
    const {unsupportedOps} = error as {unsupportedOps?: string[]};
    if (!unsupportedOps) throw error;
    // Each has a stand-in only while the file is read.
    for (const op of unsupportedOps) registry.custom.set(op, () => []);
    try {
      model.loadSync(artifacts);
    } finally {
      for (const op of unsupportedOps) registry.custom.delete(op);
      registry.version++;
    }
  }
  return model;
}

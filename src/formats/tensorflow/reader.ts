import {fail} from '../../core/errors.js';
import type {NamedTensorMap} from '../../core/types.js';
import type {Model} from '../../graph/executor.js';
import {findEdge, type Graph, type Node, type Nodes, type Port} from '../../graph/graph.js';
import type {ModelArtifacts, SignatureDef, SignatureEntry} from '../../io/types.js';
import {weightsOfSync} from '../../io/weights/decode.js';
import type {GraphDef} from './graph-def.js';
import {isHarmless, parseNodes, rawAttrsOf} from './nodes.js';

/**
 * The entries of a signature or, where it has none, the nodes that pass a test. A converter prunes an input that
 * nothing reads from the graph but not from the signature, so entries without a node are left out.
 */
function portsOf(
  nodes: Nodes,
  entries: Record<string, SignatureEntry> | undefined,
  test: (node: Node) => boolean,
): Port[] {
  const ports = Object.entries(entries ?? {}).flatMap(([key, {name, resourceId}]) => {
    const edge = findEdge(nodes, name);
    return edge ? [{...edge, key, resourceId}] : [];
  });
  if (ports.length > 0) return ports;
  return Object.values(nodes)
    .filter(test)
    .map((node) => ({node, index: 0, key: node.name}));
}

function readGraph({node}: GraphDef, signature?: SignatureDef): Graph {
  const nodes = parseNodes(node ?? []);
  const declared = Object.values(signature?.outputs ?? {});
  if (declared.length > 0 && !declared.some(({name}) => findEdge(nodes, name))) {
    fail(`the signature names the node '${declared[0].name}', which is not in the graph.`);
  }
  return {
    nodes,
    inputs: portsOf(nodes, signature?.inputs, ({op}) => op.startsWith('Placeholder')),
    outputs: portsOf(nodes, signature?.outputs, ({children}) => children.length === 0),
  };
}

/** A model's graph and, if it has one, its initializer. */
export function graphDefsOf({modelTopology, modelInitializer}: ModelArtifacts): GraphDef[] {
  return (
    modelInitializer && 'node' in modelInitializer ? [modelTopology, modelInitializer] : [modelTopology]
  ) as GraphDef[];
}

/** Reads a converted TensorFlow model. Its functions are read when they are first called. */
export function readGraphDef(artifacts: ModelArtifacts, streamed?: NamedTensorMap): Model {
  const definitions = graphDefsOf(artifacts);
  const signatures = [
    artifacts.userDefinedMetadata?.signature ?? artifacts.signature,
    artifacts.initializerSignature,
  ];
  const {versions} = definitions[0];
  return {
    graphs: definitions.map((definition, position) => readGraph(definition, signatures[position])),
    ops: definitions
      .flatMap(({node, library}) => [node, ...(library?.function ?? []).map(({nodeDef}) => nodeDef)])
      .flatMap((nodes) => nodes?.map(({op}) => `${op}`) ?? []),
    version: `${versions?.producer}.${versions?.minConsumer}`,
    isHarmless,
    // Names that start with an underscore are TensorFlow's own notes, such as where a node was placed.
    traitsOf: (node) => Object.entries(rawAttrsOf(node)).filter(([name]) => name[0] !== '_'),
    weights: Object.assign(Object.create(null), streamed ?? weightsOfSync(artifacts)) as NamedTensorMap,
  };
}

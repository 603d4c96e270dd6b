// Branches of the library that are large, seldom taken, and ruled out by facts that the code's structure cannot show.
import type {Attributes} from '../formats/onnx/attributes.js';
import * as onnx from '../formats/onnx/narrow-types.js';
import {outputType} from '../formats/onnx/typing.js';
import {isNarrow, typeName} from '../formats/tensorflow/narrow-types.js';
import {modelsIn} from './formats.js';
import type {Landmark} from './manifest.js';
import type {GraphOutline, ModelOutline} from './models.js';
import type {Usage} from './usage.js';

/** Calls that a bundle may replace with an error. The manifest says where they are. */
export interface Branch {
  /** Ends the sentence "This bundle was made without". */
  remedy: string;
  isNeeded(usage: Usage, models: ModelOutline[]): boolean;
  /** The only code that takes it, if that is known. */
  takenBy?: Landmark;
}

function storage(scheme: string): Branch {
  return {
    remedy: `${scheme}:// URLs. Bundle a program that names one, with \`tenon bundle --entry\`.`,
    isNeeded: ({strings}) => [...strings].some((text) => text.toLowerCase().startsWith(scheme)),
  };
}

/** A branch of a format's executors, which some models take. Where no model of that format is given, any might. */
function ofFormat(format: string, what: string, isTaken: (graph: GraphOutline) => boolean): Branch {
  return {
    remedy: `${what}. Pass this model to \`tenon bundle\`.`,
    isNeeded(_, models): boolean {
      const given = modelsIn(format, models);
      return given.length === 0 || given.some(({graph}) => isTaken(graph as GraphOutline));
    },
  };
}

/** A graph's strings are base64, or else lists of bytes. */
function hasChannelsFirst({nodeDefs}: GraphOutline): boolean {
  return nodeDefs.some((node) => {
    const format: unknown = node?.attr?.data_format?.s ?? '';
    return /^NC/i.test(`${Buffer.from(format as string, 'base64')}`) || /^NC/i.test(`${format}`);
  });
}

/** Says whether a node computes in, or casts to, a type of 8 or 16 bits. */
function hasNarrowTypes({nodeDefs}: GraphOutline): boolean {
  return nodeDefs.some((node) => [node?.attr?.T, node?.attr?.DstT].some((type) => isNarrow(typeName(type))));
}

function poolsChannels({nodeDefs}: GraphOutline): boolean {
  return nodeDefs.some(
    (node) =>
      node?.op === 'MaxPoolV2' || (node?.op === 'MaxPool' && Number(node.attr?.ksize?.list?.i?.[3]) > 1),
  );
}

function fusesRareActivation({nodeDefs}: GraphOutline): boolean {
  return nodeDefs
    .flatMap((node): unknown[] => node?.attr?.fused_ops?.list?.s ?? [])
    .some((name) => !/^(BiasAdd|NoOp|Relu6?)$/i.test(`${Buffer.from(name as string, 'base64')}`));
}

/** Says whether a pool is dilated, has more than two axes, or tells where its maxima are. */
function hasRareOnnxPool({nodes}: GraphOutline): boolean {
  return nodes.some(({op, attrs, outputNames}) => {
    const {kernel_shape = [], dilations = []} = attrs as Attributes;
    return (
      op.endsWith('Pool') &&
      (kernel_shape.length > 2 || dilations.some((each) => each !== 1) || outputNames?.[1])
    );
  });
}

/** Says whether a program can reach a fused kernel other than through a graph model. */
function mayFuse({uses}: Usage): boolean {
  const names = /fused|backend_util|layers|^models?$|sequential|kernel|engine/i;
  return uses.some(
    ({entry, path}) => path.length === 0 || /layers/.test(entry) || path.some((name) => names.test(name)),
  );
}

export const BRANCHES: Record<string, Branch> = {
  downloads: storage('downloads'),
  indexeddb: storage('indexeddb'),
  localstorage: storage('localstorage'),
  kerasSaving: {
    remedy: 'saving Keras files. Bundle a program that calls `save`, with `tenon bundle --entry`.',
    isNeeded: ({properties, strings, uses}) =>
      properties.has('save') ||
      strings.has('save') ||
      uses.some(({path}) => path.length === 0 || path.includes('callbacks')),
  },
  loops: {remedy: "compiled loops. Import 'tenonjs/layers'.", isNeeded: () => true, takenBy: 'loops'},
  drafts: {remedy: 'drafts. Pass this model to `tenon bundle`.', isNeeded: () => true, takenBy: 'drafts'},
  divisions: {
    remedy: 'floorDiv and mod. Name them in the program.',
    isNeeded: () => true,
    takenBy: 'divisions',
  },
  depthPools: ofFormat(
    'tensorflow',
    'pools over channels',
    (graph) => hasChannelsFirst(graph) || poolsChannels(graph),
  ),
  fusedActivations: {
    remedy: 'this fused activation. Pass this model to `tenon bundle`.',
    isNeeded: (usage, models) =>
      mayFuse(usage) ||
      models.length === 0 ||
      models.some(({graph}) => graph?.format !== 'tensorflow' || fusesRareActivation(graph)),
  },
  channelsFirst: ofFormat('tensorflow', 'channels-first ops', hasChannelsFirst),
  narrowTypes: ofFormat('tensorflow', 'types of 8 and 16 bits', hasNarrowTypes),
  onnxNarrowTypes: ofFormat('onnx', 'types of 8 and 16 bits', ({nodes}) =>
    nodes.some((node) => onnx.isNarrow(outputType(node))),
  ),
  onnxIntegerProducts: ofFormat('onnx', 'products of integers', ({nodes}) =>
    nodes.some(({op}) => op === 'DequantizeLinear'),
  ),
  onnxRareMaxPools: ofFormat('onnx', 'this kind of pool', hasRareOnnxPool),
  onnxRareAveragePools: ofFormat('onnx', 'this kind of pool', hasRareOnnxPool),
  onnxTraining: ofFormat('onnx', 'training_mode', ({nodes}) =>
    nodes.some(({attrs}) => (attrs as Attributes).training_mode),
  ),
};

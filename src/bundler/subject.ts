import {contractOf, ownKernelOf} from '../compiler/calls.js';
import {isBoxed} from '../core/dtypes.js';
import type {Program} from '../core/program.js';
import type {Tensor} from '../core/tensor.js';
import type {Run} from '../graph/executor.js';
import type {GraphDef} from '../formats/tensorflow/graph-def.js';
import type {PortInfo} from '../graph/graph.js';
import {Frame} from '../graph/interpreter.js';
import {checkInput, describePort, resolveName} from '../graph/ports.js';
import {traceStretch} from '../graph/stretches/trace.js';
import {isBytes} from '../io/model-files.js';
import type {ModelArtifacts} from '../io/types.js';
import {loadLayersModel} from '../layers/saving/load.js';
import {openGraphModel} from './opening.js';

/** A model of either kind, as far as running it at build time goes. */
export interface Subject {
  /** Each has the name by which `run` takes it, and may have another. */
  inputs: (PortInfo & {alias?: string})[];
  outputs: string[];
  /** Names the nodes that no fixed program for these inputs can hold. */
  findObstacles(inputs: Tensor[]): string[];
  run(inputs: Tensor[]): Tensor[];
  runAsync(inputs: Tensor[]): Promise<Tensor[]>;
  dispose(): void;
}

/** The labels of the calls that need JavaScript. */
export function callsOnHost({calls}: Program): string[] {
  return calls
    .filter((call) => {
      const hasBody = contractOf(call)?.view || 'body' in (ownKernelOf(call.kernelName) ?? {});
      return !hasBody || call.outputs.some(({dtype}) => isBoxed(dtype));
    })
    .flatMap(({labels, kernelName}) =>
      labels?.length ? labels.map((label) => `${label} (${kernelName})`) : kernelName,
    );
}

function graphSubject(location: string, artifacts: ModelArtifacts, wanted: string[]): Subject {
  const model = openGraphModel(location, artifacts);
  const {executor} = model;
  const outputs = wanted.length > 0 ? wanted : executor.outputs.map(({key}) => key);
  const fetches = outputs.map((name) => resolveName(executor.graph, executor.outputs, name, 'output'));
  return {
    inputs: executor.inputs
      .filter(({resourceId}) => resourceId == null)
      .map((port) => ({...describePort(port), alias: port.key})),
    outputs,
    findObstacles(inputs): string[] {
      const tables = executor.inputs.filter(({resourceId}) => resourceId != null);
      if (tables.length > 0) return tables.map(({node}) => `${node.name} (a lookup table)`);
      executor.inputs.forEach((port, index) => checkInput(port, inputs[index]));
      const plan = executor.plan(executor.inputs, fetches);
      const fixed = new Set(plan.constants.flatMap((constant, slot) => (constant ? [slot] : [])));
      const run: Run = {context: executor.context, isAsync: false, resources: new Map()};
      const {eager, rest, reads, compiled} = traceStretch(
        {steps: plan.steps, fixed},
        [],
        plan.fetches,
        new Frame(plan, inputs),
        run,
      );
      const left = new Set([...eager, ...rest.steps].map(({slot}) => slot));
      const read = new Set(reads.map(({slot}) => slot));
      const first = plan.steps.filter(({slot, sources}) =>
        left.has(slot)
          ? !sources.some((source) => left.has(source.slot))
          : sources.some((source) => read.has(source.slot)),
      );
      const names = [...first.map(({node}) => `${node.name} (${node.op})`), ...callsOnHost(compiled.program)];
      compiled.dispose();
      return names;
    },
    run: (inputs) => [model.execute(inputs, outputs)].flat(),
    runAsync: async (inputs) => [await model.executeAsync(inputs, outputs)].flat(),
    dispose: () => model.dispose(),
  };
}

async function layersSubject(artifacts: ModelArtifacts, wanted: string[]): Promise<Subject> {
  const model = await loadLayersModel({load: async () => ({...artifacts, trainingConfig: undefined})});
  const run = (inputs: Tensor[]): Tensor[] =>
    [wanted.length > 0 ? model.execute(inputs, wanted) : model.predictOnBatch(inputs)].flat();
  return {
    inputs: model.inputs.map(({shape, dtype}, index) => ({
      name: model.inputNames[index],
      shape: shape.map((length) => length ?? -1),
      dtype,
    })),
    outputs: wanted.length > 0 ? wanted : model.outputNames,
    findObstacles: () => model.layers.filter(({stateful}) => stateful).map(({name}) => `${name} (stateful)`),
    run,
    runAsync: async (inputs) => run(inputs),
    dispose: () => void model.dispose(),
  };
}

export function isGraphModel({modelTopology, format}: ModelArtifacts): boolean {
  return (
    format === 'graph-model' ||
    isBytes(modelTopology) ||
    Array.isArray((modelTopology as GraphDef | undefined)?.node)
  );
}

/** `wanted` names the nodes or layers to compute in place of the model's outputs. */
export async function openSubject(
  location: string,
  artifacts: ModelArtifacts,
  wanted: string[] = [],
): Promise<Subject> {
  return isGraphModel(artifacts)
    ? graphSubject(location, artifacts, wanted)
    : layersSubject(artifacts, wanted);
}

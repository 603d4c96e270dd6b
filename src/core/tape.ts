import {ownerOf} from './backend.js';
import {copyAttributes, listInputs, mapInputs} from './contract.js';
import {Add, Fill} from './contracts.js';
import {fail} from './errors.js';
import {getGradient, type GradConfig} from './gradient-registry.js';
import {keep, scoped} from './scopes.js';
import {sameShape, showShape} from './shapes.js';
import {state} from './state.js';
import {type KernelCall, run, Tensor} from './tensor.js';

interface TapeEntry extends KernelCall {
  /** Stands in for the registered gradient, with the tensors that it saved. */
  custom?: {config: GradConfig; saved: Tensor[]};
}

/** A gradient, or null for one that is known to be zero. */
type Flow = Tensor | null;

function isDifferentiable({dtype}: Tensor): boolean {
  return dtype === 'float32' || dtype === 'complex64';
}

function filled(shape: number[], value: number, {dtype}: Tensor): Tensor {
  return run(Fill, {}, {shape, value, dtype: dtype === 'complex64' ? dtype : 'float32'});
}

function savedFor(
  {inputsToSave = [], saveAllInputs, outputsToSave = []}: GradConfig,
  call: KernelCall,
): Tensor[] {
  const named = call.inputs as Record<string, Tensor>;
  if (saveAllInputs && !Array.isArray(call.inputs))
    fail(`The gradient of ${call.kernelName} has saveAllInputs, which is for a list of inputs.`);
  const inputs = saveAllInputs ? listInputs(call.inputs) : inputsToSave.map((name) => named[name]);
  return [...inputs, ...call.outputs.filter((_, index) => outputsToSave[index])];
}

/**
 * Holds a tensor's present values past its disposal or assignment, until it is itself disposed. It has the same
 * id, so an outer tape takes calls on it for calls on the original, which is what makes higher orders work.
 */
export function snapshotOf(tensor: Tensor): Tensor {
  const {shape, dtype, dataId, id} = tensor;
  tensor.throwIfDisposed();
  ownerOf(dataId).incRef(dataId);
  return keep(new Tensor(shape, dtype, dataId, id));
}

/** Records the kernel calls that depend on some tensors, and differentiates through them. */
export class Tape {
  private readonly entries: TapeEntry[] = [];
  private readonly snapshots: Tensor[] = [];
  private readonly watched: Set<number>;

  constructor(private readonly sources: Tensor[]) {
    this.watched = new Set(sources.map(({id}) => id));
  }

  private readonly snapshot = (tensor: Tensor): Tensor => {
    const copy = snapshotOf(tensor);
    this.snapshots.push(copy);
    return copy;
  };

  /** Says whether a tensor depends on the sources. */
  watches({id}: Tensor): boolean {
    return this.watched.has(id);
  }

  /** Adds a source, before any call on it is recorded. Gives a snapshot of it, which lasts as long as the tape. */
  addSource(tensor: Tensor): Tensor {
    this.watched.add(tensor.id);
    return this.sources[this.sources.push(this.snapshot(tensor)) - 1];
  }

  record({kernelName, inputs, attrs, outputs, custom}: TapeEntry): void {
    if (!listInputs(inputs).some(({id}) => this.watched.has(id))) return;
    for (const {id} of outputs) this.watched.add(id);
    this.entries.push({
      kernelName,
      attrs: copyAttributes(attrs),
      inputs: mapInputs(inputs, this.snapshot),
      outputs: outputs.map(this.snapshot),
      custom: custom && {config: custom.config, saved: custom.saved.map(this.snapshot)},
    });
  }

  /** Runs a function while recording. */
  watch<T>(action: () => T): T {
    const {tapes, kernelDepth} = state;
    // Inside a kernel the outer tapes stay deaf, while this one must hear.
    state.tapes = kernelDepth > 0 ? [this] : [...tapes, this];
    state.kernelDepth = 0;
    try {
      return action();
    } finally {
      state.tapes = tapes;
      state.kernelDepth = kernelDepth;
    }
  }

  /** The gradient of `y` for each source, or undefined for a source that `y` does not depend on. */
  backpropagate(y: Tensor, dy: Tensor | null | undefined): (Tensor | undefined)[] {
    const flows = new Map<number, Flow>([[y.id, dy ? dy.clone() : filled(y.shape, 1, y)]]);
    const sourceIds = new Set(this.sources.map(({id}) => id));
    for (const entry of this.entries.reverse()) {
      if (!entry.outputs.some(({id}) => flows.has(id))) continue;
      for (const [input, flow] of scoped(() => this.pullBack(entry, flows))) {
        const earlier = flows.get(input.id);
        flows.set(input.id, earlier && flow ? run(Add, {a: earlier, b: flow}, {}) : (earlier ?? flow));
        if (earlier && flow) for (const part of [earlier, flow]) part.dispose();
      }
      for (const {id} of entry.outputs) if (!sourceIds.has(id)) flows.get(id)?.dispose();
    }
    return this.sources.map((x) =>
      flows.has(x.id) ? (flows.get(x.id)?.clone() ?? filled(x.shape, 0, x)) : undefined,
    );
  }

  /** What flows from a call's outputs to each watched input. Each tensor is new. */
  private pullBack(entry: TapeEntry, flows: Map<number, Flow>): [Tensor, Flow][] {
    const {kernelName, attrs, outputs, custom} = entry;
    const inputs = Object.entries(entry.inputs).filter(
      (named): named is [string, Tensor] => named[1] != null && this.watched.has(named[1].id),
    );
    const config = custom?.config ?? getGradient(kernelName);
    if (!outputs.some(({id}) => flows.get(id)) || (!config && !outputs.some(isDifferentiable))) {
      return inputs.map(([, input]) => [input, null]);
    }
    if (!config) {
      fail(
        `No gradient is registered for the kernel '${kernelName}'. Import 'tenonjs/gradients', or add one with registerGradient.`,
      );
    }
    const dys = outputs.map((output) => flows.get(output.id) ?? filled(output.shape, 0, output));
    const saved = custom?.saved ?? savedFor(config, entry);
    const derivatives = config.gradFunc(dys.length === 1 ? dys[0] : dys, saved, attrs, entry);
    return inputs.map(([name, input]) => {
      if (!derivatives[name]) {
        return config.othersAreConstant
          ? [input, null]
          : fail(`The gradient of ${kernelName} gives nothing for '${name}'.`);
      }
      const dx = derivatives[name]();
      if (!isDifferentiable(dx) || !sameShape(dx.shape, input.shape)) {
        fail(
          `The gradient of ${kernelName} for '${name}' must be float32 ${showShape(input.shape)}, ` +
            `but is ${dx.dtype} ${showShape(dx.shape)}.`,
        );
      }
      return [input, dx.clone()];
    });
  }

  dispose(): void {
    for (const snapshot of this.snapshots) snapshot.dispose();
  }
}

/** Tells the tapes of a call that has a gradient of its own. */
export function recordCustomCall(call: KernelCall, config: GradConfig, saved: Tensor[]): void {
  const entry: TapeEntry = {...call, custom: {config, saved}};
  if (state.kernelDepth === 0) for (const tape of state.tapes) tape.record(entry);
}

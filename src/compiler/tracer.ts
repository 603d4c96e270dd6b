import {KernelBackend, moveData, type OwnedDataId, ownerOf} from '../core/backend.js';
import {type Attributes, dynamic, type Inputs, listInputs, mapInputs, outputsOf} from '../core/contract.js';
import {launchKernel, requireKernel} from '../core/dispatch.js';
import {type BackendValues, type DataType, isBoxed, type TypedArray} from '../core/dtypes.js';
import {fail} from '../core/errors.js';
import type {Call, Executable, Program, Value} from '../core/program.js';
import {keep} from '../core/scopes.js';
import {state} from '../core/state.js';
import {Tensor, type Variable} from '../core/tensor.js';
import type {DataId, Spec, TensorInfo} from '../core/types.js';
import type {Work} from '../core/work.js';
import {ownKernelOf} from './calls.js';
import {launchOnConstants} from './constant-calls.js';
import type {Builder} from './results.js';
import {Untraceable} from './untraceable.js';

/** The buffer of a traced tensor: it has no data, and stands for a value of the program. */
interface Placeholder extends OwnedDataId {
  value: Value;
  /** Set where it stands for what a variable holds when a run starts. */
  watched?: Watched;
}

/** A variable, whose buffer is set aside for the length of the trace. */
export interface Watched {
  variable: Variable;
  buffer: DataId;
  version: number;
  placeholder: Placeholder;
  isRead?: boolean;
}

/** Where a program's input comes from, if not from the caller. */
export type Source = Variable | (() => TypedArray);

/** The caller may change an array after it has passed it as an attribute. */
function copyOf(attribute: unknown): unknown {
  return Array.isArray(attribute) ? attribute.map(copyOf) : attribute;
}

/** Says whether a tensor stands for values that exist only when a program runs. */
export function isTraced({dataId}: TensorInfo): boolean {
  return ownerOf(dataId) instanceof Tracer && !(dataId as Placeholder).value.constant;
}

/**
 * Records kernel calls on tensors that have a shape but no data, and is the backend that holds those. Every
 * other tensor is a constant, and calls on constants run at once.
 */
export class Tracer extends KernelBackend {
  /** Put on the calls that are recorded from now on. */
  labels?: string[];
  /** Whether a tape has listened. It tells tensors apart by identity, not by value. */
  hasTape = false;
  /** Asks for a program with no loops, whose steps are then recorded one by one. */
  unrolls = false;
  /** Builds a program that has loops. They set it, so that other bundles do without. */
  link?: (program: Program, builder: Builder) => Work<Executable>;
  readonly calls: Call[] = [];
  readonly inputs: Value[] = [];
  readonly sources = new Map<Value, Source>();
  readonly variables: Watched[] = [];
  /** The tensors from before the trace that it used, by id. */
  readonly captured = new Map<number, Tensor>();
  /** For a value that the expansion of a kernel with a role gave, the call before it was expanded. */
  readonly composites = new Map<Value, Call>();
  private readonly constants = new Map<DataId, Record<string, Value>>();
  private readonly held: Tensor[] = [];
  private readonly firstId = state.nextTensorId;

  /** @param freezesVariables Takes variables as constants. */
  constructor(private readonly freezesVariables: boolean) {
    super();
  }

  /** Adds an input that the caller gives to each run. */
  input<T extends Tensor>({shape, dtype}: Spec): T {
    const value = {shape: [...shape], dtype};
    this.inputs.push(value);
    return this.tensorFor(value) as T;
  }

  randomSource(shape: number[], dtype: DataType, draw: () => TypedArray): Tensor {
    const value = {shape: [...shape], dtype};
    this.sources.set(value, draw);
    return this.tensorFor(value);
  }

  watch(variable: Variable): void {
    if (ownerOf(variable.dataId) === this) {
      variable.dispose();
      throw new Untraceable(
        'a variable cannot start from a traced tensor. Make it outside the function.',
        true,
      );
    }
    const {shape, dtype, dataId: buffer, version} = variable;
    const placeholder: Placeholder = {owner: this, value: {shape, dtype}};
    this.variables.push((placeholder.watched = {variable, buffer, version, placeholder}));
    variable.dataId = placeholder;
    if (this.freezesVariables) placeholder.value = this.constant({shape, dtype, dataId: buffer});
  }

  /** The value of the program that a tensor stands for. */
  valueFor(tensor: Tensor): Value {
    tensor.throwIfDisposed();
    const owner = ownerOf(tensor.dataId);
    if (owner === this) return this.use(tensor.dataId);
    if (owner instanceof Tracer) owner.readSync(tensor.dataId);
    this.capture(tensor);
    return this.constant(tensor);
  }

  readonly launch = (
    kernelName: string,
    inputs: Inputs<Tensor>,
    attrs: Attributes,
  ): TensorInfo | TensorInfo[] => {
    requireKernel(kernelName);
    const {contract, expand} = ownKernelOf(kernelName) ?? {};
    if (!contract || contract.impure)
      throw new Untraceable(`the kernel ${kernelName} must run on each call.`);
    const given = listInputs(inputs);
    this.hasTape ||= state.tapes.length > 0;
    if (contract.shapeOnly) return launchKernel(kernelName, inputs, attrs);
    if (!given.some(isTraced)) {
      const real = (tensor: Tensor): Tensor =>
        ownerOf(tensor.dataId) === this ? (this.valueFor(tensor).constant as Tensor) : this.capture(tensor);
      return launchOnConstants(contract, mapInputs(inputs, real), attrs);
    }
    const specs = outputsOf(contract, inputs, attrs);
    if (specs === dynamic) throw new Untraceable(`the shapes that ${kernelName} gives depend on values.`);
    const describe = (outputs: Value[]): Call => ({
      kernelName,
      inputs: mapInputs(inputs, (tensor) => this.valueFor(tensor)),
      attrs: mapInputs(attrs, copyOf) as Attributes,
      outputs,
      labels: this.labels,
    });
    if (expand && !given.some(({dtype}) => isBoxed(dtype))) {
      state.kernelDepth++;
      try {
        const result = expand(inputs, attrs);
        if (contract.role && result instanceof Tensor)
          this.composites.set(this.valueFor(result), describe([]));
        return result;
      } finally {
        state.kernelDepth--;
      }
    }
    const call = describe(specs.map(({shape, dtype}) => ({shape: [...shape], dtype})));
    this.calls.push(call);
    const outputs = call.outputs.map((value) => this.tensorFor(value));
    return contract.many ? outputs : outputs[0];
  };

  override readSync(id: DataId): BackendValues {
    if (state.tracer !== this) fail('this tensor was made while a function was traced, so it has no values.');
    const {constant} = this.use(id);
    if (constant) return ownerOf(constant.dataId).readSync(constant.dataId);
    throw new Untraceable(
      'a traced tensor cannot be read: the function runs once, on shapes, to record its kernel calls. ' +
        'Return the tensor, and read it outside.',
      true,
    );
  }

  override incRef(): void {
    // A placeholder holds nothing to free.
  }

  override disposeData(): boolean {
    return true;
  }

  /** Gives the variables their buffers back. */
  restoreVariables(): void {
    for (const {variable, buffer, version} of this.variables.splice(0)) {
      if (variable.isDisposed) ownerOf(buffer).disposeData(buffer);
      else if (ownerOf(variable.dataId) !== this) ownerOf(variable.dataId).disposeData(variable.dataId);
      variable.dataId = buffer;
      variable.version = version;
    }
  }

  override dispose(): void {
    this.restoreVariables();
    for (const tensor of this.held.splice(0)) tensor.dispose();
    // A program's closures keep its tracer alive.
    for (const each of [this.captured, this.composites, this.constants]) each.clear();
    this.calls.length = 0;
  }

  /** The one constant for a buffer and a shape. It lasts until the tracer is disposed. */
  constant({dataId, shape, dtype}: TensorInfo): Value {
    const byShape = this.constants.get(dataId) ?? {};
    this.constants.set(dataId, byShape);
    if (!byShape[`${shape}`]) {
      const active = state.backend as KernelBackend;
      moveData({dataId, shape, dtype}, active);
      active.incRef(dataId);
      const constant = keep(new Tensor(shape, dtype, dataId));
      this.held.push(constant);
      byShape[`${shape}`] = {shape, dtype, constant};
    }
    return byShape[`${shape}`];
  }

  private capture(tensor: Tensor): Tensor {
    // A tape's snapshot has the id of its original, which was seen first.
    if (tensor.id < this.firstId && !this.captured.has(tensor.id)) this.captured.set(tensor.id, tensor);
    return tensor;
  }

  private use(id: DataId): Value {
    const {value, watched} = id as Placeholder;
    if (watched) watched.isRead = true;
    if (watched && !value.constant) this.sources.set(value, watched.variable);
    return value;
  }

  /** A tensor for a new value, which a loop provides. */
  standIn({shape, dtype}: Spec): Tensor {
    return this.tensorFor({shape, dtype});
  }

  tensorFor(value: Value): Tensor {
    return new Tensor([...value.shape], value.dtype, {owner: this, value});
  }
}

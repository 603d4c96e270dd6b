// Tensors run kernels and kernels make tensors, so the classes and `run` share a file.
import {activeBackend} from './backend-start.js';
import type {Attributes, Contract, Each, Inputs, Result} from './contract.js';
import {Cast, Identity, Reshape} from './contracts.js';
import {type OwnedDataId, ownerOf} from './data-owner.js';
import {launchKernel} from './dispatch.js';
import {
  type BackendValues,
  type DataType,
  type DataTypeMap,
  decodeText,
  elementBytes,
  encodeText,
  isTypedArray,
  type NumericDataType,
  zeroValues,
} from './dtypes.js';
import {fail, running} from './errors.js';
import {checkShape, nest, sameShape, showShape, sizeOf, stridesOf} from './shapes.js';
import {type CallRecord, dictionary, state} from './state.js';
import {formatValues} from './tensor-format.js';
import type {
  ArrayMap,
  DataId,
  DataToGPUOptions,
  Rank,
  ShapeMap,
  SingleValueMap,
  TensorInfo,
} from './tensor-info.js';

/** The key of the method that `using` calls; compilers fall back to this one where the engine has none. */
const DISPOSE: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');

/** A tensor's data as it lies on a GPU. Its holder disposes `tensorRef` when done. */
export interface GPUData {
  tensorRef: Tensor;
  texture?: WebGLTexture;
  buffer?: GPUBuffer;
  texShape?: [number, number];
}

export type KernelCall = CallRecord<Tensor>;

/** An immutable array of any rank, whose values lie on a backend. */
export class Tensor<R extends Rank = Rank> implements TensorInfo, Disposable {
  readonly size: number;
  /** True once `keep` has exempted it from `tidy`. */
  kept = false;
  /** True once disposed. */
  isDisposed = false;
  /** What this tensor adds to `memory().numBytes`. */
  byteCount: number;
  declare [Symbol.dispose]: () => void;

  /** Takes over one reference to the buffer. Use `tensor()` to make a tensor from values. */
  constructor(
    readonly shape: ShapeMap[R],
    readonly dtype: DataType = 'float32',
    public dataId: DataId,
    readonly id: number = state.nextTensorId++,
  ) {
    this.size = sizeOf(shape);
    state.numBytes += this.byteCount = this.size * elementBytes(dtype);
    state.numTensors++;
    if (dtype === 'string') state.numStringTensors++;
    if (state.scopeStarts.length > 0) state.tracked.push(this);
  }

  get rank(): number {
    return this.shape.length;
  }

  get rankType(): R {
    return (this.rank < 5 ? `${this.rank}` : 'higher') as R;
  }

  /** The steps in the flat values along each axis but the last. */
  get strides(): number[] {
    return stridesOf(this.shape).slice(0, -1);
  }

  /** Throws if the tensor has been disposed. */
  throwIfDisposed(): void {
    if (this.isDisposed) fail(`the tensor of shape ${showShape(this.shape)} is disposed.`);
  }

  /** A copy of the values, flat. It does not block while a GPU works. */
  async data<D extends DataType = NumericDataType>(): Promise<DataTypeMap[D]> {
    this.throwIfDisposed();
    return decoded(await ownerOf(this.dataId).read(this.dataId));
  }

  /** A copy of the values, flat. */
  dataSync<D extends DataType = NumericDataType>(): DataTypeMap[D] {
    this.throwIfDisposed();
    return decoded(ownerOf(this.dataId).readSync(this.dataId));
  }

  /** The values as they lie on the GPU. */
  dataToGPU(options?: DataToGPUOptions): GPUData {
    this.throwIfDisposed();
    return ownerOf(this.dataId).readToGPU(this.dataId, options) as GPUData;
  }

  /** The bytes of the values: of each string, for a tensor of strings. */
  async bytes(): Promise<Uint8Array[] | Uint8Array> {
    this.throwIfDisposed();
    const values = await ownerOf(this.dataId).read(this.dataId);
    return Array.isArray(values) ? values.map((text) => text.slice()) : new Uint8Array(values.buffer);
  }

  /** The values as nested arrays. */
  async array(): Promise<ArrayMap[R]> {
    return nested(this, await this.data());
  }

  /** The values as nested arrays. */
  arraySync(): ArrayMap[R] {
    return nested(this, this.dataSync());
  }

  /** A copy of the values that can be changed. */
  async buffer<D extends DataType = 'float32'>(): Promise<TensorBuffer<R, D>> {
    return new TensorBuffer(this.shape, this.dtype as D, await this.data<D>());
  }

  /** A copy of the values that can be changed. */
  bufferSync<D extends DataType = 'float32'>(): TensorBuffer<R, D> {
    return new TensorBuffer(this.shape, this.dtype as D, this.dataSync<D>());
  }

  /** Frees the tensor. Others that share its buffer stay valid. */
  dispose(): void {
    if (this.isDisposed) return;
    this.isDisposed = true;
    state.numTensors--;
    state.numBytes -= this.byteCount;
    if (this.dtype === 'string') state.numStringTensors--;
    ownerOf(this.dataId).disposeData(this.dataId);
  }

  [DISPOSE as never](): void {
    this.dispose();
  }

  /** The values as `print` shows them. */
  toString(verbose = false): string {
    const {dtype, rank, shape} = this;
    const header = verbose ? `\n  dtype: ${dtype}\n  rank: ${rank}\n  shape: [${shape}]\n  values:` : '';
    return `Tensor${header}\n    ${formatValues(this.dataSync(), shape, dtype)}`;
  }

  /** Logs the values, and when verbose the dtype and shape. */
  print(verbose = false): void {
    console.log(this.toString(verbose));
  }

  /** A second tensor of the same values, which can be disposed on its own. */
  clone<T extends Tensor>(this: T): T {
    return run(Identity, {x: this}, {});
  }

  /** The values in another dtype. */
  cast<T extends Tensor>(this: T, dtype: DataType): T;
  cast<T extends Tensor>(dtype: DataType): T;
  cast(dtype: DataType): Tensor {
    return dtype === this.dtype ? this.clone() : run(Cast, {x: this}, {dtype});
  }

  /** The values in another dtype. */
  asType<T extends Tensor>(this: T, dtype: DataType): T {
    return this.cast(dtype);
  }

  /** The same values in another shape, in which one length may be -1. */
  reshape<T extends Tensor>(shape: number[]): T {
    return run(Reshape, {x: this}, {shape});
  }

  /** The values as a vector. */
  flatten(): Tensor<Rank.R1> {
    return this.reshape([this.size]);
  }

  /** The values as a vector. */
  as1D(): Tensor<Rank.R1> {
    return this.flatten();
  }

  /** `reshape` to rank 2. */
  as2D(...shape: ShapeMap[Rank.R2]): Tensor<Rank.R2> {
    return this.reshape(shape);
  }

  /** `reshape` to rank 3. */
  as3D(...shape: ShapeMap[Rank.R3]): Tensor<Rank.R3> {
    return this.reshape(shape);
  }

  /** `reshape` to rank 4. */
  as4D(...shape: ShapeMap[Rank.R4]): Tensor<Rank.R4> {
    return this.reshape(shape);
  }

  /** `reshape` to rank 5. */
  as5D(...shape: ShapeMap[Rank.R5]): Tensor<Rank.R5> {
    return this.reshape(shape);
  }

  /** A variable that starts with these values. */
  variable(trainable = true, name?: string, dtype?: DataType): Variable<R> {
    this.throwIfDisposed();
    const initial = this.cast(dtype ?? this.dtype);
    try {
      return new Variable(initial, trainable, name);
    } finally {
      initial.dispose();
    }
  }
}

/** The variables that are not disposed, by name. */
export const registeredVariables = dictionary<Variable>();
let nextVariableName = 0;

/** A tensor that can take new values. `tidy` never disposes it. */
export class Variable<R extends Rank = Rank> extends Tensor<R> {
  /** Counts assignments, so that what was computed from the values can tell when it is stale. */
  version = 0;
  name: string;

  constructor(
    initial: Tensor<R>,
    public trainable: boolean,
    name?: string,
  ) {
    if (name && name in registeredVariables) fail(`a variable named '${name}' exists already.`);
    while (!name || name in registeredVariables) name = `${nextVariableName++}`;
    super(initial.shape, initial.dtype, initial.dataId);
    ownerOf(this.dataId).incRef(this.dataId);
    this.kept = true;
    registeredVariables[(this.name = name)] = this;
    state.tracer?.watch(this);
  }

  /** Takes the values of a tensor of the same shape and dtype. */
  assign(value: Tensor<R>): void {
    this.throwIfDisposed();
    if (!isAnyTensor(value)) fail(`the variable '${this.name}' can take only a tensor.`);
    value.throwIfDisposed();
    if (value.dtype !== this.dtype || !sameShape(value.shape, this.shape)) {
      fail(
        `the variable '${this.name}' is ${this.dtype} ${showShape(this.shape)} and cannot take ` +
          `${value.dtype} ${showShape(value.shape)}.`,
      );
    }
    const source = copyIfForeign(value);
    ownerOf(source.dataId).incRef(source.dataId);
    ownerOf(this.dataId).disposeData(this.dataId);
    this.dataId = source.dataId;
    this.version++;
    if (source !== value) source.dispose();
  }

  override dispose(): void {
    if (registeredVariables[this.name] === this) delete registeredVariables[this.name];
    super.dispose();
  }
}

/** Values on the host that can be changed one at a time and then made a tensor. */
export class TensorBuffer<R extends Rank, D extends DataType = 'float32'> {
  size: number;
  shape: ShapeMap[R];
  strides: number[];
  dtype: D;
  values: DataTypeMap[D];

  constructor(shape: ShapeMap[R], dtype?: D, values?: DataTypeMap[D]) {
    this.dtype = dtype ??= 'float32' as D;
    if (dtype === 'complex64') fail('a buffer cannot be complex64: use one for each part.');
    this.size = checkShape(shape, dtype);
    this.shape = [...shape];
    this.strides = stridesOf(shape).slice(0, -1);
    this.values = values ?? decoded(zeroValues(dtype, this.size));
    if (this.values.length !== this.size) {
      fail(`the shape ${showShape(shape)} holds ${this.size} values, but got ${this.values.length}.`);
    }
  }

  get rank(): number {
    return this.shape.length;
  }

  /** Sets the element at a location's place in `values`, if there is one. A coordinate may lie outside its axis. */
  set(value: SingleValueMap[D], ...location: number[]): void {
    if (this.rank > 0 && (location.length || 1) !== this.rank) this.refuse(location);
    const index = this.locToIndex(location);
    if (index >= 0 && index < this.size) this.values[index] = value as never;
  }

  /** The element at a location. */
  get(...location: number[]): SingleValueMap[D] {
    if (location.some((at, axis) => at < 0 || at >= this.shape[axis])) this.refuse(location);
    return this.values[this.locToIndex(location)] as SingleValueMap[D];
  }

  private refuse(location: number[]): never {
    fail(`the location ${showShape(location)} is not in a buffer of shape ${showShape(this.shape)}.`);
  }

  /** The place of a location in `values`. Its last coordinate is always that of the last axis. */
  locToIndex(location: number[]): number {
    const step = (axis: number): number => (axis < location.length - 1 ? this.strides[axis] : 1);
    return this.rank && location.reduce((index, at, axis) => index + at * step(axis), 0);
  }

  /** The location of a place in `values`. */
  indexToLoc(index: number): number[] {
    return this.shape.map(
      (length, axis) => Math.floor(index / (this.strides[axis] ?? 1)) % (axis > 0 ? length : Infinity),
    );
  }

  /** A tensor of a copy of the values. */
  toTensor(): Tensor<R> {
    const {shape, dtype, values} = this;
    if (dtype === 'string')
      return tensorOf(
        Array.from(values as string[], (text) => encodeText(text ?? '')),
        shape,
        dtype,
      );
    // The values may be in any kind of array, and backends take only that of the dtype.
    const stored = zeroValues(dtype as NumericDataType, this.size);
    stored.set(
      dtype === 'bool'
        ? Array.from(values as Uint8Array, (value) => Number(Boolean(value)))
        : (values as Float32Array),
    );
    return tensorOf(stored, shape, dtype);
  }
}

function decoded<D extends DataType>(values: BackendValues): DataTypeMap[D] {
  return (Array.isArray(values) ? values.map(decodeText) : values) as DataTypeMap[D];
}

function nested<R extends Rank>({shape, dtype}: Tensor<R>, values: ArrayLike<unknown>): ArrayMap[R] {
  // A complex tensor reads as pairs along its last axis.
  const lengths = dtype === 'complex64' ? [...shape.slice(0, -1), 2 * (shape.at(-1) ?? 1)] : shape;
  return nest(values, lengths) as ArrayMap[R];
}

/** Wraps a reference to a buffer, which the active backend holds unless it says otherwise. */
export function adopt<T extends Tensor = Tensor>(info: TensorInfo): T {
  if (info instanceof Tensor) return info as T;
  (info.dataId as OwnedDataId).owner ??= activeBackend();
  return new Tensor(info.shape.slice(), info.dtype, info.dataId) as T;
}

/** A tensor of a copy of values that are already in the form that backends store. */
export function tensorOf<T extends Tensor = Tensor>(
  values: BackendValues,
  shape: number[],
  dtype: DataType,
): T {
  if (!Array.isArray(shape)) shape = Array.from(shape);
  const tensor = adopt<T>({dataId: activeBackend().write(values, shape, dtype), shape, dtype});
  if (Array.isArray(values)) {
    state.numBytes += tensor.byteCount = values.reduce((sum, text) => sum + text.length, 0);
  }
  return tensor;
}

/** Says whether a value is a tensor, of Tenon or of a TensorFlow.js that some library has inlined. */
export function isAnyTensor(value: unknown): value is Tensor {
  return (
    typeof (value as Tensor | undefined)?.throwIfDisposed === 'function' && 'dataSync' in (value as Tensor)
  );
}

/** For a tensor of another engine, a copy in this one, which the caller or its scope disposes. Else the value. */
export function copyIfForeign<T>(value: T): T {
  const given: unknown = value;
  if (value instanceof Tensor || !isAnyTensor(given)) return value;
  const values = given.dataSync<DataType>();
  return tensorOf(Array.isArray(values) ? values.map(encodeText) : values, given.shape, given.dtype) as T;
}

/** Runs a kernel by name on the active backend, and tells the tapes. */
export function runKernel<T extends Tensor | Tensor[]>(
  kernelName: string,
  inputs: Inputs<Tensor>,
  attrs: Attributes = {},
): T {
  const outer = running.operation;
  running.operation ??= kernelName;
  try {
    const launched = (state.launch ?? launchKernel)(kernelName, inputs, attrs);
    const result = Array.isArray(launched) ? launched.map((info) => adopt(info)) : adopt(launched);
    if (state.kernelDepth === 0) {
      for (const tape of state.tapes) tape.record({kernelName, inputs, attrs, outputs: [result].flat()});
    }
    return result as T;
  } finally {
    running.operation = outer;
  }
}

/** Runs a kernel with the inputs and attributes that its contract declares. A typed array may stand for a list. */
export function run<I, A, T extends Tensor = Tensor>(
  contract: Contract<I, A>,
  inputs: NoInfer<Each<I, Tensor>>,
  attrs: NoInfer<A>,
): T;
export function run<I, A, T extends Tensor = Tensor>(
  contract: Contract<I, A, true>,
  inputs: NoInfer<Each<I, Tensor>>,
  attrs: NoInfer<A>,
): T[];
export function run<I, A>(
  contract: Contract<I, A, boolean>,
  inputs: Each<I, Tensor>,
  attrs: A,
): Result<boolean, Tensor> {
  let plain = attrs as Attributes;
  for (const name in plain) {
    const value = plain[name];
    if (typeof value === 'object' && isTypedArray(value)) plain = {...plain, [name]: [...value]};
  }
  return runKernel(contract.name, inputs as Inputs<Tensor>, plain);
}

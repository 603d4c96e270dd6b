// ONNX Runtime's tensor: a typed array, with a type and a shape.
import {fail} from '../../core/errors.js';
import {showShape, sizeOf} from '../../core/shapes.js';
import {type FromImageOptions, type ImageOptions, type ImageSource, readImage, toCanvas} from './images.js';

/** Values of float16 are their bits, and those of four bits lie two in a byte. */
export const ARRAYS = {
  float32: Float32Array,
  uint8: Uint8Array,
  int8: Int8Array,
  uint16: Uint16Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  float64: Float64Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  bool: Uint8Array,
  float16: Uint16Array,
  uint4: Uint8Array,
  int4: Uint8Array,
};

export type NumericType = keyof typeof ARRAYS;
type Dims = readonly number[];
type List = readonly number[] | readonly bigint[] | readonly boolean[] | readonly string[];

/* eslint-disable @typescript-eslint/no-namespace -- ONNX Runtime's types are named so. */
export declare namespace Tensor {
  type DataTypeMap = {
    [T in Exclude<NumericType, 'int4'>]: (typeof ARRAYS)[T]['prototype'];
  } & {int4: Int8Array; string: string[]};
  type ElementTypeMap = {[T in Type]: T extends 'bool' ? boolean : DataTypeMap[T][number]};
  type Type = keyof DataTypeMap;
  type DataType = DataTypeMap[Type];
  type ElementType = ElementTypeMap[Type];
  type DataLocation = 'none' | 'cpu' | 'cpu-pinned' | 'texture' | 'gpu-buffer' | 'ml-tensor';
}
/* eslint-enable @typescript-eslint/no-namespace */

/** The name of a typed array's class, whichever realm made it. */
function kindOf(data: unknown): string | undefined {
  const kind = ArrayBuffer.isView(data) ? (data as Uint8Array)[Symbol.toStringTag] : undefined;
  return kind?.replace('Clamped', '');
}

function inferredType(data: unknown): Tensor.Type {
  const first: unknown = Array.isArray(data) ? data[0] : undefined;
  if (typeof first === 'string' || typeof first === 'boolean')
    return typeof first === 'string' ? 'string' : 'bool';
  if (kindOf(data) === 'Float16Array') return 'float16';
  const [type] = Object.entries(ARRAYS).find(([, {name}]) => name === kindOf(data)) ?? [];
  if (type) return type as Tensor.Type;
  throw new TypeError(
    "Tensor: these values do not tell their type. Name it first, as in new Tensor('float32', values).",
  );
}

function checkedData(type: Tensor.Type, data: unknown): Tensor.DataType {
  if (type === 'string' && Array.isArray(data)) return data;
  if (type !== 'string' && !Object.hasOwn(ARRAYS, type))
    throw new TypeError(`Tensor: there is no type '${type}'.`);
  const kind = type === 'string' ? Array : ARRAYS[type];
  // Callers look for this class too, and where it exists they take a float16 tensor's elements for numbers.
  const halves = type === 'float16' && (globalThis as {Float16Array?: Uint16ArrayConstructor}).Float16Array;
  if (Array.isArray(data)) {
    if (halves) return halves.from(data);
    if (type.endsWith('int64')) return (kind as BigInt64ArrayConstructor).from(data, BigInt);
    if (!/float16|int4/.test(type)) return (kind as Float32ArrayConstructor).from(data);
  }
  const given = data as Uint16Array<ArrayBuffer>;
  if (halves && /^(Uint|Float)16/.test(`${kindOf(data)}`))
    return data instanceof halves ? data : new halves(given.buffer, given.byteOffset, given.length);
  if (kindOf(data) !== kind.name && !(type === 'int4' && kindOf(data) === 'Int8Array'))
    throw new TypeError(
      `Tensor: the values of a ${type} tensor must be a ${kind.name}, but are ${kindOf(data) ?? typeof data}.`,
    );
  return data instanceof Uint8ClampedArray ? Uint8Array.from(data) : given;
}

function notOnHost(name: string): never {
  return fail(`Tensor.${name}: Tenon's sessions take and give tensors on the CPU only.`);
}

/** ONNX Runtime's tensor of one type. It shares the typed array that it is given. */
export class TypedTensor<T extends Tensor.Type> {
  readonly type: T;
  readonly dims: Dims;
  readonly size: number;
  // Programs copy and post tensors by their own properties, which were `data` before version 1.17 and `cpuData` since.
  readonly data: Tensor.DataTypeMap[T];
  private cpuData?: Tensor.DataTypeMap[T];
  private dataLocation: Tensor.DataLocation = 'cpu';

  constructor(...args: unknown[]) {
    const [type, data, dims] = (typeof args[0] === 'string' ? args : [inferredType(args[0]), ...args]) as [
      T,
      unknown,
      Dims?,
    ];
    this.type = type;
    this.data = this.cpuData = checkedData(type, data) as Tensor.DataTypeMap[T];
    this.dims = dims === undefined ? [this.data.length] : dims;
    if (
      !Array.isArray(this.dims) ||
      !this.dims.every((length) => Number.isSafeInteger(length) && length >= 0)
    )
      throw new RangeError(`Tensor: dims must be an array of whole numbers from 0 up, but are ${dims}.`);
    this.size = sizeOf(this.dims);
    if (this.data.length !== (type.endsWith('int4') ? Math.ceil(this.size / 2) : this.size))
      fail(
        `Tensor: the shape ${showShape(this.dims)} has ${this.size} elements, but ${this.data.length} were given.`,
      );
  }

  /** The pixels of an image, by default as RGB from 0 to 1 with the shape `[1, 3, height, width]`. */
  static async fromImage(
    image: ImageSource,
    options?: FromImageOptions,
  ): Promise<TypedTensor<'float32'> | TypedTensor<'uint8'>> {
    return new TypedTensor<'float32'>(...(await readImage(image, options)));
  }

  static fromPinnedBuffer<T extends NumericType>(
    type: T,
    buffer: Tensor.DataTypeMap[T],
    dims?: Dims,
  ): TypedTensor<T> {
    return Object.assign(new TypedTensor<T>(type, buffer, dims), {dataLocation: 'cpu-pinned'} as object);
  }

  static fromTexture(_texture: unknown, _options: object): TypedTensor<'float32'> {
    return notOnHost('fromTexture');
  }

  static fromGpuBuffer(_buffer: unknown, _options: object): Tensor {
    return notOnHost('fromGpuBuffer');
  }

  static fromMLTensor(_tensor: unknown, _options: object): Tensor {
    return notOnHost('fromMLTensor');
  }

  get location(): Tensor.DataLocation {
    return this.dataLocation;
  }

  get texture(): WebGLTexture {
    return notOnHost('texture');
  }

  get gpuBuffer(): GPUBuffer {
    return notOnHost('gpuBuffer');
  }

  get mlTensor(): {destroy(): void} {
    return notOnHost('mlTensor');
  }

  async getData(_releaseData?: boolean): Promise<Tensor.DataTypeMap[T]> {
    return this.data;
  }

  /** A tensor that shares these values. */
  reshape(dims: Dims): TypedTensor<T> {
    return new TypedTensor(this.type, this.data, dims);
  }

  toImageData(options?: ImageOptions): ImageData {
    const context = toCanvas(this.data as Float32Array, this.dims, options);
    return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  }

  toDataURL(options?: ImageOptions): string {
    return toCanvas(this.data as Float32Array, this.dims, options).canvas.toDataURL();
  }

  /** Lets go of the values. Nothing else needs freeing. */
  dispose(): void {
    this.cpuData = undefined;
    this.dataLocation = 'none';
    Object.defineProperty(this, 'data', {enumerable: false, get: () => fail('The tensor is disposed.')});
  }
}

/** The type that a typed array stands for by itself. */
type TypeOf<Data> = {
  [T in Tensor.Type]: Data extends Tensor.DataTypeMap[T] ? T : never;
}[Exclude<NumericType, 'bool' | 'float16' | 'int4' | 'uint4'>];

export interface TensorConstructor extends Pick<
  typeof TypedTensor,
  Exclude<keyof typeof TypedTensor, 'prototype'>
> {
  new <T extends Tensor.Type>(type: T, data: Tensor.DataTypeMap[T] | List, dims?: Dims): TypedTensor<T>;
  new (type: 'uint8', data: Uint8ClampedArray, dims?: Dims): TypedTensor<'uint8'>;
  new (data: Uint8ClampedArray, dims?: Dims): TypedTensor<'uint8'>;
  new (data: readonly string[], dims?: Dims): TypedTensor<'string'>;
  new (data: readonly boolean[], dims?: Dims): TypedTensor<'bool'>;
  new <Data extends Tensor.DataType>(data: Data, dims?: Dims): TypedTensor<TypeOf<Data>>;
  readonly prototype: Tensor;
}

export type Tensor = TypedTensor<Tensor.Type>;

/** ONNX Runtime's tensor: `new Tensor('float32', values, dims)`. */
export const Tensor = TypedTensor as TensorConstructor;

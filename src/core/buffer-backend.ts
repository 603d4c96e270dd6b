import {KernelBackend, type OwnedDataId} from './backend.js';
import {type Attributes, type Inputs, mapInputs} from './contract.js';
import type {BackendValues, DataType} from './dtypes.js';
import type {EncodedValues} from './encoded.js';
import {sizeOf} from './shapes.js';
import type {DataId, Spec, TensorInfo} from './types.js';

/** The `dataId` of a `BufferBackend`. The backend keeps no table of these, so leaked ones can be collected. */
export interface StoredBuffer<Storage> extends OwnedDataId {
  references: number;
  dtype: DataType;
  size: number;
  /** The values, while they lie on the host. */
  values: BackendValues | undefined;
  /** Set in place of `values` for a weight that stays in its file. It is kept when the device has a copy. */
  encoded: EncodedValues | undefined;
  /** Where the values lie on the device, while they do. */
  storage: Storage | undefined;
}

/** The body of a kernel that fills outputs made for it. `context` is whatever else its backend gives it to work with. */
export type KernelBody<Operand, Context = void> = (
  inputs: Inputs<Operand>,
  attrs: Attributes,
  outputs: Operand[],
  context: Context,
) => void;

/**
 * Reference counting for Tenon's own backends. A buffer starts on the host, or with no contents if it is an
 * output; a subclass gives it device storage when a kernel first asks for it as an operand.
 */
export abstract class BufferBackend<
  Storage = unknown,
  Operand = unknown,
  Context = void,
> extends KernelBackend {
  /** True of one whose kernels take buffers that are `encoded`. */
  declare keepsEncoded?: boolean;
  private bufferCount = 0;

  /** A tensor as this backend's kernels see it. */
  abstract operand(info: TensorInfo): Operand;

  /** A copy of the values of a buffer that does not lie on the host. */
  protected abstract download(buffer: StoredBuffer<Storage>): BackendValues;

  /** Frees a buffer's device storage. */
  protected release?(buffer: StoredBuffer<Storage>): void;

  buffer(id: DataId): StoredBuffer<Storage> {
    return id as StoredBuffer<Storage>;
  }

  /** A new buffer with one reference. It takes the values, which the caller must not change later. */
  makeTensorInfo(shape: number[], dtype: DataType, values?: BackendValues): TensorInfo {
    const size = sizeOf(shape);
    const dataId: StoredBuffer<Storage> = {
      owner: this,
      references: 1,
      dtype,
      size,
      values,
      encoded: undefined,
      storage: undefined,
    };
    this.bufferCount++;
    return {dataId, shape, dtype};
  }

  /** Runs a kernel's body on operands. */
  execute(
    body: KernelBody<Operand, Context>,
    inputs: Inputs<TensorInfo>,
    attrs: Attributes,
    outputs: TensorInfo[],
  ): void {
    const operand = (info: TensorInfo): Operand => this.operand(info);
    body(mapInputs(inputs, operand), attrs, outputs.map(operand), undefined as Context);
  }

  /** The values for a host kernel to read. They may be a view that lasts only for the call. */
  peek(id: DataId): BackendValues {
    const buffer = this.buffer(id);
    return buffer.values ?? buffer.encoded?.values() ?? this.download(buffer);
  }

  override write(values: BackendValues, shape: Spec['shape'], dtype: DataType): DataId {
    return this.makeTensorInfo(shape, dtype, values?.slice()).dataId;
  }

  override move(
    id: DataId,
    values: BackendValues,
    shape: number[],
    dtype: DataType,
    references: number,
  ): void {
    Object.assign(id, this.makeTensorInfo(shape, dtype, values).dataId, {references});
  }

  override readSync(id: DataId): BackendValues {
    const buffer = this.buffer(id);
    return (buffer.values ?? buffer.encoded?.values())?.slice() ?? this.download(buffer);
  }

  override incRef(id: DataId): void {
    this.buffer(id).references++;
  }

  override refCount(id: DataId): number {
    return this.buffer(id).references;
  }

  override disposeData(id: DataId, force = false): boolean {
    const buffer = this.buffer(id);
    if (!buffer.references) return true;
    if (--buffer.references > 0 && !force) return false;
    if (buffer.storage !== undefined || buffer.encoded) this.release?.(buffer);
    buffer.references = 0;
    buffer.values = buffer.encoded = buffer.storage = undefined;
    this.bufferCount--;
    return true;
  }

  override numDataIds(): number {
    return this.bufferCount;
  }
}

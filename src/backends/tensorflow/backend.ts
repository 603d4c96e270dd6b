import type {BackendMemoryInfo} from '../../core/backend.js';
import {BufferBackend, type StoredBuffer} from '../../core/buffer-backend.js';
import {type BackendValues, type DataType, type TypedArray, zeroValues} from '../../core/dtypes.js';
import type {HostTensor} from '../../core/kernel-forms.js';
import {sameShape} from '../../core/shapes.js';
import type {TensorInfo} from '../../core/types.js';
import {reshape} from './eager.js';
import {deleteHandle, download, type Handle, shapeOf, upload} from './handles.js';
import {cApi} from './library/c-api.js';

/** Tensors that share a buffer may each have another shape than its handle. */
interface Resident {
  handle: Handle;
  shape: number[];
}

/** Up to this many elements, values stay on the host too: they are mostly shapes, which are read back. */
const SMALL_SIZE = 16;

/**
 * Keeps tensors in TensorFlow between ops. Its operands are host tensors, so that it can run cpu's kernels as they
 * are; its own kernels ask for `handle`.
 */
export class NativeBackend extends BufferBackend<Resident, HostTensor> {
  private readonly transfers = {uploads: 0, downloads: 0};
  private readonly leaked = new FinalizationRegistry(deleteHandle);

  /** A tensor's handle, in the tensor's shape. It lasts until the temporaries are deleted. */
  handle({dataId, shape, dtype}: TensorInfo): Handle {
    const buffer = this.buffer(dataId);
    if (!buffer.storage) {
      this.store(buffer, upload(buffer.values as TypedArray, shape, dtype), shape);
      this.transfers.uploads++;
      if (buffer.size > SMALL_SIZE) buffer.values = undefined;
    }
    const resident = buffer.storage as Resident;
    return sameShape(resident.shape, shape) ? resident.handle : reshape(resident.handle, shape);
  }

  /** Says whether a tensor lies in TensorFlow already. */
  holds({dataId}: TensorInfo): boolean {
    const {owner, storage} = this.buffer(dataId);
    return owner === this && storage !== undefined;
  }

  /** A new buffer that takes over a handle. */
  wrap(handle: Handle, dtype: DataType): TensorInfo {
    const info = this.makeTensorInfo(shapeOf(handle), dtype);
    this.store(this.buffer(info.dataId), handle, info.shape);
    return info;
  }

  private store(buffer: StoredBuffer<Resident>, handle: Handle, shape: number[]): void {
    buffer.storage = {handle, shape};
    this.leaked.register(buffer, handle, buffer);
  }

  override operand({dataId, shape, dtype}: TensorInfo): HostTensor {
    return {shape, dtype, values: this.peek(dataId) as TypedArray};
  }

  protected override download(buffer: StoredBuffer<Resident>): BackendValues {
    if (!buffer.storage) return (buffer.values = zeroValues(buffer.dtype, buffer.size));
    this.transfers.downloads++;
    return download(buffer.storage.handle, buffer.dtype);
  }

  protected override release(buffer: StoredBuffer<Resident>): void {
    this.leaked.unregister(buffer);
    deleteHandle((buffer.storage as Resident).handle);
  }

  /** Also counts the tensors that have been copied to TensorFlow and back. */
  override memory(): BackendMemoryInfo & {uploads: number; downloads: number} {
    return {unreliable: false, ...this.transfers};
  }
}

/** The factory to give to `registerBackend('tensorflow', …)`. It throws if libtensorflow cannot be loaded. */
export function createBackend(): NativeBackend {
  cApi();
  return new NativeBackend();
}

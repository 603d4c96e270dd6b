import type {BackendMemoryInfo} from '../../core/backend.js';
import {BufferBackend, type StoredBuffer} from '../../core/buffer-backend.js';
import {
  type BackendValues,
  type DataType,
  type DataTypeMap,
  decodeText,
  type TypedArray,
  zeroValues,
} from '../../core/dtypes.js';
import type {HostTensor} from '../../core/kernel-forms.js';
import {adopt, type Tensor, TensorBuffer} from '../../core/tensor.js';
import type {DataId, Rank, ShapeMap, TensorInfo} from '../../core/types.js';

/** Plain TypeScript on typed arrays: the reference that the other backends are checked against. */
export class CpuBackend extends BufferBackend<never, HostTensor> {
  /** How users' kernels read an input: `backend.data.get(x.dataId).values`. */
  readonly data = {get: (id: DataId): StoredBuffer<never> => this.buffer(id)};

  override operand({dataId, shape, dtype}: TensorInfo): HostTensor {
    return {shape, dtype, values: this.peek(dataId) as TypedArray};
  }

  protected override download(buffer: StoredBuffer<never>): BackendValues {
    return (buffer.values = zeroValues(buffer.dtype, buffer.size));
  }

  /** How users' kernels return a tensor. */
  makeOutput<T extends Tensor>(values: BackendValues, shape: number[], dtype: DataType): T {
    return adopt(this.makeTensorInfo(shape, dtype, values));
  }

  /** How users' kernels read an input by location. */
  bufferSync<R extends Rank, D extends DataType>({dataId, shape, dtype}: TensorInfo): TensorBuffer<R, D> {
    const values = this.readSync(dataId);
    return new TensorBuffer(
      shape as ShapeMap[R],
      dtype as D,
      (Array.isArray(values) ? values.map(decodeText) : values) as DataTypeMap[D],
    );
  }

  /** How users' kernels free a temporary. */
  disposeIntermediateTensorInfo({dataId}: TensorInfo): void {
    this.disposeData(dataId);
  }

  override memory(): BackendMemoryInfo {
    return {
      unreliable: true,
      reasons: ['The garbage collector may have freed tensors that were never disposed.'],
    };
  }
}

/** The factory to give to `registerBackend('cpu', …)`. */
export function createBackend(): CpuBackend {
  return new CpuBackend();
}

import type {BackendValues, DataType} from './dtypes.js';
import type {DataId, DataToGPUOptions, TensorInfo} from './tensor-info.js';

/** What tensors and the registry need of a backend. `KernelBackend` implements it, and describes each member. */
export interface DataOwner {
  isFallback?: boolean;
  settled?: Promise<unknown>;
  write(values: BackendValues, shape: number[], dtype: DataType): DataId;
  move(id: DataId, values: BackendValues, shape: number[], dtype: DataType, refCount: number): void;
  readSync(id: DataId): BackendValues;
  read(id: DataId): Promise<BackendValues>;
  readToGPU(id: DataId, options?: DataToGPUOptions): {tensorRef: TensorInfo};
  incRef(id: DataId): void;
  refCount(id: DataId): number;
  disposeData(id: DataId, force?: boolean): boolean;
  numDataIds(): number;
  dispose(): void;
}

/** A buffer's identity also says which backend holds it, which spares each kernel call a lookup. */
export interface OwnedDataId {
  owner: DataOwner;
}

/** The backend that holds a buffer. */
export function ownerOf(id: DataId): DataOwner {
  return (id as OwnedDataId).owner;
}

/** Hands a tensor's buffer, with all its references, to a backend that does not hold it already. */
export function moveData({dataId, shape, dtype}: TensorInfo, backend: DataOwner): void {
  const owner = ownerOf(dataId);
  if (owner === backend) return;
  const values = owner.readSync(dataId);
  const references = owner.refCount(dataId);
  owner.disposeData(dataId, true);
  backend.move(dataId, values, shape, dtype, references);
  (dataId as OwnedDataId).owner = backend;
}

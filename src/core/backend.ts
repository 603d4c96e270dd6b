import type {DataOwner} from './data-owner.js';
import type {BackendValues, DataType} from './dtypes.js';
import {fail} from './errors.js';
import type {Executable, Loop, Program} from './program.js';
import type {Tensor} from './tensor.js';
import type {DataId, DataToGPUOptions, GPUData, Spec, WebGLData, WebGPUData} from './types.js';
import type {Work} from './work.js';

export {moveData, type OwnedDataId, ownerOf} from './data-owner.js';

export interface BackendTimingInfo {
  kernelMs: number | {error: string};
  getExtraProfileInfo?(): string;
}

export interface BackendMemoryInfo {
  unreliable: boolean;
  reasons?: string[];
}

function missing(method: string): never {
  return fail(`this backend has no ${method}().`);
}

/** Holds tensors' data for one device. A buffer lives while its reference count is above zero. */
export class KernelBackend implements DataOwner {
  /** True of one that works but is slow, such as a GPU in software. It is the default only if no other works. */
  declare isFallback?: boolean;

  /** For one that works at once but is still learning about its host: `ready` and `setBackend` wait for this. */
  declare settled?: Promise<unknown>;

  /** True of one on which even a first run is quicker compiled, as where each kernel needs a shader. */
  declare compilesAtOnce?: boolean;

  /** Turns a traced program into something faster than its calls one by one. */
  compile?(program: Program): Executable;

  /** The same as work that may pause, for a warm-up. */
  compileInSteps?(program: Program): Work<Executable>;

  /** The same with no code of its own, for a program that may run only once. */
  draft?(program: Program): Executable;

  /** The same for a whole loop with these outputs. Without it, the compiled body is run for each step. */
  compileLoop?(loop: Loop, outputs: Spec[]): Work<Executable>;

  /** Stores a copy of the values, with one reference. */
  write(_values: BackendValues, _shape: number[], _dtype: DataType): DataId {
    return missing('write');
  }

  /** Takes over a buffer that another backend has given up. */
  move(_id: DataId, _values: BackendValues, _shape: number[], _dtype: DataType, _refCount: number): void {
    missing('move');
  }

  readSync(_id: DataId): BackendValues {
    return missing('readSync');
  }

  async read(id: DataId): Promise<BackendValues> {
    return this.readSync(id);
  }

  readToGPU(_id: DataId, _options?: DataToGPUOptions): GPUData {
    return missing('readToGPU');
  }

  createTensorFromGPUData(_values: WebGLData | WebGPUData, _shape: number[], _dtype: DataType): Tensor {
    return missing('createTensorFromGPUData');
  }

  incRef(_id: DataId): void {
    missing('incRef');
  }

  refCount(_id: DataId): number {
    return missing('refCount');
  }

  /** Drops one reference, or all when forced. Says whether the buffer is gone. */
  disposeData(_id: DataId, _force?: boolean): boolean {
    return missing('disposeData');
  }

  numDataIds(): number {
    return missing('numDataIds');
  }

  memory(): BackendMemoryInfo {
    return {unreliable: false};
  }

  timerAvailable(): boolean {
    return true;
  }

  async time(action: () => void): Promise<BackendTimingInfo> {
    const start = performance.now();
    action();
    return {kernelMs: performance.now() - start};
  }

  floatPrecision(): 16 | 32 {
    return 32;
  }

  /** A number too small to matter at this backend's precision. */
  epsilon(): number {
    return this.floatPrecision() === 32 ? 1e-7 : 1e-4;
  }

  /** Frees the device when the backend is removed. */
  dispose(): void {
    // A backend that holds only JavaScript objects has nothing to free.
  }
}

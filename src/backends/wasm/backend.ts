import {BufferBackend} from '../../core/buffer-backend.js';
import {type Attributes, type Inputs, mapInputs} from '../../core/contract.js';
import {type BackendValues, type DataType, isBoxed} from '../../core/dtypes.js';
import type {DataId, TensorInfo} from '../../core/types.js';
import {encodeFunction, V128} from '../../codegen/wasm/encoder.js';
import {wasmTarget} from '../../codegen/wasm/target.js';
import type {Body, Launcher, Operand, Settings, Shortcut} from './launch.js';
import {runEagerly} from './runtime/eager-calls.js';
import {heap} from './runtime/heap.js';
import {Module} from './runtime/module.js';
import {
  beginUse,
  reside,
  type Residence,
  vacate,
  valuesAt,
  viewOf,
  type WasmBuffer,
} from './runtime/residency.js';
import {survivingWorkers} from './runtime/threads.js';

/** Runs kernels as SIMD WebAssembly that it generates. Strings and complex numbers stay on the host. */
export class WasmBackend extends BufferBackend<Residence, Operand, Launcher> {
  settings: Settings;

  constructor(shortcuts: Shortcut[] = []) {
    super();
    // Throws here, where another backend can still be chosen, if the host forbids wasm or lacks SIMD.
    new Module([encodeFunction([V128], '')]).dispose();
    this.settings = {target: wasmTarget(), shortcuts};
  }

  override operand({dataId, shape, dtype}: TensorInfo): Operand {
    const buffer = this.buffer(dataId);
    const {untouched} = heap();
    const isNew = !buffer.values && !buffer.storage;
    const place = reside(buffer);
    return {shape, dtype, place, offset: 0, isZero: isNew && place.address >= untouched};
  }

  override execute(body: Body, inputs: Inputs<TensorInfo>, attrs: Attributes, outputs: TensorInfo[]): void {
    beginUse();
    const operand = (info: TensorInfo): Operand => this.operand(info);
    // On a repeat the outputs are no longer new, and so no longer known to be zero.
    survivingWorkers(() =>
      runEagerly(this.settings, body, mapInputs(inputs, operand), attrs, outputs.map(operand)),
    );
  }

  override write(values: BackendValues, shape: number[], dtype: DataType): DataId {
    if (isBoxed(dtype) || !values) return super.write(values, shape, dtype);
    const {dataId} = this.makeTensorInfo(shape, dtype, values);
    const buffer = this.buffer(dataId);
    beginUse();
    try {
      reside(buffer);
    } catch {
      // With no room in wasm memory it waits on the host, as an evicted buffer does.
      buffer.values = values.slice();
    }
    return dataId;
  }

  override peek(id: DataId): BackendValues {
    const {storage, size, dtype} = this.buffer(id);
    return storage && dtype !== 'bool' ? viewOf(storage.address, size, dtype) : super.peek(id);
  }

  protected override download({storage, size, dtype}: WasmBuffer): BackendValues {
    return valuesAt((storage as Residence).address, size, dtype);
  }

  protected override release(buffer: WasmBuffer): void {
    vacate(buffer);
  }
}

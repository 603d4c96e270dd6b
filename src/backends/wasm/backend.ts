import {BufferBackend} from '../../core/buffer-backend.js';
import {type Attributes, type Inputs, mapInputs} from '../../core/contract.js';
import {moveData} from '../../core/data-owner.js';
import {type BackendValues, type DataType, isBoxed} from '../../core/dtypes.js';
import {sizeOf} from '../../core/shapes.js';
import type {DataId, TensorInfo} from '../../core/types.js';
import {wasmTarget} from '../../codegen/wasm/target.js';
import type {Body, Launcher, Operand, Settings, Shortcut} from './launch.js';
import {loadModule} from './runtime/module.js';
import type {Residence, WasmBuffer} from './runtime/residency.js';
import {sharedRuntime} from './runtime/runtime.js';

type Chooser = (portable: Settings, elements: number) => Settings;

let choose: Chooser | undefined;

/** Lets a platform that can run machine code choose the target of each call, by its number of elements. */
export function installTargetChooser(chooser: Chooser): void {
  choose = chooser;
}

/** Runs kernels as SIMD code that it generates. Strings and complex numbers stay on the host. */
export class WasmBackend extends BufferBackend<Residence, Operand, Launcher> {
  /** Those for wasm. */
  settings: Settings;
  override keepsEncoded = true;
  readonly runtime = sharedRuntime();

  constructor(shortcuts: Shortcut[] = []) {
    super();
    const target = wasmTarget();
    this.settings = {target, shortcuts};
    // Throws here, where another backend can still be chosen, if the host forbids wasm or lacks SIMD.
    loadModule(this.runtime.residency, target, [target.print({locals: ['floats'], body: []})]).dispose();
  }

  /** The settings for a call on that many elements, or for a program. */
  settingsFor(elements = Infinity): Settings {
    return choose?.(this.settings, elements) ?? this.settings;
  }

  override operand({dataId, shape, dtype}: TensorInfo): Operand {
    const buffer = this.buffer(dataId);
    const {residency, heap} = this.runtime;
    const {untouched} = heap;
    // A launch brings in an encoded weight when it needs it, which it does not where a packed form will do.
    if (buffer.encoded)
      return {shape, dtype, place: residency.admit(buffer), offset: 0, form: buffer.encoded.form};
    const isNew = !buffer.values && !buffer.storage;
    const place = residency.reside(buffer);
    return {shape, dtype, place, offset: 0, isZero: isNew && place.address >= untouched};
  }

  override execute(body: Body, inputs: Inputs<TensorInfo>, attrs: Attributes, outputs: TensorInfo[]): void {
    this.runtime.residency.beginUse();
    let elements = 0;
    const operand = (info: TensorInfo): Operand => {
      elements += sizeOf(info.shape);
      return this.operand(info);
    };
    // On a repeat the outputs are no longer new, and so no longer known to be zero.
    this.runtime.threads.survivingWorkers(() => {
      elements = 0;
      const operands = mapInputs(inputs, operand);
      const results = outputs.map(operand);
      this.runtime.calls.run(this.settingsFor(elements), body, operands, attrs, results);
    });
  }

  override write(values: BackendValues, shape: number[], dtype: DataType): DataId {
    if (isBoxed(dtype) || !values) return super.write(values, shape, dtype);
    const {dataId} = this.makeTensorInfo(shape, dtype, values);
    const buffer = this.buffer(dataId);
    this.runtime.residency.beginUse();
    try {
      this.runtime.residency.reside(buffer);
    } catch {
      // With no room in wasm memory it waits on the host, as an evicted buffer does.
      buffer.values = values.slice();
    }
    return dataId;
  }

  override peek(id: DataId): BackendValues {
    const {storage, size, dtype} = this.buffer(id);
    return storage?.address && dtype !== 'bool'
      ? this.runtime.heap.view(storage.address, size, dtype)
      : super.peek(id);
  }

  protected override download({storage, size, dtype}: WasmBuffer): BackendValues {
    return this.runtime.heap.copy((storage as Residence).address, size, dtype);
  }

  protected override release(buffer: WasmBuffer): void {
    if (buffer.storage) this.runtime.residency.vacate(buffer);
  }

  /** The buffer of a tensor that a program holds. It is taken back if another backend has used it since. */
  reclaim(info: TensorInfo): WasmBuffer {
    moveData(info, this);
    return this.buffer(info.dataId);
  }
}

import {withHead} from '../../compiler/fusion.js';
import {type BackendMemoryInfo, type BackendTimingInfo, ownerOf} from '../../core/backend.js';
import {BufferBackend, type KernelBody} from '../../core/buffer-backend.js';
import type {Attributes, Inputs} from '../../core/contract.js';
import {type BackendValues, type DataType, type TypedArray, zeroValues} from '../../core/dtypes.js';
import {fail, messageOf} from '../../core/errors.js';
import type {Executable, Program} from '../../core/program.js';
import type {DataId, TensorInfo} from '../../core/types.js';
import {finish, type Work} from '../../core/work.js';
import type {Canvas} from '../../ops/browser/canvas.js';
import {computePattern, isPattern, PATTERN_SIZE} from './known-pattern.js';
import {type Block, type Memory, type Operand, type Storage, table} from './operand.js';
import {computeChain} from './routines/elementwise.js';
import {compileProgram} from './runtime/compile.js';
import {Device} from './runtime/device.js';
import type {Driver} from './runtime/driver.js';

export interface GpuMemoryInfo extends BackendMemoryInfo {
  /** The bytes of the textures or buffers in use, of those that wait in the pool, and of both. */
  numBytesInGPU: number;
  numBytesInGPUFree: number;
  numBytesInGPUAllocated: number;
}

const CHANGED =
  "known values came back changed from the GPU, as by a privacy mode, so none are read. Use setBackend('wasm').";

function decode(words: Int32Array, dtype: DataType): TypedArray {
  if (dtype === 'bool') return new Uint8Array(words);
  return dtype === 'int32' ? words : new Float32Array(words.buffer, words.byteOffset, words.length);
}

/** What the WebGL and WebGPU backends share, which is all but their driver and their way in and out of the GPU. */
export abstract class GpuBackend<M extends Memory = Memory> extends BufferBackend<Storage, Operand> {
  protected readonly gpu: Device<M>;
  /** Why what is read from this GPU would be wrong. */
  private distrust: string | undefined;

  constructor(driver: Driver<M>) {
    super();
    this.gpu = new Device(driver);
    this.isFallback = driver.isFallback;
    this.compilesAtOnce = this.keepsEncoded = true;
  }

  /** The first `channels` of each pixel of a canvas of that size. */
  abstract fromPixels(source: Canvas, shape: [height: number, width: number, channels: number]): TensorInfo;

  /** Computes and reads a known pattern. If that goes wrong, it says so and ranks this backend below the others. */
  checkPattern(): void {
    if (this.isFallback) return;
    const {dataId} = this.makeTensorInfo([PATTERN_SIZE], 'int32');
    let reason: string | undefined;
    try {
      const out = this.operand({dataId, shape: [PATTERN_SIZE], dtype: 'int32'});
      computePattern(out);
      this.gpu.compute([out.block]);
      if (!isPattern(this.download(out.block) as Int32Array)) reason = this.distrust = CHANGED;
    } catch (error) {
      reason = messageOf(error);
    } finally {
      this.disposeData(dataId);
    }
    this.isFallback = reason !== undefined;
    if (reason) console.warn(`Tenon does not choose ${this.gpu.driver.name} here: ${reason}`);
  }

  override operand({dataId, shape, dtype}: TensorInfo): Operand {
    return {shape, dtype, block: dataId as Block};
  }

  override execute(
    body: KernelBody<Operand>,
    inputs: Inputs<TensorInfo>,
    attrs: Attributes,
    outputs: TensorInfo[],
  ): void {
    super.execute(body, inputs, attrs, outputs);
    this.gpu.compute(outputs.map(({dataId}) => dataId as Block));
  }

  override move(
    id: DataId,
    values: BackendValues,
    shape: number[],
    dtype: DataType,
    references: number,
  ): void {
    super.move(id, values, shape, dtype, references);
    // Another backend may have changed it in place.
    (id as Block).fill = undefined;
  }

  override compile(program: Program): Executable {
    return finish(this.compileInSteps(program));
  }

  override compileInSteps(program: Program): Work<Executable> {
    return compileProgram(program, this, this.gpu);
  }

  /** A new tensor, whose storage of exactly its size `write` fills. Nothing is left behind if that throws. */
  protected makeOnDevice(
    shape: number[],
    dtype: DataType,
    write: (storage: Storage<M>, out: Operand) => void,
  ): TensorInfo {
    this.gpu.driver.check();
    const info = this.makeTensorInfo(shape, dtype);
    try {
      const out = this.operand(info);
      write(this.provide(out), out);
      return info;
    } catch (error) {
      this.disposeData(info.dataId);
      throw error;
    } finally {
      this.gpu.driver.endBatch();
    }
  }

  /** Gives an operand storage in one part. */
  protected provide({block}: Operand): Storage<M> {
    const partLength = Math.max(1, Math.ceil(block.size / 4));
    return (block.storage = {memory: this.gpu.pool.take(partLength, 1, true), partLength});
  }

  /** Copies a buffer, wherever it lies, to an operand. */
  protected copyTo(id: DataId, out: Operand): void {
    computeChain(withHead({...out, block: id as Block}), out);
    this.gpu.compute([out.block]);
  }

  protected override download({storage, size, dtype, fill}: Block): BackendValues {
    if (!storage || size === 0 || fill !== undefined)
      return (zeroValues(dtype, size) as TypedArray).fill(fill ?? 0);
    if (this.distrust) fail(this.distrust);
    return decode(this.gpu.driver.readSync(storage as Storage<M>, size), dtype);
  }

  override readSync(id: DataId): BackendValues {
    const buffer = this.buffer(id);
    if (buffer.storage) buffer.values ??= this.download(buffer);
    return super.readSync(id);
  }

  override async read(id: DataId): Promise<BackendValues> {
    const buffer = this.buffer(id);
    const {storage, size, dtype, values} = buffer;
    if (values || !storage || size === 0 || (id as Block).fill !== undefined) return this.readSync(id);
    if (this.distrust) fail(this.distrust);
    const read = decode(await this.gpu.driver.read(storage as Storage<M>, size), dtype);
    if (buffer.storage === storage && ownerOf(id) === this) buffer.values = read.slice();
    return read;
  }

  protected override release(block: Block): void {
    this.gpu.release(block);
  }

  override memory(): GpuMemoryInfo {
    const {bytes, idleBytes} = this.gpu.pool;
    return {
      unreliable: false,
      numBytesInGPU: bytes - idleBytes,
      numBytesInGPUFree: idleBytes,
      numBytesInGPUAllocated: bytes,
    };
  }

  /** The time until the GPU has done what the action asked for, which a read that comes after it shows. */
  override async time(action: () => void): Promise<BackendTimingInfo> {
    const start = performance.now();
    action();
    const {block} = table(new Int32Array(1));
    const done = this.gpu.driver.read(this.gpu.storageOf(block) as Storage<M>, 1);
    this.gpu.release(block);
    await done;
    return {kernelMs: performance.now() - start};
  }

  override dispose(): void {
    this.gpu.driver.dispose();
  }
}

import {BoundedCache} from '../../core/bounded-cache.js';
import {fail, messageOf} from '../../core/errors.js';
import {type Launch, type Shader, startingAt} from '../shaders/code/link.js';
import {slicesOf} from '../shaders/dispatch.js';
import type {Memory, Storage} from '../shaders/operand.js';
import type {Driver} from '../shaders/runtime/driver.js';
import {CanvasReader} from './canvas-reader.js';
import {CommandQueue} from './command-queue.js';
import {MAX_WORKGROUPS, toWgsl, WORKGROUP_SIZE} from './wgsl.js';

export interface DeviceBuffer extends Memory {
  buffer: GPUBuffer;
  id: number;
  /** The last submission that uses it. */
  turn: number;
}

interface Pipeline {
  descriptor: GPUComputePipelineDescriptor;
  compiled?: GPUComputePipeline;
}

const ADVICE =
  "Its tensors are gone, but for those that came from the host or were read. Go on with setBackend('wasm').";
const MAX_BIND_GROUPS = 8192;
const MAX_UNIFORM_BUFFERS = 4096;

export class WebGPUDriver implements Driver<DeviceBuffer> {
  readonly name = 'webgpu';
  readonly parts = 4;
  readonly scatters = true;
  readonly maxVectors: number;
  readonly queue: CommandQueue;
  private readonly pipelines = new WeakMap<Shader, Pipeline>();
  private readonly layouts: GPUBindGroupLayout[] = [];
  private readonly bindGroups = new BoundedCache<string, GPUBindGroup>(MAX_BIND_GROUPS);
  private readonly uniformBuffers = new BoundedCache<string, DeviceBuffer>(MAX_UNIFORM_BUFFERS);
  private readonly uniformsOf = new WeakMap<Launch, DeviceBuffer>();
  /** Stands in for the inputs that a launch does not read. */
  private readonly blank: DeviceBuffer;
  private reader: CanvasReader | undefined;
  private failure: string | undefined;
  private buffersMade = 0;

  constructor(
    readonly device: GPUDevice,
    readonly isFallback: boolean,
  ) {
    this.maxVectors = Math.floor(
      Math.min(device.limits.maxStorageBufferBindingSize, device.limits.maxBufferSize) / 16,
    );
    this.queue = new CommandQueue(device, (message) =>
      this.noteFailure(`WebGPU refused some work: ${message}`),
    );
    this.blank = this.allocate(1);
    void device.lost.then(({message}) => (this.failure = `the WebGPU device was lost: ${message}`));
  }

  /** In software, workgroup memory is no faster than the rest, and barriers are slow. */
  get sharesMemory(): boolean {
    return !this.isFallback;
  }

  check(): void {
    if (this.failure) fail(`${this.failure.replace(/[.:]?\s*$/, '.')} ${ADVICE}`);
  }

  allocate(vectors: number): DeviceBuffer {
    return this.createBuffer(
      vectors,
      GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST,
    );
  }

  free({buffer}: DeviceBuffer): void {
    this.queue.afterSubmit(() => buffer.destroy());
  }

  upload(target: DeviceBuffer, words: Int32Array): void {
    // A write goes ahead of the commands that are waiting, so one to a buffer that they use must wait among them.
    const staging = target.turn === this.queue.turn ? this.allocate(Math.ceil(words.length / 4)) : target;
    this.device.queue.writeBuffer(staging.buffer, 0, words.buffer, words.byteOffset, words.byteLength);
    if (staging === target) return;
    this.copy(staging.buffer, target, words.byteLength);
    this.free(staging);
  }

  copy(source: GPUBuffer, target: DeviceBuffer, bytes: number): void {
    target.turn = this.queue.turn;
    this.queue.add((_, encoder) => encoder().copyBufferToBuffer(source, 0, target.buffer, 0, bytes));
  }

  compile(shader: Shader): void {
    if (this.pipelines.has(shader)) return;
    const {device} = this;
    const descriptor = {
      layout: device.createPipelineLayout({bindGroupLayouts: [this.layoutFor(shader)]}),
      compute: {module: device.createShaderModule({code: toWgsl(shader)})},
    };
    const pipeline: Pipeline = {descriptor};
    this.pipelines.set(shader, pipeline);
    this.queue.waitFor(
      device.createComputePipelineAsync(descriptor).then(
        (compiled) => (pipeline.compiled ??= compiled),
        (error) => this.noteFailure(`this GPU cannot compile a shader: ${messageOf(error)}`),
      ),
    );
  }

  run(launch: Launch, inputs: (Storage<DeviceBuffer> | undefined)[], output: Storage<DeviceBuffer>): void {
    const buffers = [output.memory, ...inputs.map((input) => input?.memory ?? this.blank)];
    const workgroups = Math.ceil(launch.dispatch.count / WORKGROUP_SIZE);
    for (const [first, count] of slicesOf(launch.dispatch, workgroups, WORKGROUP_SIZE)) {
      const uniforms = this.uniformBuffer(first > 0 ? startingAt(launch, first * WORKGROUP_SIZE) : launch);
      this.runWorkgroups(launch.shader, [uniforms, ...buffers], count);
      if (count < workgroups) this.queue.submit();
    }
  }

  private runWorkgroups(shader: Shader, buffers: DeviceBuffer[], workgroups: number): void {
    const {device, queue} = this;
    for (const buffer of buffers) buffer.turn = queue.turn;
    const bindGroup = this.bindGroups.obtain(`${buffers.map(({id}) => id)}`, () =>
      device.createBindGroup({
        layout: this.layoutFor(shader),
        entries: buffers.map(({buffer}, binding) => ({binding, resource: {buffer}})),
      }),
    );
    const pipeline = this.pipelines.get(shader) as Pipeline;
    const rows = Math.ceil(workgroups / MAX_WORKGROUPS);
    queue.add((open) => {
      const pass = open();
      pass.setPipeline((pipeline.compiled ??= device.createComputePipeline(pipeline.descriptor)));
      pass.setBindGroup(0, bindGroup);
      pass.dispatchWorkgroups(Math.ceil(workgroups / rows), rows);
    });
  }

  endBatch(): void {
    this.queue.submitIfLong();
  }

  async read({memory}: Storage<DeviceBuffer>, size: number): Promise<Int32Array> {
    this.check();
    const staging = this.createBuffer(Math.ceil(size / 4), GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST);
    memory.turn = this.queue.turn;
    this.copy(memory.buffer, staging, 4 * size);
    try {
      await this.queue.submitSoon();
      const mapped = staging.buffer
        .mapAsync(GPUMapMode.READ)
        .catch((error) => this.noteFailure(`the WebGPU device was lost: ${messageOf(error)}`));
      await Promise.all([mapped, this.queue.checked]);
      this.check();
      return new Int32Array(staging.buffer.getMappedRange().slice(0, 4 * size));
    } finally {
      staging.buffer.destroy();
    }
  }

  readSync({memory}: Storage<DeviceBuffer>, size: number): Int32Array {
    this.check();
    this.reader ??= new CanvasReader(this.device);
    this.queue.submit();
    const words = this.reader.read(memory.buffer, size);
    if (!words) this.noteFailure('the WebGPU device was lost, or is out of memory');
    this.check();
    return words as Int32Array;
  }

  dispose(): void {
    this.device.destroy();
  }

  private noteFailure(reason: string): void {
    this.failure ??= reason;
  }

  private createBuffer(vectors: number, usage: number): DeviceBuffer {
    return {
      buffer: this.device.createBuffer({size: 16 * vectors, usage}),
      vectors,
      parts: 1,
      id: this.buffersMade++,
      turn: -1,
    };
  }

  /** Uniforms are never overwritten, so calls with equal ones share a buffer, and the collector frees it. */
  private uniformBuffer(launch: Launch): DeviceBuffer {
    const {uniforms} = launch;
    const known =
      this.uniformsOf.get(launch) ??
      this.uniformBuffers.obtain(uniforms.join(), () => {
        const made = this.createBuffer(uniforms.length / 4, GPUBufferUsage.UNIFORM | GPUBufferUsage.COPY_DST);
        this.device.queue.writeBuffer(made.buffer, 0, uniforms);
        return made;
      });
    this.uniformsOf.set(launch, known);
    return known;
  }

  private layoutFor({inputs}: Shader): GPUBindGroupLayout {
    const types: GPUBufferBindingType[] = [
      'uniform',
      'storage',
      ...inputs.map(() => 'read-only-storage' as const),
    ];
    return (this.layouts[inputs.length] ??= this.device.createBindGroupLayout({
      entries: types.map((type, binding) => ({binding, visibility: GPUShaderStage.COMPUTE, buffer: {type}})),
    }));
  }
}

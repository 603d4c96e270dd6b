import {moveData} from '../../core/backend.js';
import {BoundedCache} from '../../core/bounded-cache.js';
import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {showShape, sizeOf} from '../../core/shapes.js';
import {adopt, type Tensor} from '../../core/tensor.js';
import type {DataId, DataToGPUOptions, GPUData, TensorInfo, WebGLData, WebGPUData} from '../../core/types.js';
import type {Canvas} from '../../ops/browser/canvas.js';
import {GpuBackend} from '../shaders/backend.js';
import {bitsOf, type Block, type Storage, vectorsIn} from '../shaders/operand.js';
import {CUSTOM_UNIFORMS, customSource, type GPGPUProgram, uniformSetter} from './custom-program.js';
import {type LinkedProgram, WebGLDriver} from './driver.js';
import {header} from './glsl.js';
import {resetUploading} from './shared-state.js';
import {bindFramebuffer, extentOf, type Texture, useNearestTexel} from './textures.js';

/** The uniforms are the width, the count of channels, whether to give floats and the scale; then which channels; then the rounding. */
const IMPORT = `uniform sampler2D source;
out ivec4 result;
void main() {
  ivec4 options = uniforms[0];
  ivec4 bits;
  for (int lane = 0; lane < 4; lane++) {
    int pixel = (4 * ID + lane) / options.y;
    float value = texelFetch(source, ivec2(pixel % options.x, pixel / options.x), 0)[uniforms[1][(4 * ID + lane) % options.y]];
    bits[lane] = options.z == 1 ? floatBitsToInt(value) : int(value * intBitsToFloat(options.w) + intBitsToFloat(uniforms[2].x));
  }
  result = bits;
}`;

/** The uniforms are the width, the count of elements and whether they are floats. */
const EXPORT = `uniform isampler2DArray source;
out vec4 result;
void main() {
  int at = int(gl_FragCoord.y) * uniforms[0].x + int(gl_FragCoord.x);
  ivec4 bits = texelFetch(source, ivec3(at & layouts[0].y, at >> layouts[0].x, 0), 0);
  bits *= ivec4(lessThan(4 * at + ivec4(0, 1, 2, 3), ivec4(uniforms[0].y)));
  result = uniforms[0].z == 1 ? intBitsToFloat(bits) : vec4(bits);
}`;

const MAX_CUSTOM_PROGRAMS = 128;

/** Tensors in textures, and kernels as fragment shaders. */
export class WebGLBackend extends GpuBackend<Texture> {
  private readonly driver: WebGLDriver;
  private importer: LinkedProgram | undefined;
  private exporter: LinkedProgram | undefined;
  private readonly customPrograms = new BoundedCache<string, LinkedProgram>(MAX_CUSTOM_PROGRAMS);
  /** The textures that `dataToGPU` has given out, each of which lives as long as a buffer. */
  private readonly exported = new WeakMap<Block, WebGLTexture>();

  constructor(
    /** The context that textures given to `tensor()` must belong to. */
    readonly gl: WebGL2RenderingContext,
  ) {
    const driver = new WebGLDriver(gl);
    super(driver);
    this.driver = driver;
  }

  /** Where programs written for TensorFlow.js look for the context. */
  get gpgpu(): {gl: WebGL2RenderingContext} {
    return {gl: this.gl};
  }

  getGPGPUContext(): {gl: WebGL2RenderingContext} {
    return this.gpgpu;
  }

  /** Blocks until the shaders that were started under `ENGINE_COMPILE_ONLY` are compiled, and throws if one cannot be. */
  checkCompileCompletion(): void {
    this.driver.finishCompiling();
  }

  /** Like `checkCompileCompletion`, but the page goes on meanwhile. It gives true for each shader. */
  async checkCompileCompletionAsync(): Promise<boolean[]> {
    await this.driver.whenLinked();
    return this.driver.finishCompiling();
  }

  /** The last step of TensorFlow.js's warm-up, which here is part of the check. */
  getUniformLocations(): void {
    this.checkCompileCompletion();
  }

  /** Runs a shader that was written for TensorFlow.js. The output's dtype is that of the first input unless given. */
  compileAndRun(
    program: GPGPUProgram,
    inputs: TensorInfo[],
    outputDtype?: DataType | null,
    customUniformValues?: number[][] | null,
  ): TensorInfo {
    const {gl, driver} = this;
    const dtype = outputDtype ?? inputs[0]?.dtype ?? 'float32';
    const source = customSource(program, inputs, dtype);
    const setUniforms = uniformSetter(gl, program, customUniformValues ?? []);
    for (const input of inputs) {
      if ((input as Tensor).isDisposed) fail('compileAndRun: an input is disposed.');
      moveData(input, this);
    }
    return this.makeOnDevice([...program.outputShape], dtype, (output, {block}) => {
      if (block.size === 0) return;
      const samplers = inputs.map((_, index) => `tenonInput${index}`);
      const linked = this.customPrograms.obtain(source, () => driver.link(source, samplers));
      const storages = inputs.map(({dataId}) => this.gpu.storageOf(dataId as Block) as Storage<Texture>);
      driver.runProgram(linked, CUSTOM_UNIFORMS, storages, output, {count: output.partLength}, setUniforms);
    });
  }

  /** Another name for `compileAndRun`. */
  runWebGLProgram(...args: Parameters<WebGLBackend['compileAndRun']>): TensorInfo {
    return this.compileAndRun(...args);
  }

  override fromPixels(source: Canvas, [height, width, channels]: number[]): TensorInfo {
    const {gl} = this;
    this.checkSides(height, width);
    const texture = gl.createTexture();
    try {
      this.driver.beginBatch();
      resetUploading(gl);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, source);
      return this.importTexture(
        {texture, height, width, channels: 'RGBA'.slice(0, channels)},
        [height, width, channels],
        'int32',
        255,
      );
    } finally {
      gl.deleteTexture(texture);
      this.driver.endBatch();
    }
  }

  override createTensorFromGPUData(data: WebGLData | WebGPUData, shape: number[], dtype: DataType): Tensor {
    if (!('texture' in data) || !this.gl.isTexture(data.texture))
      fail("the data must be a texture of the backend's own context, backend().gl.");
    const {height, width, channels = 'RGBA'} = data;
    if (dtype !== 'float32' && dtype !== 'int32') fail(`a texture gives float32 or int32, not ${dtype}.`);
    if (!/^[RGBA]{1,4}$/.test(channels))
      fail(`the channels must be one to four of R, G, B and A, but are '${channels}'.`);
    if (!(sizeOf(shape) <= height * width * channels.length)) {
      fail(
        `a texture of ${width} by ${height} with the channels ${channels} is too small for the shape ${showShape(shape)}.`,
      );
    }
    return adopt(this.importTexture({...data, channels}, shape, dtype));
  }

  /** The values as an RGBA32F texture, four to a texel, in order. */
  override readToGPU(id: DataId, {customTexShape}: DataToGPUOptions = {}): GPUData {
    const {gl, driver} = this;
    const {size, dtype} = this.buffer(id);
    driver.check();
    if (dtype === 'string' || dtype === 'complex64')
      fail(`dataToGPU: a ${dtype} tensor has no form on the GPU.`);
    if (!gl.getExtension('EXT_color_buffer_float'))
      fail('dataToGPU: this device lacks EXT_color_buffer_float, which float textures need.');
    const side = Math.max(1, Math.ceil(Math.sqrt(vectorsIn(size))));
    const [height, width] = customTexShape ?? [Math.max(1, Math.ceil(vectorsIn(size) / side)), side];
    if (!(4 * height * width >= size))
      fail(`dataToGPU: a texture of ${width} by ${height} is too small for ${size} elements.`);
    this.checkSides(height, width);
    const texture = gl.createTexture();
    const copy = this.makeOnDevice([size], dtype, ({memory}, out) => {
      this.exported.set(out.block, texture);
      this.copyTo(id, out);
      driver.beginBatch();
      const framebuffer = gl.createFramebuffer();
      gl.activeTexture(gl.TEXTURE0);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32F, width, height);
      useNearestTexel(gl, gl.TEXTURE_2D);
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, texture, 0);
      gl.bindTexture(gl.TEXTURE_2D_ARRAY, memory.texture);
      this.exporter ??= driver.link(header(0, 1) + EXPORT, ['source']);
      driver.draw(
        this.exporter,
        [memory.shift, 2 ** memory.shift - 1, 0, 0],
        [width, size, Number(dtype === 'float32'), 0],
        [width, height],
      );
      gl.deleteFramebuffer(framebuffer);
    });
    return {tensorRef: adopt(copy), texture, texShape: [height, width]};
  }

  protected override release(block: Block): void {
    const texture = this.exported.get(block);
    if (texture) this.gl.deleteTexture(texture);
    super.release(block);
  }

  private checkSides(height: number, width: number): void {
    const side = Math.sqrt(this.driver.maxVectors);
    if (Math.max(height, width) > side)
      fail(`a texture of ${width} by ${height} is beyond this GPU's limit of ${side} a side.`);
  }

  /** With a `scale`, the values are multiplied by it and rounded. */
  private importTexture(
    {texture, width, channels}: WebGLData,
    shape: number[],
    dtype: DataType,
    scale?: number,
  ): TensorInfo {
    const {gl, driver} = this;
    return this.makeOnDevice(shape, dtype, ({memory, partLength}) => {
      driver.beginBatch();
      bindFramebuffer(gl, memory);
      gl.activeTexture(gl.TEXTURE0);
      gl.bindTexture(gl.TEXTURE_2D, texture);
      useNearestTexel(gl, gl.TEXTURE_2D);
      const order = [0, 1, 2, 3].map((at) => 'RGBA'.indexOf(channels[at] ?? 'R'));
      const uniforms = [
        width,
        channels.length,
        Number(dtype === 'float32'),
        bitsOf(scale ?? 1),
        ...order,
        bitsOf(scale ? 0.5 : 0),
        0,
        0,
        0,
      ];
      this.importer ??= driver.link(header(0, 3) + IMPORT, ['source']);
      driver.draw(this.importer, [memory.shift, 0, 0, 0], uniforms, extentOf(memory, partLength));
    });
  }
}

/** The factory to give to `registerBackend('webgl', …)`. With a canvas or a context, tensors can share its textures. */
export function createBackend(
  target?: HTMLCanvasElement | OffscreenCanvas | WebGL2RenderingContext,
): WebGLBackend {
  const backend = new WebGLBackend(target && !('getContext' in target) ? target : contextOf(target));
  backend.checkPattern();
  return backend;
}

function contextOf(target?: Canvas): WebGL2RenderingContext {
  const canvas =
    target ??
    globalThis.document?.createElement('canvas') ??
    (globalThis.OffscreenCanvas && new OffscreenCanvas(1, 1));
  const settings = {alpha: false, antialias: false, depth: false, powerPreference: 'high-performance'};
  const gl = canvas?.getContext('webgl2', settings) as WebGL2RenderingContext | null | undefined;
  return gl ?? fail('WebGL 2 is not available here.');
}

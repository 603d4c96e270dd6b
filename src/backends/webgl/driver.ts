import {fail} from '../../core/errors.js';
import {flag} from '../../core/flags.js';
import type {Launch, Shader} from '../shaders/code/link.js';
import {type Dispatch, slicesOf} from '../shaders/dispatch.js';
import {type Storage, vectorsIn} from '../shaders/operand.js';
import type {Driver} from '../shaders/runtime/driver.js';
import {toGlsl, VERTEX_SHADER} from './glsl.js';
import {resetDrawing, resetReading, resetUploading} from './shared-state.js';
import {
  bindFramebuffer,
  createTexture,
  deleteTexture,
  extentOf,
  type Texture,
  uploadWords,
} from './textures.js';

/** A program that is being linked. Asking anything of it waits for that, so it is put off until its first use. */
export interface LinkedProgram {
  program: WebGLProgram;
  fragment: WebGLShader;
  /** The samplers, in the order of their texture units. */
  samplers: string[];
  locations?: {layouts: WebGLUniformLocation | null; uniforms: WebGLUniformLocation | null};
}

const ADVICE =
  "Its tensors are gone, but for those that came from the host or were read. Go on with setBackend('wasm').";

/** The part length of a texture that has one part. Twice this still fits an int. */
const UNPARTED = 2 ** 29;

export class WebGLDriver implements Driver<Texture> {
  readonly name = 'webgl';
  readonly scatters = false;
  readonly sharesMemory = false;
  readonly parts: number;
  readonly maxVectors: number;
  readonly isFallback: boolean;
  private readonly programs = new WeakMap<Shader, LinkedProgram>();
  private readonly vertexShader: WebGLShader;
  private readonly noVertices: WebGLVertexArrayObject;
  /** Stands in for the inputs that a launch does not read. */
  private readonly blank: Texture;
  private readonly linking = new Set<LinkedProgram>();
  /** What was asked for under `ENGINE_COMPILE_ONLY`. It is put off, not dropped, since later values may depend on it. */
  private readonly deferred: (() => void)[] = [];
  private failure: string | undefined;
  private isStateSet = false;
  /** How many texture units are known to have no sampler in this batch. */
  private plainUnits = 0;
  /** All work so far is known to have caused no error. */
  private isChecked = true;

  constructor(readonly gl: WebGL2RenderingContext) {
    // A restored context has none of the old objects, so a loss is for good.
    gl.canvas.addEventListener('webglcontextlost', () => this.noteLoss());
    gl.getExtension('KHR_parallel_shader_compile');
    const renderer = gl.getParameter(
      gl.getExtension('WEBGL_debug_renderer_info')?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
    );
    this.isFallback = /SwiftShader|llvmpipe|softpipe|software|Basic Render/i.test(renderer);
    const side = 2 ** Math.floor(Math.log2(gl.getParameter(gl.MAX_TEXTURE_SIZE)));
    this.maxVectors = Math.min(side * side, UNPARTED / 4);
    this.vertexShader = this.startShader(gl.VERTEX_SHADER, VERTEX_SHADER);
    this.noVertices = gl.createVertexArray();
    this.blank = this.allocate(1, 1);
    // Some phones have too little tile memory for four attachments of this format.
    const probe = this.allocate(1, 4);
    bindFramebuffer(gl, probe);
    this.parts = gl.checkFramebufferStatus(gl.FRAMEBUFFER) === gl.FRAMEBUFFER_COMPLETE ? 4 : 1;
    this.free(probe);
    this.check();
  }

  check(): void {
    if (this.gl.isContextLost()) this.noteLoss();
    if (this.failure) fail(`${this.failure} ${ADVICE}`);
  }

  allocate(vectors: number, parts: number): Texture {
    this.forgetOthersErrors();
    return createTexture(this.gl, vectors, parts);
  }

  free(texture: Texture): void {
    if (this.deferred.length > 0) this.deferred.push(() => deleteTexture(this.gl, texture));
    else deleteTexture(this.gl, texture);
  }

  upload(texture: Texture, words: Int32Array): void {
    this.perform(() => {
      resetUploading(this.gl);
      uploadWords(this.gl, texture, words);
    });
  }

  compile(shader: Shader): void {
    if (this.programs.has(shader)) return;
    this.programs.set(
      shader,
      this.link(
        toGlsl(shader),
        shader.inputs.map((name) => `${name}Texture`),
      ),
    );
  }

  link(source: string, samplers: string[]): LinkedProgram {
    const {gl} = this;
    const [program, fragment] = [gl.createProgram(), this.startShader(gl.FRAGMENT_SHADER, source)];
    gl.attachShader(program, this.vertexShader);
    gl.attachShader(program, fragment);
    gl.linkProgram(program);
    const linked = {program, fragment, samplers};
    this.linking.add(linked);
    return linked;
  }

  /** Resolves when all programs are linked, where the browser can tell. Meanwhile the page goes on. */
  async whenLinked(): Promise<void> {
    const {gl} = this;
    const status = gl.getExtension('KHR_parallel_shader_compile')?.COMPLETION_STATUS_KHR;
    for (const {program} of this.linking) {
      while (status && !gl.isContextLost() && !gl.getProgramParameter(program, status))
        await new Promise((resolve) => setTimeout(resolve));
    }
  }

  /** Blocks until all programs are linked, starts the work that waited for them, and gives true for each. */
  finishCompiling(): boolean[] {
    try {
      const results = [...this.linking].map((linked) =>
        Boolean((linked.locations = this.finishLinking(linked))),
      );
      this.beginBatch();
      return results;
    } finally {
      this.endBatch();
    }
  }

  run(
    {shader, uniforms, dispatch}: Launch,
    inputs: (Storage<Texture> | undefined)[],
    output: Storage<Texture>,
  ): void {
    this.runProgram(this.programs.get(shader) as LinkedProgram, uniforms, inputs, output, dispatch);
  }

  /** Runs a program for the first `count` texels of the output. `prepare` may set more of its uniforms. */
  runProgram(
    linked: LinkedProgram,
    uniforms: Int32List,
    inputs: (Storage<Texture> | undefined)[],
    output: Storage<Texture>,
    dispatch: Pick<Dispatch, 'count' | 'steps'>,
    prepare?: (program: WebGLProgram) => void,
  ): void {
    const {gl} = this;
    const layouts = [output, ...inputs].flatMap((storage) => {
      const {shift, parts} = storage?.memory ?? this.blank;
      return [shift, 2 ** shift - 1, storage && parts > 1 ? storage.partLength : UNPARTED, 0];
    });
    this.perform(() => {
      bindFramebuffer(gl, output.memory);
      inputs.forEach((storage, unit) => {
        gl.activeTexture(gl.TEXTURE0 + unit);
        gl.bindTexture(gl.TEXTURE_2D_ARRAY, (storage?.memory ?? this.blank).texture);
      });
      const [width, height] = extentOf(output.memory, dispatch.count);
      for (const [top, rows] of slicesOf(dispatch, height, width)) {
        this.draw(linked, layouts, uniforms, [width, rows, top], prepare);
        if (rows < height) gl.flush();
      }
    });
  }

  /** Runs a program on the bound textures and framebuffer. */
  draw(
    linked: LinkedProgram,
    layouts: number[],
    uniforms: Int32List,
    [width, height, top = 0]: number[],
    prepare?: (program: WebGLProgram) => void,
  ): void {
    const {gl} = this;
    while (this.plainUnits < linked.samplers.length) gl.bindSampler(this.plainUnits++, null);
    const locations = (linked.locations ??= this.finishLinking(linked));
    gl.useProgram(linked.program);
    prepare?.(linked.program);
    gl.uniform4iv(locations.layouts, layouts);
    gl.uniform4iv(locations.uniforms, uniforms);
    gl.viewport(0, top, width, height);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }

  /** Comes before anything is bound, since the work that was put off binds what it needs. */
  beginBatch(): void {
    this.forgetOthersErrors();
    if (!this.isStateSet) resetDrawing(this.gl, this.noVertices);
    this.isStateSet = true;
    // If one throws, the rest stay for the next batch.
    while (this.deferred.length > 0) this.deferred.shift()?.();
  }

  endBatch(): void {
    this.isStateSet = false;
    this.plainUnits = 0;
  }

  async read(storage: Storage<Texture>, size: number): Promise<Int32Array> {
    const {gl} = this;
    const words = this.roomToRead(storage, size);
    const buffer = gl.createBuffer();
    resetReading(gl, buffer);
    gl.bufferData(gl.PIXEL_PACK_BUFFER, words.byteLength, gl.STREAM_READ);
    this.readParts(storage, size, (width, height, at) =>
      gl.readPixels(0, 0, width, height, gl.RGBA_INTEGER, gl.INT, 4 * at),
    );
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    try {
      do await new Promise((resolve) => setTimeout(resolve));
      while (fence && gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED);
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
      gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, words);
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, null);
      this.checkErrors();
      return words.slice(0, size);
    } finally {
      gl.deleteSync(fence);
      gl.deleteBuffer(buffer);
    }
  }

  readSync(storage: Storage<Texture>, size: number): Int32Array {
    const {gl} = this;
    const words = this.roomToRead(storage, size);
    resetReading(gl, null);
    this.readParts(storage, size, (width, height, at) =>
      gl.readPixels(0, 0, width, height, gl.RGBA_INTEGER, gl.INT, words, at),
    );
    this.checkErrors();
    return words.slice(0, size);
  }

  dispose(): void {
    this.failure ??= 'the webgl backend was removed.';
  }

  private perform(work: () => void): void {
    this.deferred.push(work);
    if (!flag('ENGINE_COMPILE_ONLY', false)) this.beginBatch();
  }

  private noteLoss(): void {
    this.failure ??= 'the WebGL context was lost.';
  }

  /** Asking for errors waits for the GPU, so it is done only where values come back, which is soon enough. */
  private checkErrors(): void {
    const {gl} = this;
    const error = gl.getError();
    this.isChecked = true;
    if (error === gl.OUT_OF_MEMORY) this.failure ??= 'the GPU ran out of memory.';
    this.check();
    if (error !== gl.NO_ERROR)
      fail(`WebGL reports the error 0x${error.toString(16)}, so the values cannot be trusted.`);
  }

  /** An error that the program's own drawing has left in the context says nothing about the work to come. */
  private forgetOthersErrors(): void {
    // A lost context reports that once, so this ends.
    while (this.isChecked && this.gl.getError() !== this.gl.NO_ERROR);
    this.isChecked = false;
  }

  private startShader(type: GLenum, source: string): WebGLShader {
    const shader = this.gl.createShader(type) ?? fail('the WebGL context was lost.');
    this.gl.shaderSource(shader, source);
    this.gl.compileShader(shader);
    return shader;
  }

  private finishLinking(linked: LinkedProgram): NonNullable<LinkedProgram['locations']> {
    const {gl} = this;
    const {program, fragment, samplers} = linked;
    this.linking.delete(linked);
    if (!gl.getProgramParameter(program, gl.LINK_STATUS)) {
      this.check();
      fail(
        `this GPU cannot compile a shader: ${gl.getShaderInfoLog(fragment) || gl.getProgramInfoLog(program)}`,
      );
    }
    gl.useProgram(program);
    samplers.forEach((name, unit) => gl.uniform1i(gl.getUniformLocation(program, name), unit));
    return {
      layouts: gl.getUniformLocation(program, 'layouts'),
      uniforms: gl.getUniformLocation(program, 'uniforms'),
    };
  }

  /** Whole rows are read, so the last may reach past the values. */
  private roomToRead({memory}: Storage<Texture>, size: number): Int32Array {
    this.check();
    if (this.deferred.length > 0) this.finishCompiling();
    return new Int32Array(4 * (vectorsIn(size) + 2 ** memory.shift));
  }

  /** Each part is read over what the one before it left past its end. */
  private readParts(
    {memory, partLength}: Storage<Texture>,
    size: number,
    read: (width: number, height: number, at: number) => void,
  ): void {
    bindFramebuffer(this.gl, memory);
    for (let part = 0, left = vectorsIn(size); left > 0; part++, left -= partLength) {
      this.gl.readBuffer(this.gl.COLOR_ATTACHMENT0 + part);
      read(...extentOf(memory, Math.min(left, partLength)), 4 * part * partLength);
    }
  }
}

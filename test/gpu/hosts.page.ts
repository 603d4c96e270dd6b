// The GPU backends among what pages and browsers do around them.
import * as tf from 'tenonjs';
import {measure} from './calls.mjs';

export {afterForeignPixels, pixelDifferences} from './pixels.page.js';
export {defaults, use} from './scenarios.page.js';

const counting = (length: number) => Array.from({length}, (_, at) => at);

/** As privacy modes do, changes the lowest bit of some bytes that are read from a canvas or by WebGL. */
export function addNoise() {
  const disturb = ({buffer}: ArrayBufferView) =>
    new Uint8Array(buffer).forEach((byte, at, bytes) => at % 404 === 400 && (bytes[at] = byte ^ 1));
  const {readPixels} = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.readPixels = function (...args: any[]) {
    (readPixels as any).apply(this, args);
    if (ArrayBuffer.isView(args[6])) disturb(args[6]);
  };
  const {getImageData} = OffscreenCanvasRenderingContext2D.prototype;
  OffscreenCanvasRenderingContext2D.prototype.getImageData = function (...args) {
    const image = getImageData.apply(this, args);
    disturb(image.data);
    return image;
  };
}

export async function readBothWays() {
  const y = tf.range(0, 1000, 1, 'int32').reverse();
  const outcome = (read: () => unknown) =>
    Promise.resolve()
      .then(read)
      .then(
        (values: any) => values.every((value: number, at: number) => value === 999 - at),
        (error) => error.message,
      );
  return {sync: await outcome(() => y.dataSync()), async: await outcome(() => y.data())};
}

const bindBuffer = (gl: WebGL2RenderingContext, target: number) => {
  gl.bindBuffer(target, gl.createBuffer());
  gl.bufferData(target, 1 << 16, gl.STATIC_DRAW);
};

const STATES: Record<string, (gl: any) => void> = {
  sampler: (gl) => counting(8).forEach((unit) => gl.bindSampler(unit, gl.createSampler())),
  'active texture': (gl) => gl.activeTexture(gl.TEXTURE5),
  blend: (gl) => [gl.enable(gl.BLEND), gl.blendFunc(gl.ZERO, gl.ONE)],
  scissor: (gl) => [gl.enable(gl.SCISSOR_TEST), gl.scissor(0, 0, 1, 1)],
  culling: (gl) => [gl.enable(gl.CULL_FACE), gl.cullFace(gl.FRONT_AND_BACK)],
  depth: (gl) => [gl.enable(gl.DEPTH_TEST), gl.depthFunc(gl.NEVER)],
  stencil: (gl) => [gl.enable(gl.STENCIL_TEST), gl.stencilFunc(gl.NEVER, 0, 255)],
  coverage: (gl) => [
    gl.enable(gl.SAMPLE_COVERAGE),
    gl.enable(gl.SAMPLE_ALPHA_TO_COVERAGE),
    gl.sampleCoverage(0, false),
  ],
  discard: (gl) => gl.enable(gl.RASTERIZER_DISCARD),
  'colour mask': (gl) => gl.colorMask(false, true, false, false),
  'colour space': (gl) => (gl.unpackColorSpace = 'display-p3'),
  attribute: (gl) => [gl.bindVertexArray(null), gl.enableVertexAttribArray(0)],
  framebuffer: (gl) => gl.bindFramebuffer(gl.FRAMEBUFFER, gl.createFramebuffer()),
  'pack buffer': (gl) => bindBuffer(gl, gl.PIXEL_PACK_BUFFER),
  'unpack buffer': (gl) => bindBuffer(gl, gl.PIXEL_UNPACK_BUFFER),
  ...Object.fromEntries(
    `PACK_ALIGNMENT PACK_ROW_LENGTH PACK_SKIP_PIXELS PACK_SKIP_ROWS UNPACK_ALIGNMENT UNPACK_ROW_LENGTH UNPACK_IMAGE_HEIGHT
    UNPACK_SKIP_PIXELS UNPACK_SKIP_ROWS UNPACK_SKIP_IMAGES UNPACK_FLIP_Y_WEBGL UNPACK_PREMULTIPLY_ALPHA_WEBGL`
      .split(/\s+/)
      .map((name) => [name, (gl: any) => gl.pixelStorei(gl[name], 8)]),
  ),
};

/** The kinds of state that change a result when they are left in the context before each step. */
export async function harmfulStates() {
  const {gl} = tf.backend() as any;
  const canvas = new OffscreenCanvas(15, 10);
  const bytes = new Uint8ClampedArray(counting(600).map((at) => (at % 4 < 3 ? at % 251 : 255)));
  canvas.getContext('2d')!.putImageData(new ImageData(bytes, 15), 0, 0);
  const expected = `${counting(600).map((at) => at - bytes[at])}`;
  const harmful: string[] = [];
  for (const [name, leave] of Object.entries(STATES)) {
    const after = <T>(step: () => T) => (leave(gl), step());
    try {
      const pixels = after(() => tf.browser.fromPixels(canvas, 4).flatten());
      const difference = after(() => tf.sub(tf.tensor(counting(600)), pixels));
      const {texture, texShape} = after(() => difference.dataToGPU());
      const back = after(() =>
        tf.tensor({texture: texture!, height: texShape![0], width: texShape![1], channels: 'RGBA'}, [600]),
      );
      const sync = after(() => difference.dataSync());
      const reading = after(() => back.data());
      if (`${sync}` !== expected || `${await after(() => reading)}` !== expected) harmful.push(name);
    } catch (error) {
      harmful.push(`${name}: ${(error as Error).message}`);
    }
  }
  // An error of the page's own, between two of Tenon's computations.
  gl.enable(0);
  if (tf.tensor(counting(600)).neg().dataSync()[5] !== -5) harmful.push('error');
  return harmful;
}

/** TensorFlow.js's recipe, on a compiled function that has a constant to prepare and on an eager op. */
export async function warmUp() {
  const backend = tf.backend() as any;
  const flag = `${tf.getBackend() === 'webgpu' ? 'WEBGPU_' : ''}ENGINE_COMPILE_ONLY`;
  const weights = tf.tensor(counting(3 * 70), [70, 3]);
  const compiled = tf.jit((x) => tf.matMul(x, weights).add(1));
  const predict = (value: number) =>
    tf.tidy(() =>
      compiled(tf.tensor(Array(140).fill(value), [2, 70]))
        .tile([1, 30])
        .cumsum(),
    );

  tf.env().set(flag, true);
  const warming = await measure(() => [predict(0), predict(2)]);
  const [disposed, kept] = warming.result;
  disposed.dispose();
  tf.env().set(flag, false);
  const checks = await backend.checkCompileCompletionAsync();
  backend.getUniformLocations?.();
  const real = await measure(() => predict(1).data());
  return {
    compiledEarly: warming.shaders > 0,
    ranEarly: tf.getBackend() === 'webgl' && warming.dispatches > 0,
    checked: (checks?.length ?? warming.shaders) === warming.shaders,
    compiledLate: real.shaders,
    values: [real.result[0], (await kept.data())[0]],
  };
}

// A tensor is an RGBA32I array texture. Integer textures keep every bit, and any WebGL 2 device can render to them.
import type {Memory} from '../shaders/operand.js';

type Context = WebGL2RenderingContext;

/** Each layer is a part, whose vectors lie in rows of `1 << shift`. */
export interface Texture extends Memory {
  texture: WebGLTexture;
  framebuffer?: WebGLFramebuffer;
  shift: number;
}

export function createTexture(gl: Context, vectors: number, parts: number): Texture {
  const shift = Math.ceil(Math.log2(vectors) / 2);
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D_ARRAY, texture);
  gl.texStorage3D(gl.TEXTURE_2D_ARRAY, 1, gl.RGBA32I, 2 ** shift, Math.ceil(vectors / 2 ** shift), parts);
  useNearestTexel(gl, gl.TEXTURE_2D_ARRAY);
  return {texture, shift, vectors, parts};
}

/** Without this a texture that has no mipmaps, or cannot be filtered, reads as zeros. */
export function useNearestTexel(gl: Context, target: GLenum): void {
  for (const filter of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER])
    gl.texParameteri(target, filter, gl.NEAREST);
}

/** The width and height of the rows that hold the first `vectors` of a part. */
export function extentOf({shift}: Texture, vectors: number): [number, number] {
  return [2 ** shift, Math.ceil(vectors / 2 ** shift)];
}

/** Makes a texture the one that is drawn to and read from. */
export function bindFramebuffer(gl: Context, target: Texture): void {
  const isNew = !target.framebuffer;
  gl.bindFramebuffer(gl.FRAMEBUFFER, (target.framebuffer ??= gl.createFramebuffer()));
  if (!isNew) return;
  const attachments = Array.from({length: target.parts}, (_, part) => gl.COLOR_ATTACHMENT0 + part);
  attachments.forEach((attachment, part) =>
    gl.framebufferTextureLayer(gl.FRAMEBUFFER, attachment, target.texture, 0, part),
  );
  gl.drawBuffers(attachments);
}

export function deleteTexture(gl: Context, {texture, framebuffer}: Texture): void {
  gl.deleteTexture(texture);
  gl.deleteFramebuffer(framebuffer ?? null);
}

export function uploadWords(gl: Context, target: Texture, words: Int32Array): void {
  const width = 2 ** target.shift;
  const rows = Math.floor(words.length / (4 * width));
  const put = (row: number, count: number, data: Int32Array): void =>
    gl.texSubImage3D(gl.TEXTURE_2D_ARRAY, 0, 0, row, 0, width, count, 1, gl.RGBA_INTEGER, gl.INT, data);
  gl.bindTexture(gl.TEXTURE_2D_ARRAY, target.texture);
  if (rows > 0) put(0, rows, words);
  if (4 * width * rows === words.length) return;
  const lastRow = new Int32Array(4 * width);
  lastRow.set(words.subarray(4 * width * rows));
  put(rows, 1, lastRow);
}

// The context may be the program's own. Whatever that has left in it, and that could change a value, is set again.
type Context = WebGL2RenderingContext;

export function resetDrawing(gl: Context, noVertices: WebGLVertexArrayObject): void {
  gl.bindVertexArray(noVertices);
  for (const feature of [gl.SCISSOR_TEST, gl.CULL_FACE, gl.BLEND, gl.RASTERIZER_DISCARD]) gl.disable(feature);
  gl.colorMask(true, true, true, true);
}

export function resetUploading(gl: Context): void {
  gl.bindBuffer(gl.PIXEL_UNPACK_BUFFER, null);
  for (const setting of [
    gl.UNPACK_FLIP_Y_WEBGL,
    gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL,
    gl.UNPACK_ROW_LENGTH,
    gl.UNPACK_IMAGE_HEIGHT,
    gl.UNPACK_SKIP_PIXELS,
    gl.UNPACK_SKIP_ROWS,
    gl.UNPACK_SKIP_IMAGES,
  ])
    gl.pixelStorei(setting, 0);
  if (gl.unpackColorSpace !== 'srgb') gl.unpackColorSpace = 'srgb';
}

/** Pixels are read into `buffer`, or with null into an array. */
export function resetReading(gl: Context, buffer: WebGLBuffer | null): void {
  gl.bindBuffer(gl.PIXEL_PACK_BUFFER, buffer);
  for (const setting of [gl.PACK_ROW_LENGTH, gl.PACK_SKIP_PIXELS, gl.PACK_SKIP_ROWS])
    gl.pixelStorei(setting, 0);
}

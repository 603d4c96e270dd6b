// WebGPU cannot map a buffer synchronously, but a canvas that it has drawn on can be read so.
import {fail} from '../../core/errors.js';

/** Each pixel carries 16 bits in red and green. Blue is their checksum. Full alpha proves that the shader ran, and keeps the rest as it is. */
const SHADER = `@group(0) @binding(0) var<storage> words: array<u32>;
@vertex fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(f32(index & 1) * 4 - 1, f32(index & 2) * 2 - 1, 0, 1);
}
@fragment fn paint(@builtin(position) place: vec4f) -> @location(0) vec4f {
  let half = u32(place.y) * 512 + u32(place.x);
  let bits = (words[half >> 1] >> (16 * (half & 1))) & 0xffff;
  return vec4f(unpack4x8unorm(bits | ((7 * bits + 49 * (bits >> 8) + 85) << 16)).xyz, 1);
}`;
const WIDTH = 512;
const MAX_ROWS = 2048;

export class CanvasReader {
  private readonly target: GPUCanvasContext;
  private readonly mirror: OffscreenCanvasRenderingContext2D;
  private readonly pipeline: GPURenderPipeline;

  constructor(private readonly device: GPUDevice) {
    if (typeof OffscreenCanvas === 'undefined') {
      fail(
        "without a canvas, WebGPU cannot be read synchronously. First await the tensor's data(), or use setBackend('wasm').",
      );
    }
    this.target = new OffscreenCanvas(WIDTH, 1).getContext('webgpu') as GPUCanvasContext;
    this.target.configure({device, format: 'rgba8unorm', alphaMode: 'premultiplied'});
    this.mirror = new OffscreenCanvas(WIDTH, 1).getContext('2d', {
      willReadFrequently: true,
    }) as OffscreenCanvasRenderingContext2D;
    const module = device.createShaderModule({code: SHADER});
    this.pipeline = device.createRenderPipeline({
      layout: 'auto',
      vertex: {module},
      fragment: {module, targets: [{format: 'rgba8unorm'}]},
    });
  }

  /** The first `size` words of a buffer, or undefined if the device did not draw them. */
  read(buffer: GPUBuffer, size: number): Int32Array | undefined {
    const halves = new Uint16Array(2 * size);
    for (let start = 0; start < halves.length; start += WIDTH * MAX_ROWS) {
      const count = Math.min(halves.length - start, WIDTH * MAX_ROWS);
      const pixels = this.paint({buffer, offset: 2 * start, size: 2 * count}, Math.ceil(count / WIDTH));
      if (pixels[3] === 0) return undefined;
      for (let at = 0; at < count; at++) {
        const [red, green] = [pixels[4 * at], pixels[4 * at + 1]];
        if (pixels[4 * at + 2] !== ((7 * red + 49 * green + 85) & 255)) {
          fail(
            "this browser changes what is read from a canvas, so WebGPU cannot be read synchronously. First await the tensor's data(), or use setBackend('wasm').",
          );
        }
        halves[start + at] = red | (green << 8);
      }
    }
    return new Int32Array(halves.buffer);
  }

  private paint(resource: GPUBufferBinding, rows: number): Uint8ClampedArray {
    const {device, target, mirror, pipeline} = this;
    // Setting the height also clears what the last read left.
    target.canvas.height = mirror.canvas.height = rows;
    const encoder = device.createCommandEncoder();
    const view = target.getCurrentTexture().createView();
    const pass = encoder.beginRenderPass({colorAttachments: [{view, loadOp: 'clear', storeOp: 'store'}]});
    pass.setPipeline(pipeline);
    pass.setBindGroup(
      0,
      device.createBindGroup({layout: pipeline.getBindGroupLayout(0), entries: [{binding: 0, resource}]}),
    );
    pass.draw(3);
    pass.end();
    device.queue.submit([encoder.finish()]);
    mirror.drawImage(target.canvas, 0, 0);
    return mirror.getImageData(0, 0, WIDTH, rows).data;
  }
}

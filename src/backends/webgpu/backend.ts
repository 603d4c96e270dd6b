import type {DataType} from '../../core/dtypes.js';
import {fail} from '../../core/errors.js';
import {showShape, sizeOf} from '../../core/shapes.js';
import {adopt, type Tensor} from '../../core/tensor.js';
import type {DataId, GPUData, TensorInfo, WebGLData, WebGPUData} from '../../core/types.js';
import type {Canvas} from '../../ops/browser/canvas.js';
import {bitAnd, mul, shiftRight} from '../../formulas/expression.js';
import {GpuBackend} from '../shaders/backend.js';
import {indexAt} from '../shaders/code/nodes.js';
import {perElement} from '../shaders/dispatch.js';
import {type Operand, temporary} from '../shaders/operand.js';
import {type DeviceBuffer, WebGPUDriver} from './driver.js';

/** A copy from a texture needs rows of a multiple of this many pixels. */
const ROW_PIXELS = 64;

/** Fills `out` with the first `channels` bytes of each pixel. */
function unpack(args: {pixels: Operand; width: number; pitch: number; channels: number}, out: Operand): void {
  perElement(out, {name: 'unpack'}, args, (fn, at, {pixels, width, pitch, channels}) => {
    const [row, column, channel] = fn.coordinates(at, [width, channels]);
    return bitAnd(shiftRight(pixels.element(indexAt([row, column], [pitch])), mul(channel, 8)), 255);
  });
}

/** Tensors in buffers, and kernels as compute shaders. */
export class WebGPUBackend extends GpuBackend<DeviceBuffer> {
  private readonly driver: WebGPUDriver;

  constructor(
    /** The device that buffers given to `tensor()` must belong to. */
    readonly device: GPUDevice,
    isFallback = false,
  ) {
    const driver = new WebGPUDriver(device, isFallback);
    super(driver);
    this.driver = driver;
  }

  /** Resolves when all shaders that were started are compiled, and rejects if one cannot be. */
  async checkCompileCompletionAsync(): Promise<void> {
    await this.driver.queue.submitSoon();
    this.driver.check();
  }

  override fromPixels(source: Canvas, [height, width, channels]: number[]): TensorInfo {
    const {device, driver} = this;
    const side = device.limits.maxTextureDimension2D;
    if (Math.max(height, width) > side)
      fail(`an image of ${width} by ${height} is beyond this GPU's limit of ${side} a side.`);
    return this.makeOnDevice([height, width, channels], 'int32', (_, out) => {
      const usage = GPUTextureUsage.COPY_SRC | GPUTextureUsage.COPY_DST | GPUTextureUsage.RENDER_ATTACHMENT;
      const texture = device.createTexture({size: [width, height], format: 'rgba8unorm', usage});
      try {
        device.queue.copyExternalImageToTexture({source}, {texture}, [width, height]);
        const pitch = ROW_PIXELS * Math.ceil(width / ROW_PIXELS);
        const pixels = temporary([height, pitch], 'int32');
        const {buffer} = this.provide(pixels).memory;
        driver.queue.add((_pass, encoder) =>
          encoder().copyTextureToBuffer({texture}, {buffer, bytesPerRow: 4 * pitch}, [width, height]),
        );
        unpack({pixels, width, pitch, channels}, out);
        this.gpu.compute([out.block]);
      } finally {
        driver.queue.afterSubmit(() => texture.destroy());
      }
    });
  }

  /** The tensor has a copy, so the buffer stays its owner's, even with `zeroCopy`. */
  override createTensorFromGPUData(data: WebGLData | WebGPUData, shape: number[], dtype: DataType): Tensor {
    if (!('buffer' in data)) fail("the data must be a buffer of the backend's own device, backend().device.");
    const {buffer} = data;
    const bytes = 4 * sizeOf(shape);
    if (dtype !== 'float32' && dtype !== 'int32') fail(`a buffer gives float32 or int32, not ${dtype}.`);
    if (!(buffer.size >= bytes))
      fail(`a buffer of ${buffer.size} bytes is too small for the shape ${showShape(shape)}.`);
    if (!(buffer.usage & GPUBufferUsage.COPY_SRC)) fail('the buffer must have the usage COPY_SRC.');
    const info = this.makeOnDevice(shape, dtype, ({memory}) => this.driver.copy(buffer, memory, bytes));
    // The owner may change or destroy the buffer as soon as this returns.
    this.driver.queue.submit();
    return adopt(info);
  }

  /** The values in a buffer, in order, four bytes each. */
  override readToGPU(id: DataId): GPUData {
    const {size, dtype} = this.buffer(id);
    if (dtype === 'string' || dtype === 'complex64')
      fail(`dataToGPU: a ${dtype} tensor has no form on the GPU.`);
    let buffer: GPUBuffer | undefined;
    const copy = this.makeOnDevice([size], dtype, ({memory}, out) => {
      this.copyTo(id, out);
      buffer = memory.buffer;
    });
    this.driver.queue.submit();
    return {tensorRef: adopt(copy), buffer};
  }
}

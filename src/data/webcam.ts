import {fail} from '../core/errors.js';
import {scoped} from '../core/scopes.js';
import type {Tensor3D, Tensor4D} from '../core/types.js';
import {fromPixels} from '../ops/browser/pixels.js';
import {cropAndResize} from '../ops/image/warping.js';
import {MediaIterator} from './media.js';

export interface WebcamConfig {
  /** The front camera, which is the default, or the back one. */
  facingMode?: 'user' | 'environment';
  deviceId?: string;
  resizeWidth?: number;
  resizeHeight?: number;
  /** Takes the middle of each frame, at the scale of the video element, in place of scaling all of it. */
  centerCrop?: boolean;
}

/** Frames as `[height, width, 3]` from 0 to 255: int32, or float32 if they are resized. */
export class WebcamIterator extends MediaIterator<Tensor3D> {
  constructor(
    protected readonly webcamVideoElement: HTMLVideoElement,
    protected readonly webcamConfig: WebcamConfig,
  ) {
    super('webcam');
  }

  /** Opens the camera, and resolves when it has given a frame. */
  async start(): Promise<void> {
    const video = this.webcamVideoElement;
    const {deviceId, facingMode = 'user'} = this.webcamConfig;
    if (facingMode !== 'user' && facingMode !== 'environment') {
      fail(`webcam: facingMode must be 'user' or 'environment', but is '${facingMode}'.`);
    }
    const size = {width: video.width || undefined, height: video.height || undefined};
    const srcObject = await this.request({video: {deviceId, facingMode, ...size}});
    try {
      await Object.assign(video, {srcObject, playsInline: true}).play();
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  protected read(): Tensor3D {
    const video = this.webcamVideoElement;
    const {resizeWidth, resizeHeight} = this.webcamConfig;
    return scoped(() => {
      const frame = fromPixels(video);
      if (!resizeWidth || !resizeHeight) return frame;
      // A camera may give another size than was asked for.
      const fits =
        [video.width || resizeWidth, video.videoWidth].every((width) => width === resizeWidth) &&
        [video.height || resizeHeight, video.videoHeight].every((height) => height === resizeHeight);
      return fits ? frame : this.cropAndResizeFrame(frame);
    });
  }

  /** A frame at the configured size. */
  cropAndResizeFrame(img: Tensor3D): Tensor3D {
    const {width, height} = this.webcamVideoElement;
    const {resizeHeight = img.shape[0], resizeWidth = img.shape[1], centerCrop} = this.webcamConfig;
    const shares = centerCrop
      ? [resizeHeight / (height || img.shape[0]), resizeWidth / (width || img.shape[1])]
      : [1, 1];
    const box = [-1, 1].flatMap((side) => shares.map((share) => (1 + side * share) / 2));
    return scoped(() => {
      const batch = img.cast('float32').reshape<Tensor4D>([1, ...img.shape]);
      return cropAndResize(batch, [box], [0], [resizeHeight, resizeWidth]).reshape([
        resizeHeight,
        resizeWidth,
        3,
      ]);
    });
  }

  override stop(): void {
    super.stop();
    this.webcamVideoElement.srcObject = null;
  }
}

/** Opens a camera. Without a video element to show it in, the config must give a size. */
export async function webcam(
  webcamVideoElement?: HTMLVideoElement | null,
  webcamConfig: WebcamConfig = {},
): Promise<WebcamIterator> {
  const {resizeWidth: width, resizeHeight: height} = webcamConfig;
  if (!globalThis.document) fail('webcam: it works only in a browser.');
  if (!webcamVideoElement && !(width && height))
    fail('webcam: give a video element, or resizeWidth and resizeHeight.');
  const iterator = new WebcamIterator(
    webcamVideoElement ?? Object.assign(document.createElement('video'), {width, height}),
    webcamConfig,
  );
  await iterator.start();
  return iterator;
}

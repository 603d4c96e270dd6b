import {fail} from '../core/errors.js';
import {tensorOf} from '../core/tensor.js';
import type {Tensor2D, Tensor3D} from '../core/types.js';
import {MediaIterator} from './media.js';

export interface MicrophoneConfig {
  /** By default that of the device. */
  sampleRateHz?: 44100 | 48000;
  /** The samples in a frame, and its frequencies: a power of two from 16 to 16384, by default 1024. */
  fftSize?: number;
  /** How many of the lowest frequencies to keep, by default all. */
  columnTruncateLength?: number;
  /** The frames in one capture, by default 43. */
  numFramesPerSpectrogram?: number;
  audioTrackConstraints?: MediaTrackConstraints;
  /** The share of each frame that is averaged into the next, by default 0. */
  smoothingTimeConstant?: number;
  /** True by default. */
  includeSpectrogram?: boolean;
  includeWaveform?: boolean;
}

/** Decibels as `[frames, frequencies, 1]`, and samples as `[frames * fftSize, 1]`, each if it was asked for. */
export type Recording = {spectrogram: Tensor3D; waveform: Tensor2D};

/** Recordings, each of which takes as long to capture as it lasts. */
export class MicrophoneIterator extends MediaIterator<Recording> {
  private analyser!: AnalyserNode;
  private context: AudioContext | undefined;
  private readonly fftSize: number;

  constructor(protected readonly microphoneConfig: MicrophoneConfig) {
    super('microphone');
    const {
      fftSize = 1024,
      columnTruncateLength = fftSize,
      includeSpectrogram,
      includeWaveform,
    } = microphoneConfig;
    if (!(
      Number.isInteger(Math.log2(fftSize)) &&
      fftSize >= 16 &&
      fftSize <= 16384 &&
      columnTruncateLength <= fftSize
    )) {
      fail(
        `microphone: fftSize must be a power of two from 16 to 16384, and not below columnTruncateLength, but is ${fftSize}.`,
      );
    }
    if (includeSpectrogram === false && !includeWaveform)
      fail('microphone: include the spectrogram, the waveform or both.');
    this.fftSize = fftSize;
  }

  /** Opens the microphone. */
  async start(): Promise<void> {
    const {audioTrackConstraints, sampleRateHz, smoothingTimeConstant = 0} = this.microphoneConfig;
    const stream = await this.request({audio: audioTrackConstraints ?? true, video: false});
    try {
      this.context = new AudioContext({sampleRate: sampleRateHz});
      this.analyser = new AnalyserNode(this.context, {fftSize: 2 * this.fftSize, smoothingTimeConstant});
      this.context.createMediaStreamSource(stream).connect(this.analyser);
    } catch (error) {
      this.stop();
      throw error;
    }
  }

  /** The samples in a second. */
  getSampleRate(): number {
    return this.analyser.context.sampleRate;
  }

  protected async read(): Promise<Recording> {
    const {analyser, fftSize} = this;
    const {numFramesPerSpectrogram: frames = 43, columnTruncateLength: columns = fftSize} =
      this.microphoneConfig;
    const {includeSpectrogram = true, includeWaveform} = this.microphoneConfig;
    const [decibels, samples] = [new Float32Array(frames * columns), new Float32Array(frames * fftSize)];
    const start = performance.now();
    for (let frame = 0; frame < frames; frame++) {
      const due = start + ((frame + 1) * fftSize * 1000) / this.getSampleRate();
      await new Promise((resolve) => setTimeout(resolve, due - performance.now()));
      analyser.getFloatFrequencyData(decibels.subarray(frame * columns, (frame + 1) * columns));
      analyser.getFloatTimeDomainData(samples.subarray(frame * fftSize, (frame + 1) * fftSize));
    }
    return {
      spectrogram: includeSpectrogram ? tensorOf(decibels, [frames, columns, 1], 'float32') : undefined,
      waveform: includeWaveform ? tensorOf(samples, [frames * fftSize, 1], 'float32') : undefined,
    } as Recording;
  }

  override stop(): void {
    super.stop();
    this.context?.close();
    this.context = undefined;
  }
}

/** Opens a microphone. */
export async function microphone(microphoneConfig: MicrophoneConfig = {}): Promise<MicrophoneIterator> {
  const iterator = new MicrophoneIterator(microphoneConfig);
  await iterator.start();
  return iterator;
}

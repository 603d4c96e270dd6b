import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import {launchChromium, noBrowser, openPage} from './harness/index.mjs';

/** Chromium makes up a camera and a microphone, and grants them without asking. */
const MADE_UP_DEVICES = ['--use-fake-device-for-media-stream', '--use-fake-ui-for-media-stream'];

describe.skipIf(noBrowser)('pixels and media in a browser', () => {
  let browser, run;
  beforeAll(async () => {
    browser = await launchChromium(MADE_UP_DEVICES);
    ({run} = await openPage('tenonjs', {browser}));
    await run((tf) => tf.setBackend('wasm'));
  });
  afterAll(() => browser.close());

  test('an image that is drawn reads back from a canvas, an image, a bitmap and its data', async () => {
    const pixels = [
      [
        [1, 2, 3],
        [250, 0, 77],
      ],
    ];
    const read = await run(async (tf, pixels) => {
      const canvas = document.createElement('canvas');
      tf.browser.draw(pixels, canvas);
      const image = Object.assign(new Image(), {src: canvas.toDataURL()});
      const sources = [
        image,
        canvas,
        await createImageBitmap(canvas),
        canvas.getContext('2d')!.getImageData(0, 0, 2, 1),
      ];
      return Promise.all(sources.map(async (source) => (await tf.browser.fromPixelsAsync(source)).array()));
    }, pixels);
    expect(read).toEqual(Array(4).fill(pixels));
  });

  test('the webcam gives frames, resized if asked, until it is stopped', async () => {
    const result = await run(async (tf) => {
      const video = Object.assign(document.createElement('video'), {width: 320, height: 240});
      const frames = [];
      for (const config of [{}, {resizeWidth: 8, resizeHeight: 6, centerCrop: true}]) {
        const camera = await tf.data.webcam(video, config);
        const frame = await camera.capture();
        camera.stop();
        frames.push([frame.dtype, frame.shape, frame.max().arraySync() > 0, (await camera.next()).done]);
      }
      return frames;
    });
    expect(result).toEqual([
      ['int32', [240, 320, 3], true, true],
      ['float32', [6, 8, 3], true, true],
    ]);
  });

  test('the microphone gives a spectrogram and a waveform of what it hears', async () => {
    const result = await run(async (tf) => {
      const config = {
        fftSize: 512,
        columnTruncateLength: 20,
        numFramesPerSpectrogram: 30,
        includeWaveform: true,
        sampleRateHz: 48000,
      };
      const microphone = await tf.data.microphone(config);
      let heard;
      // The made-up microphone beeps about once a second.
      for (let tries = 0; tries < 40 && !(heard?.waveform.max().arraySync() > 0); tries++)
        heard = await microphone.capture();
      microphone.stop();
      return [
        heard.spectrogram.shape,
        heard.waveform.shape,
        heard.spectrogram.max().arraySync() > -200,
        microphone.getSampleRate(),
      ];
    });
    expect(result).toEqual([[30, 20, 1], [30 * 512, 1], true, 48000]);
  });
});

import {readdirSync, readFileSync} from 'node:fs';
import {crc32, deflateSync} from 'node:zlib';
import fc from 'fast-check';
import * as tf from 'tenonjs/node';
import {expect, test} from 'vitest';
import {describeBackends} from '../support/backends.js';

const fixture = (path: string) => new URL(`fixtures/${path}`, import.meta.url);
const read = (name: string) => readFileSync(fixture(`images/${name}`));
const EXPECTED = JSON.parse(readFileSync(fixture('images.json'), 'utf8'));

function largestDifference(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  return Math.max(...Array.from(expected, (value, index) => Math.abs(value - actual[index])));
}

function patched(name: string, change: (file: Buffer) => void) {
  const file = read(name);
  change(file);
  return file;
}

/** A grey PNG that is well formed but for its pixel data. */
function pngWithData(data: Buffer) {
  const chunk = (type: string, body: Buffer) => {
    const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), body, Buffer.alloc(4)]);
    whole.writeUInt32BE(body.length);
    whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
    return whole;
  };
  return Buffer.concat([
    read('grey.png').subarray(0, 33),
    chunk('IDAT', data),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

const frameAt = (file: Buffer) => file.indexOf(Buffer.of(0xff, 0xc0)) + 5;

describeBackends(
  'images',
  () => {
    test.each(Object.keys(EXPECTED))('%s decodes as in TensorFlow', (key) => {
      const [name, channels] = key.split(' ');
      const image = tf.node.decodeImage(read(name), Number(channels));
      expect([image.dtype, image.shape]).toEqual(['int32', EXPECTED[key][0]]);
      // TensorFlow takes grey from a colour JPEG before its colours are clamped. CMYK goes through another decoder.
      const allowed = /^(subsampled|full|progressive).jpg 1|cmyk/.test(key) ? 8 : 0;
      expect(
        largestDifference(image.dataSync(), Buffer.from(EXPECTED[key][1], 'base64')),
      ).toBeLessThanOrEqual(allowed);
    });

    test('each function gives its own rank, and a JPEG can be shrunk', () => {
      const {decodeBmp, decodeGif, decodeImage, decodeJpeg, decodePng} = tf.node;
      expect(decodeGif(read('animated.gif')).shape).toEqual([3, 13, 19, 3]);
      expect(decodeImage(read('animated.gif'), 0, 'int32', false).shape).toEqual([13, 19, 3]);
      expect(decodeBmp(read('rgb.bmp')).shape).toEqual([13, 19, 3]);
      expect(decodePng(Buffer.concat([read('rgba.png'), Buffer.from('more')])).shape).toEqual([13, 19, 4]);
      const [whole, half] = [1, 2].map((ratio) => decodeJpeg(read('full.jpg'), 3, ratio));
      expect(half.shape).toEqual([7, 10, 3]);
      const means = tf.mean(whole.slice([0, 0], [12, 18]).toFloat().reshape([6, 2, 9, 2, 3]), [1, 3]);
      expect(largestDifference(half.slice([0, 0], [6, 9]).dataSync(), means.dataSync())).toBeLessThanOrEqual(
        0.5,
      );
    });

    test.each([
      ['PNG', patched('rgb.png', (file) => file.fill(0x7f, 16, 24)), /over the limit/],
      [
        'PNG',
        patched('rgb.png', (file) => file.writeUInt32BE(5e6, 16)),
        /5000000×13 pixels, more than its bytes/,
      ],
      ['PNG', patched('rgb.png', (file) => file[90]++), /./],
      ['PNG', pngWithData(deflateSync(Buffer.alloc(100))), /./],
      ['PNG', pngWithData(Buffer.from('not deflated')), /./],
      [
        'JPEG',
        patched('full.jpg', (file) => file.fill(0xfe, frameAt(file), frameAt(file) + 4)),
        /over the limit/,
      ],
      [
        'JPEG',
        patched('full.jpg', (file) => file.fill(0x20, frameAt(file), frameAt(file) + 4)),
        /more than its bytes/,
      ],
      ['GIF', patched('still.gif', (file) => file.fill(0xff, 6, 10)), /65535×65535×1 pixels/],
      ['BMP', patched('rgb.bmp', (file) => file.writeInt32LE(1e6, 18)), /more than its bytes/],
      ['BMP', patched('rgb.bmp', (file) => file.writeInt32LE(-19, 18)), /-19×13/],
    ])('a damaged %s is refused by name: %#', (format, file, reason) => {
      expect(() => tf.node.decodeImage(file)).toThrow(`decodeImage: the ${format} image cannot be decoded`);
      expect(() => tf.node.decodeImage(file)).toThrow(reason);
    });

    test.each(readdirSync(fixture('images')))(
      '%s is refused when cut short, and decodes afterwards',
      (name) => {
        const file = read(name);
        const before = tf.node.decodeImage(file).dataSync();
        for (const length of [0, 9, 30, file.length >> 1, file.length - 20]) {
          expect(() => tf.node.decodeImage(file.subarray(0, length)), `${length}`).toThrow(/^decodeImage: /);
        }
        expect(tf.node.decodeImage(file).dataSync()).toEqual(before);
      },
    );

    test('a PNG holds any image exactly', () =>
      fc.assert(
        fc.asyncProperty(fc.nat(8), fc.nat(8), fc.nat(3), fc.nat(), async (height, width, channels, seed) => {
          const image = tf.randomUniform<tf.Rank.R3>(
            [height + 1, width + 1, channels + 1],
            0,
            256,
            'int32',
            seed,
          );
          expect(tf.node.decodePng(await tf.node.encodePng(image)).arraySync()).toEqual(image.arraySync());
        }),
        {seed: 1, numRuns: 30},
      ));

    test.each([
      ['grey.png', false],
      ['rgb.png', false],
      ['rgb.png', true],
    ])('a JPEG holds %s closely (progressive: %s)', async (name, progressive) => {
      const image = tf.node.decodePng(read(name));
      const file = Buffer.from(
        await tf.node.encodeJpeg(image, '', 100, progressive, false, false, 'cm', 7, 9, '<x/>'),
      );
      const decoded = tf.node.decodeJpeg(file);
      expect(decoded.shape).toEqual(image.shape);
      expect(largestDifference(decoded.dataSync(), image.dataSync())).toBeLessThanOrEqual(8);
      expect([...file.subarray(13, 18)]).toEqual([2, 0, 7, 0, 9]);
      expect([file.includes('<x/>'), file.includes(Buffer.of(0xff, 0xc2))]).toEqual([true, progressive]);
      expect('ImageData' in globalThis).toBe(false);
    });

    test('a tensor that is no image is refused', async () => {
      await expect(tf.node.encodePng(tf.zeros([2, 2]) as any)).rejects.toThrow(
        /encodePng: .* but is \[2,2\]/,
      );
      await expect(tf.node.encodeJpeg(tf.zeros([2, 2, 4]))).rejects.toThrow(/encodeJpeg: .*1 or 3/);
      await expect(tf.node.encodeJpeg(tf.zeros([2, 2, 3]), '', 101)).rejects.toThrow(/quality/);
    });
  },
  ['wasm'],
);

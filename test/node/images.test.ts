import {readdirSync, readFileSync} from 'node:fs';
import {crc32, deflateSync} from 'node:zlib';
import fc from 'fast-check';
import jpeg from 'jpeg-js';
import {GifWriter} from 'omggif';
import * as tf from 'tenonjs/node';
import {expect, onTestFinished, test} from 'vitest';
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

/** A grey PNG that is well formed but for its pixel data and the changes to its header. */
function pngWithData(data: Buffer, change?: (header: Buffer) => void) {
  const start = read('grey.png');
  change?.(start.subarray(16, 29));
  const chunk = (type: string, body: Buffer) => {
    const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), body, Buffer.alloc(4)]);
    whole.writeUInt32BE(body.length);
    whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
    return whole;
  };
  return Buffer.concat([
    start.subarray(0, 8),
    chunk('IHDR', start.subarray(16, 29)),
    chunk('IDAT', data),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

const square = (side: number) => (header: Buffer) => [0, 4].forEach((at) => header.writeUInt32BE(side, at));

/** A GIF whose frames all draw the same pixels in a corner. */
function gif(side: number, frames: number, pixels = [1], width = 1) {
  const file = Buffer.alloc(100 + frames * (40 + 2 * pixels.length));
  const writer = new GifWriter(file, side, side, {palette: [0, 0xffffff]});
  for (let frame = 0; frame < frames; frame++) writer.addFrame(0, 0, width, pixels.length / width, pixels);
  return file.subarray(0, writer.end());
}

function inserted(file: Buffer, at: number, bytes: Buffer) {
  return Buffer.concat([file.subarray(0, at), bytes, file.subarray(at)]);
}

const frameAt = (file: Buffer) => file.indexOf(Buffer.of(0xff, 0xc0)) + 5;

describeBackends(
  'images',
  () => {
    test.each(Object.keys(EXPECTED))('%s decodes as in TensorFlow', (key) => {
      const [name, channels, options] = key.split(' ');
      const image = options
        ? tf.node.decodeJpeg(read(name), Number(channels), ...JSON.parse(options))
        : tf.node.decodeImage(read(name), Number(channels));
      expect([image.dtype, image.shape]).toEqual(['int32', EXPECTED[key][0]]);
      expect(largestDifference(image.dataSync(), Buffer.from(EXPECTED[key][1], 'base64'))).toBe(0);
    });

    test('each function gives its own rank, and a PNG named as a JPEG can be shrunk', () => {
      const {decodeBmp, decodeGif, decodeImage, decodeJpeg, decodePng} = tf.node;
      expect(decodeGif(read('animated.gif')).shape).toEqual([3, 13, 19, 3]);
      expect(decodeImage(read('animated.gif'), 0, 'int32', false).shape).toEqual([13, 19, 3]);
      expect(decodeBmp(read('rgb.bmp')).shape).toEqual([13, 19, 3]);
      expect(decodePng(Buffer.concat([read('rgba.png'), Buffer.from('more')])).shape).toEqual([13, 19, 4]);
      const [whole, half] = [1, 2].map((ratio) => decodeJpeg(read('rgb.png'), 3, ratio));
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
      [
        'PNG',
        pngWithData(deflateSync(Buffer.alloc(2 ** 22)), (header) => (header[12] = 1)),
        /inflate far past/,
      ],
      [
        'PNG',
        pngWithData(deflateSync(Buffer.alloc(100)), (header) => (header[12] = 1)),
        /rows have 100 bytes/,
      ],
      ['PNG', pngWithData(Buffer.alloc(2e5), square(11000)), /11000×11000 pixels in only 200000 bytes/],
      [
        'PNG',
        pngWithData(Buffer.alloc(1e6), (header) => [square(8000)(header), header.set([16, 6], 8)]),
        /would inflate to/,
      ],
      ['PNG', inserted(read('rgb.png'), 33, read('grey.png').subarray(8, 33)), /one header/],
      ['JPEG', patched('full.jpg', (file) => file.writeUInt16BE(4000, frameAt(file))), /premature end/],
      [
        'JPEG',
        inserted(read('progressive.jpg'), -2, Buffer.from('ffda0002'.repeat(100), 'hex')),
        /110 scans/,
      ],
      ['GIF', gif(11000, 1), /11000×11000×1 pixels in only \d+ bytes/],
      ['GIF', gif(5000, 1), /draw little of the 5000×5000×1/],
      ['GIF', gif(500, 200), /draw little of the 500×500×200/],
      [
        'GIF',
        ((file) => file.fill(0x10, file.indexOf(0x2c) + 5, file.indexOf(0x2c) + 9))(gif(5000, 1)),
        /declares 4112×4112 pixels, but holds 1\./,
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

    test('a flag lets a valid image be larger than its bytes suggest', () => {
      expect(() => tf.node.decodeImage(gif(3000, 1), 1)).toThrow('IMAGE_ALLOW_BOMBS');
      tf.env().set('IMAGE_ALLOW_BOMBS', true);
      onTestFinished(() => tf.env().set('IMAGE_ALLOW_BOMBS', false));
      expect(tf.node.decodeImage(gif(3000, 1), 1).shape).toEqual([1, 3000, 3000, 1]);
    });

    test('a GIF long enough to fill its table of codes decodes', () => {
      const pixels = Array.from(tf.randomUniform([90000], 0, 2, 'int32', 1).dataSync());
      const image = tf.node.decodeImage(gif(300, 1, pixels, 300), 1);
      expect(image.dataSync().every((value, at) => value === 255 * pixels[at])).toBe(true);
    });

    test.each(['subsampled.jpg', 'progressive.jpg', 'cmyk.jpg'])(
      'stray bytes before any marker of %s change nothing',
      (name) => {
        const file = read(name);
        const expected = tf.node.decodeJpeg(file).dataSync();
        const markers = [...file.toString('latin1').matchAll(/\xff[\xc0-\xc4\xd9-\xdb]/g)];
        expect(markers.length).toBeGreaterThan(4);
        for (const {index} of markers) {
          const stray = inserted(file, index, Buffer.from('\0stray\xff\0 bytes\xff', 'latin1'));
          expect(tf.node.decodeJpeg(stray).dataSync(), `${index}`).toEqual(expected);
        }
      },
    );

    test('tryRecoverTruncated keeps the rows that a JPEG has', async () => {
      const file = await tf.node.encodeJpeg(tf.randomUniform([64, 16, 1], 0, 256, 'int32', 1));
      const [whole, part] = [file, file.subarray(0, file.length >> 1)].map((bytes) =>
        tf.node.decodeJpeg(bytes, 0, 1, true, true).arraySync(),
      );
      expect([part[7], part[63]]).toEqual([whole[7], Array(16).fill([128])]);
    });

    test('a JPEG of any size and options decodes again, here and elsewhere', () =>
      fc.assert(
        fc.asyncProperty(
          fc.tuple(fc.integer({min: 1, max: 40}), fc.integer({min: 1, max: 40}), fc.constantFrom(1, 3)),
          fc.integer({min: 0, max: 100}),
          fc.tuple(fc.boolean(), fc.boolean(), fc.boolean()),
          fc.constantFrom(0, 3, 255),
          async (shape, quality, options, noise) => {
            const image = tf.randomUniform<tf.Rank.R3>(shape, 0, noise + 1, 'int32', quality);
            const file = Buffer.from(await tf.node.encodeJpeg(image, '', quality, ...options));
            const decoded = tf.node.decodeJpeg(file);
            expect(decoded.shape).toEqual(shape);
            expect(jpeg.decode(file, {tolerantDecoding: false})).toMatchObject({
              height: shape[0],
              width: shape[1],
            });
            const [progressive, , isSubsampled] = options;
            const frame = file.toString('hex').search(/ffc[02]00(0b|11)08/) / 2;
            expect(file[frame + 1]).toBe(progressive ? 0xc2 : 0xc0);
            if (shape[2] === 3) expect(file[frame + 11]).toBe(isSubsampled ? 0x22 : 0x11);
            if (quality >= 50 && noise < 255)
              expect(largestDifference(decoded.dataSync(), image.dataSync())).toBeLessThanOrEqual(8);
          },
        ),
        {seed: 1, numRuns: 150, examples: [[[8, 8, 3], 95, [false, false, true], 0]]},
      ));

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
          expect(tf.node.decodePng(await tf.node.encodePng(image, (seed % 11) - 1)).arraySync()).toEqual(
            image.arraySync(),
          );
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
      await expect(
        tf.node.encodeJpeg(tf.zeros([2, 2, 3]), '', 95, false, false, true, 'mm' as any),
      ).rejects.toThrow(/unit/);
    });
  },
  ['wasm'],
);

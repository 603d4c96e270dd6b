// Every kind of source that `fromPixels` takes, to compare backends on.
import * as tf from 'tenonjs';

const [WIDTH, HEIGHT] = [20, 12];

function painted(isTranslucent: boolean, settings = {}) {
  const canvas = Object.assign(document.createElement('canvas'), {width: WIDTH, height: HEIGHT});
  const bytes = Uint8ClampedArray.from({length: 4 * WIDTH * HEIGHT}, (_, at) =>
    at % 4 < 3 ? (at * 37) % 256 : isTranslucent ? [0, 51, 128, 200, 255][at % 5] : 255,
  );
  (canvas.getContext('2d', settings) as CanvasRenderingContext2D).putImageData(
    new ImageData(bytes, WIDTH),
    0,
    0,
  );
  return canvas;
}

async function image(src: string, size = {}) {
  const element = Object.assign(new Image(), {src, ...size});
  await element.decode();
  return element;
}

function svg(attributes: string) {
  const shapes = '<rect width="10" height="6" fill="#36c"/><circle cx="5" cy="3" r="2" fill="#f80"/>';
  return `data:image/svg+xml,${encodeURIComponent(`<svg xmlns="http://www.w3.org/2000/svg" ${attributes}>${shapes}</svg>`)}`;
}

async function video() {
  const canvas = painted(false);
  const element = Object.assign(document.createElement('video'), {
    muted: true,
    srcObject: canvas.captureStream(),
  });
  const repainting = setInterval(() => canvas.getContext('2d')!.drawImage(canvas, 0, 0), 20);
  await element.play().finally(() => clearInterval(repainting));
  return element;
}

const frame = (init: object) => new VideoFrame(painted(false), {timestamp: 0, ...init});

const SOURCES: Record<string, () => any> = {
  'a translucent canvas': () => painted(true),
  'a wide-gamut canvas': () => painted(false, {colorSpace: 'display-p3'}),
  'a WebGL canvas with straight alpha': () => {
    const gl = document.createElement('canvas').getContext('webgl2', {
      premultipliedAlpha: false,
      preserveDrawingBuffer: true,
    })!;
    gl.clearColor(0.8, 0.4, 0.2, 0.4);
    gl.clear(gl.COLOR_BUFFER_BIT);
    return gl.canvas;
  },
  'a translucent image': () => image(painted(true).toDataURL()),
  'an image shown at another size': () => image(painted(false).toDataURL(), {width: 7, height: 30}),
  'an SVG with only a viewBox': () => image(svg('viewBox="0 0 10 6"')),
  'an SVG with only a viewBox, given a size': () => image(svg('viewBox="0 0 10 6"'), {width: 40, height: 24}),
  'an SVG with only a width': () => image(svg('viewBox="0 0 10 6" width="30"')),
  'a translucent bitmap': () => createImageBitmap(painted(true)),
  'a bitmap with straight alpha': () => createImageBitmap(painted(true), {premultiplyAlpha: 'none'}),
  'a flipped bitmap': () => createImageBitmap(painted(false), {imageOrientation: 'flipY'}),
  'a video': video,
  'a frame': () => frame({}),
  'an enlarged frame': () => frame({displayWidth: 2 * WIDTH, displayHeight: 2 * HEIGHT}),
  'a reduced frame': () => frame({displayWidth: WIDTH / 2, displayHeight: HEIGHT / 2}),
  'a cropped frame': () => frame({visibleRect: {x: 2, y: 4, width: 10, height: 6}}),
  'a rotated frame': () => frame({rotation: 90}),
  'a frame of YUV': () => {
    const planes = new Uint8Array(1.5 * WIDTH * HEIGHT).map((_, at) =>
      at < WIDTH * HEIGHT ? 40 + at / 2 : 110,
    );
    return new VideoFrame(planes, {format: 'I420', codedWidth: WIDTH, codedHeight: HEIGHT, timestamp: 0});
  },
};

/** The sources on which a backend differs from cpu by more than the rounding of a byte. */
export async function pixelDifferences(backend: string) {
  const found: string[] = [];
  for (const [name, make] of Object.entries(SOURCES)) {
    const source = await make();
    const readOn = async (where: string) => {
      if (!(await tf.setBackend(where))) throw new Error(`${where} does not start.`);
      const pixels = tf.browser.fromPixels(source, 4);
      return [...pixels.shape, ...(await pixels.data().finally(() => pixels.dispose()))];
    };
    const [expected, actual] = [await readOn('cpu'), await readOn(backend)];
    const error = expected.reduce((most, value, at) => Math.max(most, Math.abs(value - actual[at])), 0);
    if (!(error <= 1)) found.push(`${name} differs by ${error}`);
    if (!expected.some((value, at) => at > 2 && at % 4 !== 2 && value > 0)) found.push(`${name} is black`);
    source.close?.();
  }
  return found;
}

/** The error for pixels from another origin, and then the first pixel of a source that may be read. */
export async function afterForeignPixels(backend: string, url: string) {
  await tf.setBackend(backend);
  const foreign = await createImageBitmap(await image(url));
  let error = '';
  try {
    tf.browser.fromPixels(foreign);
  } catch (thrown) {
    error = (thrown as Error).name;
  }
  return [error, ...(await tf.browser.fromPixels(painted(false)).data()).slice(0, 3)];
}

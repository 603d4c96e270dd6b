// Answers `POST /` of a photo, alone or as a form's file, with its likeliest classes. Photos are decoded on sharp's threads.
import {createServer} from 'node:http';
import {buffer} from 'node:stream/consumers';
import sharp from 'sharp';

const MAX_BYTES = 20_000_000;
const MAX_PIXELS = 50_000_000;
/** The statistics of ImageNet's channels, which its classifiers expect to be taken out. */
const [MEANS, DEVIATIONS] = [
  [0.485, 0.456, 0.406],
  [0.229, 0.224, 0.225],
];

async function uploadOf(request) {
  const [body, type = ''] = [await buffer(request), request.headers['content-type']];
  if (!type.startsWith('multipart/')) return body;
  const form = await new Response(body, {headers: {'content-type': type}}).formData();
  const file = [...form.values()].find((value) => value instanceof Blob);
  if (!file) throw new Error('the form has no file');
  return file.arrayBuffer();
}

/** The middle of a photo, upright and on white, as `[3, side, side]` values. */
async function planesOf(photo, side) {
  const pixels = await sharp(photo, {limitInputPixels: MAX_PIXELS})
    .rotate()
    .resize(side, side)
    .flatten({background: 'white'})
    .toColourspace('srgb')
    .raw()
    .toBuffer();
  const planes = new Float32Array(3 * side * side);
  for (let channel = 0, at = 0; channel < 3; channel++)
    for (let from = channel; from < pixels.length; from += 3)
      planes[at++] = (pixels[from] / 255 - MEANS[channel]) / DEVIATIONS[channel];
  return planes;
}

/** `classify` takes the values of a photo, and resolves to a score for each class. */
export function photoServer({classify, side, labels = []}) {
  async function answer(request) {
    if (request.method !== 'POST') return [405, {error: 'POST a JPEG, PNG or WebP photo.'}];
    if (!(request.headers['content-length'] <= MAX_BYTES))
      return [413, {error: `Give a Content-Length of at most ${MAX_BYTES} bytes.`}];
    let planes;
    try {
      planes = await planesOf(await uploadOf(request), side);
    } catch ({message}) {
      return [400, {error: `That is not a photo that can be read: ${message}`}];
    }
    const scores = await classify(planes);
    const best = [...scores.keys()].sort((a, b) => scores[b] - scores[a]).slice(0, 5);
    return [200, best.map((index) => ({index, label: labels[index], score: scores[index]}))];
  }
  return createServer(async (request, response) => {
    const [status, body] = await answer(request).catch(({message}) => [500, {error: message}]);
    response.writeHead(status, {'content-type': 'application/json'}).end(JSON.stringify(body));
  });
}

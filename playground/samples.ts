// The sample models, and what their outputs mean on the photo.
import {canvasOf, element, note} from './elements.js';
import {type Files, filesOf} from './files.js';
import type {Output} from './jobs.js';
import type {Bundle} from './panels.js';

export interface Sample {
  title: string;
  /** The size of each file, by name. */
  files: Record<string, number>;
  range: number[];
  drawing: keyof typeof DRAWINGS;
  bundle?: Bundle;
}

/** Draws on the photo, and says what it has drawn. */
type Drawing = (pen: CanvasRenderingContext2D, outputs: Output[], photo: ImageData) => string;

/** Its last channel is, for each pixel, the chance that it shows a person. */
const mask: Drawing = (pen, [{shape, values}], photo) => {
  const [, rows, columns, channels] = shape;
  const {width, height} = photo;
  const image = new ImageData(photo.data.slice(), width);
  for (let at = 0; at < width * height; at++) {
    const cell =
      Math.floor((Math.floor(at / width) * rows) / height) * columns +
      Math.floor(((at % width) * columns) / width);
    const light = 0.2 + 0.8 * Number(values[(cell + 1) * channels - 1]);
    for (let colour = 4 * at; colour < 4 * at + 3; colour++) image.data[colour] *= light;
  }
  pen.putImageData(image, 0, 0);
  return 'People stay lit, and the rest is dimmed. The output is the chance that each pixel shows a person.';
};

/** BlazeFace scores 2 boxes in each cell of a 16×16 grid, and 6 in each of an 8×8 one, in pixels of its input. */
const [FACE_GRIDS, FACE_INPUT] = [
  [
    [16, 2],
    [8, 6],
  ],
  256,
];

const boxes: Drawing = (pen, outputs, {width, height}) => {
  const candidates = FACE_GRIDS.flatMap(([cells, count]) => {
    const [scores, offsets] = [1, 16].map(
      (length) =>
        outputs.find(({shape}) => shape[1] === cells * cells * count && shape[2] === length)
          ?.values as Float32Array,
    );
    return Array.from(scores, (score, at) => {
      const [cell, [x, y, w, h]] = [
        Math.floor(at / count),
        offsets.subarray(16 * at, 16 * at + 4).map((value) => value / FACE_INPUT),
      ];
      return {
        score,
        x: x + ((cell % cells) + 0.5) / cells,
        y: y + (Math.floor(cell / cells) + 0.5) / cells,
        w,
        h,
      };
    });
  });
  const faces: typeof candidates = [];
  for (const box of candidates.filter(({score}) => score > 0).sort((a, b) => b.score - a.score))
    if (!faces.some(({x, y, w, h}) => Math.abs(x - box.x) < w / 2 && Math.abs(y - box.y) < h / 2))
      faces.push(box);
  for (const {x, y, w, h} of faces)
    pen.strokeRect((x - w / 2) * width, (y - h / 2) * height, w * width, h * height);
  return `Faces found: ${faces.length}. The outputs are a score for each of 896 places, and its box with six points.`;
};

/** Pairs of COCO's 17 points, which go from the nose to the ankles. */
const LIMBS = [
  [5, 6],
  [5, 7],
  [7, 9],
  [6, 8],
  [8, 10],
  [5, 11],
  [6, 12],
  [11, 12],
  [11, 13],
  [13, 15],
  [12, 14],
  [14, 16],
];
const SURE_ENOUGH = 0.25;

const points: Drawing = (pen, [{values}], {width, height}) => {
  const found = Array.from({length: 17}, (_, at) => {
    const [y, x, score] = (values as Float32Array).subarray(3 * at);
    return score > SURE_ENOUGH ? ([x * width, y * height] as const) : undefined;
  });
  for (const [from, to] of LIMBS.map((pair) => pair.map((at) => found[at]))) {
    if (!from || !to) continue;
    pen.moveTo(...from);
    pen.lineTo(...to);
  }
  pen.stroke();
  const size = 3 * pen.lineWidth;
  for (const point of found) if (point) pen.fillRect(point[0] - size / 2, point[1] - size / 2, size, size);
  return `Points found: ${found.filter(Boolean).length}. The output is y, x and a score for each of 17 points of one body.`;
};

const DRAWINGS = {mask, boxes, points};

/** The photo with a sample's result on it. */
export function drawResult({drawing}: Sample, outputs: Output[], photo: ImageData): HTMLElement {
  const canvas = canvasOf(photo, 'The result, drawn on the picture');
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
  Object.assign(pen, {strokeStyle: '#00e676', fillStyle: '#ffea00', lineWidth: Math.ceil(photo.width / 250)});
  return element('figure', canvas, note(DRAWINGS[drawing](pen, outputs, photo)));
}

/** Fetches some of the site's files. `onBytes` is told how many have come in all. */
export async function download(
  names: string[],
  signal: AbortSignal,
  onBytes?: (count: number) => void,
): Promise<Files> {
  let received = 0;
  const counting = (): TransformStream<Uint8Array, Uint8Array> =>
    new TransformStream({
      transform(chunk, controller): void {
        if (!signal.aborted) onBytes?.((received += chunk.length));
        controller.enqueue(chunk);
      },
    });
  const fetchFile = async (name: string): Promise<File> => {
    try {
      const {ok, status, body} = await fetch(`samples/${name}`, {signal});
      if (!ok) throw new Error(`status ${status}`);
      return new File([await new Response(body?.pipeThrough(counting())).blob()], name);
    } catch (cause) {
      throw new Error(
        `${name} did not download (${(cause as Error).message}). Try again, or choose a file of your own.`,
        {cause},
      );
    }
  };
  return filesOf(await Promise.all(names.map(fetchFile)));
}
